// Between Rasters and the interleaved samples of picture files.
import { checkFinite, checkNumbers, checkRaster, nonFiniteError } from '../../core/check-arrays.js';
import { checkChoice } from '../../core/check.js';
import { ArgumentRangeError } from '../../core/errors.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import { precisionOf, type Numbers, type Raster } from '../../core/types.js';
import { affine, findNonFinite, readSamples, writeSamples } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';
import { lookUp } from '../arrays/elements.js';
import type { TypedNumbers } from '../arrays/nd-array.js';
import { bandLength, bandsOf } from '../bands.js';
import { bytesOf, damaged } from '../bytes.js';

/** The values that are black and white. */
export type Range = readonly [low: number, high: number];

export function checkRange(name: string, range: Range): Range {
  checkFinite(name, checkNumbers(name, range, 2));
  const [low, high] = range;
  if (low > high) throw new ArgumentRangeError(name, '[low, high]', `[${low}, ${high}]`);
  return [low, high];
}

/** Checks the size that a file claims for its picture, and returns the number of pixels. */
export function checkClaimedSize(name: string, width: number, height: number): number {
  if (!(width >= 1 && height >= 1)) throw damaged(name, `a size of ${width}x${height}`);
  checkLimit(name, width * height, LIMITS.pixels, 'pixels');
  return width * height;
}

/** Three planes that are all the same are one grey plane. */
export function greyIfColourless(raster: Required<Raster>): Required<Raster> {
  const { width, height, channels, data } = raster;
  const pixels = width * height;
  if (channels !== 3) return raster;
  for (let i = 0; i < 2 * pixels; i++) if (data[i] !== data[i + pixels]) return raster;
  return { width, height, channels: 1, data: data.slice(0, pixels) };
}

/** Takes the first `channels` samples of each pixel, which leaves out alpha, over `white`. */
export function fromSamples(
  { width, height, channels, data: samples }: Required<Raster<TypedNumbers>>,
  white: number,
  { inverted = false } = {},
): Required<Raster> {
  const pixels = width * height;
  const stride = samples.length / pixels;
  const data = new Float32Array(pixels * channels);
  withScope((scope) => {
    const plane = scope.allocate('f32', bandLength(pixels, stride));
    const band = scope.allocate('f32', plane.length * stride);
    for (const [start, length] of bandsOf(pixels, plane.length)) {
      band.set(samples.subarray(start * stride, (start + length) * stride));
      if (inverted) affine(band, -1, band, white);
      for (let channel = 0; channel < channels; channel++) {
        readSamples(plane, band.subarray(channel), stride, white);
        data.set(plane.view().subarray(0, length), channel * pixels + start);
      }
    }
  });
  return greyIfColourless({ width, height, channels, data });
}

/** Looks indices of `depth` bits up in a palette of red, green, blue, red, ..., over `white`. */
export function fromPalette(
  name: string,
  { width, height, data: indices }: Raster<TypedNumbers>,
  depth: number,
  palette: TypedNumbers,
  white: number,
): Required<Raster> {
  const count = Math.min(Math.floor(palette.length / 3), 2 ** depth);
  if (count === 0) throw damaged(name, 'no palette');
  const row = { width: count, height: 1, channels: 3, data: palette.subarray(0, 3 * count) };
  const { channels, data: colours } = fromSamples(row, white);
  const data = new Float32Array(channels * indices.length);
  withScope((scope) => {
    const table = scope.allocate('f32', 2 ** depth).fill(NaN);
    for (let channel = 0; channel < channels; channel++) {
      table.set(colours.subarray(channel * count, (channel + 1) * count));
      const plane = data.subarray(channel * indices.length, (channel + 1) * indices.length);
      lookUp(plane, table, indices);
      if (channel === 0 && plane.includes(NaN))
        throw damaged(name, 'a colour is not in its palette');
    }
  });
  return greyIfColourless({ width, height, channels, data });
}

/**
 * A grey or RGB picture as interleaved samples. `range` becomes 0 to 2^depth - 1, rounded and
 * clipped, or 0 to 1 for the floats of depth 32. A range of one value maps everything to 0.
 */
export function toSamples<Samples extends TypedNumbers>(
  image: Raster<Numbers>,
  range: Range,
  Type: new (length: number) => Samples,
  depth: number,
): Required<Raster<Samples>> {
  const { width, height, channels, data } = checkRaster('image', image);
  checkChoice('image.channels', channels, [1, 3]);
  const [low, high] = checkRange('range', range);
  const pixels = width * height;
  const values = ArrayBuffer.isView(data) ? data : new Float64Array(data);
  const samples = new Type(data.length);
  const [out, size] = [bytesOf(samples), samples.BYTES_PER_ELEMENT];
  const step = channels * size;
  withScope((scope) => {
    const plane = scope.zeros(precisionOf(data), bandLength(pixels));
    const band = scope.allocate('u8', plane.length * step);
    for (const [start, length] of bandsOf(pixels, plane.length)) {
      for (let channel = 0; channel < channels; channel++) {
        const from = channel * pixels + start;
        const wrong = findNonFinite(plane.set(values.subarray(from, from + length)));
        if (wrong >= 0) throw nonFiniteError('image.data', data, from + wrong);
        writeSamples(plane, band.subarray(channel * size), step, depth, low, high);
      }
      out.set(band.view().subarray(0, length * step), start * step);
    }
  });
  return { width, height, channels, data: samples };
}
