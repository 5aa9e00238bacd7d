// fast-png's writer takes a call for each byte, which is slower than compressing it.
// The format: https://www.w3.org/TR/png-3/
import { crc32, deflate } from '#zlib';
import { checkChoice, checkOptions } from '../../core/check.js';
import { ArgumentRangeError } from '../../core/errors.js';
import type { Numbers, Raster } from '../../core/types.js';
import { filterUp } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';
import { byteSwapped } from '../arrays/elements.js';
import { BAND, bandsOf } from '../bands.js';
import { bytesOf, concatenate, tagBytes } from '../bytes.js';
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

const word = (value: number): Uint8Array =>
  Uint8Array.of(value >>> 24, value >>> 16, value >>> 8, value);

function chunk(type: string, body: Uint8Array): Uint8Array[] {
  const name = tagBytes(type);
  return [word(body.length), name, body, word(crc32(body, crc32(name)))];
}

/** Each row after the byte that names its filter, as its difference from the row above. */
function filtered(data: Uint8Array, height: number): Uint8Array {
  const width = data.length / height;
  const out = new Uint8Array(height * (1 + width));
  const most = Math.min(height, Math.ceil(BAND / width));
  withScope((scope) => {
    const rows = scope.zeros('u8', (most + 1) * width);
    const band = scope.allocate('u8', most * (1 + width));
    for (const [top, count] of bandsOf(height, most)) {
      const withAbove = data.subarray(Math.max(top - 1, 0) * width, (top + count) * width);
      filterUp(band, rows.set(withAbove, top === 0 ? width : 0), count, width);
      out.set(band.view().subarray(0, count * (1 + width)), top * (1 + width));
    }
  });
  return out;
}

/**
 * The PNG file of `rows`, each of which follows the byte that names its filter. `runsOnly` suits
 * the differences in a photograph, which seldom repeat.
 */
export function pngOfRows(
  { width, height, channels }: Omit<Raster, 'data'>,
  depth: number,
  rows: Uint8Array,
  runsOnly = false,
): Uint8Array<ArrayBuffer> {
  const layout = Uint8Array.of(depth, channels === 3 ? RGB : GREY, 0, 0, 0);
  return concatenate([
    tagBytes('\x89PNG\r\n\x1a\n'),
    ...chunk('IHDR', concatenate([word(width), word(height), layout])),
    ...chunk('IDAT', deflate(rows, 'zlib', { level: 1, runsOnly })),
    ...chunk('IEND', new Uint8Array(0)),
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
  return pngOfRows({ width, height, channels }, depth, filtered(data, height), depth > 1);
}
