// Between Rasters and the interleaved samples of picture files.
import { checkFinite, checkNumbers, checkRaster, nonFiniteError } from '../core/check-arrays.js';
import { checkChoice } from '../core/check.js';
import { ArgumentRangeError } from '../core/errors.js';
import { checkLimit, LIMITS } from '../core/limits.js';
import type { Numbers, Raster } from '../core/types.js';
import { damaged } from './bytes.js';
import type { TypedNumbers } from './nd-array.js';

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
): Required<Raster> {
  const pixels = width * height;
  const stride = samples.length / pixels;
  const data = new Float32Array(pixels * channels);
  for (let channel = 0; channel < channels; channel++) {
    for (let i = 0; i < pixels; i++)
      data[channel * pixels + i] = samples[i * stride + channel] / white;
  }
  return greyIfColourless({ width, height, channels, data });
}

/** Splits rows of samples of 1, 2 or 4 bits, the highest first, into a byte for each. */
export function unpackBits(
  packed: TypedNumbers,
  depth: number,
  perRow: number,
  rows: number,
): Uint8Array {
  const samples = new Uint8Array(perRow * rows);
  const [rowBytes, mask] = [Math.ceil((perRow * depth) / 8), 2 ** depth - 1];
  for (let row = 0; row < rows; row++) {
    for (let i = 0, bit = 0; i < perRow; i++, bit += depth) {
      samples[row * perRow + i] =
        (packed[row * rowBytes + (bit >> 3)] >> (8 - depth - (bit & 7))) & mask;
    }
  }
  return samples;
}

/** Looks each index up in a table of red, green, blue, red, ... */
export function applyPalette(
  name: string,
  indices: TypedNumbers,
  palette: TypedNumbers,
): Uint16Array {
  const samples = new Uint16Array(3 * indices.length);
  for (let i = 0; i < indices.length; i++) {
    if (3 * indices[i] + 3 > palette.length) throw damaged(name, 'a colour is not in its palette');
    for (let channel = 0; channel < 3; channel++)
      samples[3 * i + channel] = palette[3 * indices[i] + channel];
  }
  return samples;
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
  const [pixels, white] = [width * height, 2 ** depth - 1];
  const samples = new Type(data.length);
  const sampleAt = (index: number): number => {
    if (!Number.isFinite(data[index])) throw nonFiniteError('image.data', data, index);
    const unit = high > low ? (data[index] - low) / (high - low) : 0;
    return depth === 32 ? unit : Math.round(Math.min(Math.max(unit, 0), 1) * white);
  };
  for (let channel = 0; channel < channels; channel++) {
    // An enlarged mask is long runs of one value, which is converted once.
    let [value, sample] = [NaN, 0];
    for (let from = channel * pixels, to = channel; to < samples.length; from++, to += channels) {
      if (data[from] !== value) {
        value = data[from];
        sample = sampleAt(from);
      }
      samples[to] = sample;
    }
  }
  return { width, height, channels, data: samples };
}
