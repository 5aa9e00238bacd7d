import { zlibSync } from 'fflate';
import { checkChoice, checkOptions } from '../core/check.js';
import { ArgumentRangeError } from '../core/errors.js';
import type { Numbers, Raster } from '../core/types.js';
import { toSamples, type Range } from './pixels.js';
import { COLOUR, joinPng } from './png-chunks.js';

export interface PngOptions {
  /** Bits in a sample: 1 (grey only), 8 (the default) or 16. */
  depth?: 1 | 8 | 16;
  /** The values that become black and white, [0, 1] by default. Values past them are clipped. */
  range?: Range;
}

function packRow(samples: Uint8Array | Uint16Array, depth: number, row: Uint8Array): void {
  if (depth === 8) row.set(samples);
  else if (depth === 1)
    for (let i = 0; i < samples.length; i++) row[i >> 3] |= samples[i] << (~i & 7);
  else for (let i = 0; i < row.length; i++) row[i] = samples[i >> 1] >> (i & 1 ? 0 : 8);
}

/** Writes a grey or RGB picture as a PNG file. */
export function encodePng(image: Raster<Numbers>, options: PngOptions = {}): Uint8Array {
  const { depth = 8, range = [0, 1] } = checkOptions(options, ['depth', 'range']);
  checkChoice('depth', depth, [1, 8, 16]);
  const { width, height, channels, data } = toSamples(image, range, depth);
  if (depth === 1 && channels > 1)
    throw new ArgumentRangeError('depth', '8 or 16 for a colour picture', '1');

  // Each row starts with the number of its filter, which stays 0.
  const perRow = width * channels;
  const stride = 1 + Math.ceil((perRow * depth) / 8);
  const rows = new Uint8Array(stride * height);
  for (let y = 0; y < height; y++) {
    packRow(
      data.subarray(y * perRow, (y + 1) * perRow),
      depth,
      rows.subarray(y * stride + 1, (y + 1) * stride),
    );
  }
  const colour = channels === 1 ? COLOUR.grey : COLOUR.rgb;
  return joinPng({ width, height, depth, colour }, zlibSync(rows, { level: 1 }));
}
