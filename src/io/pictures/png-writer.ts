// fast-png's writer takes a call for each byte, which is slower than compressing it.
// The format: https://www.w3.org/TR/png-3/
import { crc32, deflate } from '#zlib';
import { checkChoice, checkOptions } from '../../core/check.js';
import { ArgumentRangeError } from '../../core/errors.js';
import type { Numbers, Raster } from '../../core/types.js';
import { byteSwapped } from '../arrays/elements.js';
import { bytesOf, concatenate, tagBytes, viewOf } from '../bytes.js';
import { packRows } from './bits.js';
import { toSamples, type Range } from './pixels.js';

/** The options of {@link encodePng}. */
export interface PngOptions {
  /** Bits in a sample: 1 (grey only), 8 (the default) or 16. */
  depth?: 1 | 8 | 16;
  /** The values that become black and white, [0, 1] by default. Values past them are clipped. */
  range?: Range;
}

const [GREY, RGB] = [0, 2];

function chunk(type: string, body: Uint8Array): Uint8Array {
  const bytes = concatenate([tagBytes(`\0\0\0\0${type}`), body, new Uint8Array(4)]);
  viewOf(bytes).setUint32(0, body.length);
  viewOf(bytes).setUint32(8 + body.length, crc32(bytes.subarray(4, -4)));
  return bytes;
}

/** The PNG file of `rows`, each of which follows the byte that names its filter. */
export function pngOfRows(
  { width, height, channels }: Omit<Raster, 'data'>,
  depth: number,
  rows: Uint8Array,
): Uint8Array<ArrayBuffer> {
  const header = new Uint8Array(13);
  viewOf(header).setUint32(0, width);
  viewOf(header).setUint32(4, height);
  header.set([depth, channels === 3 ? RGB : GREY], 8);
  return concatenate([
    tagBytes('\x89PNG\r\n\x1a\n'),
    chunk('IHDR', header),
    chunk('IDAT', deflate(rows, 'zlib', { level: 1 })),
    chunk('IEND', new Uint8Array(0)),
  ]);
}

/** Writes a grey or RGB picture as a PNG file. */
export function encodePng(
  image: Raster<Numbers>,
  options: PngOptions = {},
): Uint8Array<ArrayBuffer> {
  const { depth = 8, range = [0, 1] } = checkOptions(options, ['depth', 'range']);
  checkChoice('depth', depth, [1, 8, 16]);
  const {
    width,
    height,
    channels,
    data: samples,
  } = toSamples<Uint8Array | Uint16Array>(
    image,
    range,
    depth === 16 ? Uint16Array : Uint8Array,
    depth,
  );
  if (depth === 1 && channels > 1)
    throw new ArgumentRangeError('depth', '8 or 16 for a colour picture', '1');
  const bytes = bytesOf(samples);
  const data = depth === 1 ? packRows(bytes, width) : byteSwapped(bytes, depth / 8);
  const length = data.length / height;
  const rows = new Uint8Array(height * (1 + length));
  for (let y = 0; y < height; y++)
    rows.set(data.subarray(y * length, (y + 1) * length), y * (1 + length) + 1);
  return pngOfRows({ width, height, channels }, depth, rows);
}
