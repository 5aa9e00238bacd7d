import { zlibSync } from 'fflate';
import { checkFinite, checkRaster } from '../core/check-arrays.js';
import { checkChoice, checkOptions } from '../core/check.js';
import { ArgumentRangeError } from '../core/errors.js';
import { typeName, type Numbers, type Raster } from '../core/types.js';
import { packPngRow } from '../wasm/kernels.js';
import { withScope } from '../wasm/scope.js';
import { checkRange, type Range } from './pixels.js';
import { COLOUR, joinPng } from './png-chunks.js';

export interface PngOptions {
  /** Bits in a sample: 1 (grey only), 8 (the default) or 16. */
  depth?: 1 | 8 | 16;
  /** The values that become black and white, [0, 1] by default. Values past them are clipped. */
  range?: Range;
}

/** The rows of a PNG file, each after the number of its filter, which stays 0. */
function packRows(image: Required<Raster<Numbers>>, depth: number, [low, high]: Range): Uint8Array {
  const { width, height, channels } = image;
  const perRow = width * channels;
  const stride = 1 + Math.ceil((perRow * depth) / 8);
  let { data } = image;
  // The kernel works in Float32, which may hold neither the values nor their scale.
  if (
    typeName(data) === 'Float64Array' ||
    Array.isArray(data) ||
    !(high - low > 1e-30 && high - low < 1e30)
  ) {
    checkFinite('image.data', data);
    data = Float32Array.from(data, (value) =>
      high > low ? Math.min(Math.max((value - low) / (high - low), 0), 1) : 0,
    );
    [low, high] = [0, 1];
  }
  return withScope((scope) => {
    const samples = scope.allocate('f32', perRow + 8);
    const planes = scope.input('image.data', 'f32', data);
    const rows = scope.allocate('u8', stride * height + 32);
    const [row, pixels, packed] = [samples.view().fill(low), planes.view(), rows.view()];
    for (let y = 0; y < height; y++) {
      if (channels === 1) row.set(pixels.subarray(y * width, (y + 1) * width));
      else
        for (let i = 0; i < perRow; i++)
          row[i] = pixels[((i % 3) * height + y) * width + Math.floor(i / 3)];
      packed[y * stride] = 0;
      packPngRow(
        samples.subarray(0, perRow),
        depth,
        low,
        (2 ** depth - 1) / (high - low),
        rows.subarray(y * stride + 1),
      );
    }
    return packed.slice(0, stride * height);
  });
}

/** Writes a grey or RGB picture as a PNG file. */
export function encodePng(image: Raster<Numbers>, options: PngOptions = {}): Uint8Array {
  const { depth = 8, range = [0, 1] } = checkOptions(options, ['depth', 'range']);
  checkChoice('depth', depth, [1, 8, 16]);
  const raster = checkRaster('image', image);
  const { width, height, channels } = raster;
  checkChoice('image.channels', channels, [1, 3]);
  if (depth === 1 && channels > 1)
    throw new ArgumentRangeError('depth', '8 or 16 for a colour picture', '1');

  const rows = packRows(raster, depth, checkRange('range', range));
  const colour = channels === 1 ? COLOUR.grey : COLOUR.rgb;
  return joinPng({ width, height, depth, colour }, zlibSync(rows, { level: 1 }));
}
