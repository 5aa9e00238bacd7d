// Between Rasters and the interleaved samples of picture files.
import { checkFinite, checkNumbers } from '../core/check-arrays.js';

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

/** Maps `range` to [0, 1]. A range of one value maps everything to 0. */
export function toUnitRange(data: Numbers, [low, high]: Range, clip: boolean): Float32Array {
  checkFinite('image.data', data);
  const unit = new Float32Array(data.length);
  for (let i = 0; i < unit.length && high > low; i++) {
    const value = (data[i] - low) / (high - low);
    unit[i] = clip ? Math.min(Math.max(value, 0), 1) : value;
  }
  return unit;
}
