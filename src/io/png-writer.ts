import { zlibSync } from 'fflate';
import { checkRaster } from '../core/check-arrays.js';
import { checkChoice, checkOptions } from '../core/check.js';
import { ArgumentRangeError } from '../core/errors.js';
import { typeName, type Numbers, type Raster } from '../core/types.js';
import type { WasmArray } from '../wasm/array.js';
import { deflateRuns, packPngRow, transposeBlock, updateAdler } from '../wasm/kernels.js';
import { withScope, type Scope } from '../wasm/scope.js';
import { concatenate, viewOf } from './bytes.js';
import { checkRange, toUnitRange, type Range } from './pixels.js';
import { COLOUR, joinPng } from './png-chunks.js';

export interface PngOptions {
  /** Bits in a sample: 1 (grey only), 8 (the default) or 16. */
  depth?: 1 | 8 | 16;
  /** The values that become black and white, [0, 1] by default. Values past them are clipped. */
  range?: Range;
}

/** The rows of a PNG file, each after the number of its filter, which stays 0. */
function packRows(
  scope: Scope,
  image: Required<Raster<Numbers>>,
  depth: number,
  range: Range,
): WasmArray<'u8'> {
  const { width, height, channels, data } = image;
  // The kernel works in Float32, which may hold neither the values nor their scale.
  const span = range[1] - range[0];
  const direct = /^(Float32|U?Int(8|16))/i.test(typeName(data)) && span > 1e-30 && span < 1e30;
  const [low, high] = direct ? range : [0, 1];
  const planes = scope.input('image.data', 'f32', direct ? data : toUnitRange(data, range, true));
  const perRow = width * channels;
  const stride = 1 + Math.ceil((perRow * depth) / 8);
  const samples = scope
    .allocate('f32', perRow + 8)
    .fill(low)
    .subarray(0, perRow);
  const rows = scope.zeros('u8', stride * height + 32);
  const [row, pixels] = [samples.view(), planes.view()];
  for (let y = 0; y < height; y++) {
    if (channels === 1) row.set(pixels.subarray(y * width, (y + 1) * width));
    else
      transposeBlock(
        samples,
        channels,
        planes.subarray(y * width),
        width * height,
        channels,
        width,
      );
    // What the kernel writes past the end of a row is black, so the next filter stays 0.
    packPngRow(samples, depth, low, (2 ** depth - 1) / (high - low), rows.subarray(y * stride + 1));
  }
  return rows.subarray(0, stride * height);
}

/** A picture of runs, such as an enlarged mask, packs at least this well without a search. */
const RUNS_RATIO = 8;

function compress(
  scope: Scope,
  rows: WasmArray<'u8'>,
  pixelBytes: number,
  rowBytes: number,
): Uint8Array {
  const room = Math.floor(rows.length / RUNS_RATIO);
  const block = scope.allocate('u8', room + 16);
  const size = deflateRuns(rows, pixelBytes, rowBytes, block, room);
  if (size === 0) return zlibSync(rows.view(), { level: 1 });
  const stream = concatenate([
    Uint8Array.of(0x78, 1),
    block.view().subarray(0, size),
    new Uint8Array(4),
  ]);
  viewOf(stream).setInt32(size + 2, updateAdler(rows, 1));
  return stream;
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

  const colour = channels === 1 ? COLOUR.grey : COLOUR.rgb;
  return withScope((scope) => {
    const rows = packRows(scope, raster, depth, checkRange('range', range));
    const packed = compress(scope, rows, Math.ceil((channels * depth) / 8), rows.length / height);
    return joinPng({ width, height, depth, colour }, packed);
  });
}
