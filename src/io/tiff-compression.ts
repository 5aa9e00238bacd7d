// TIFF 6.0, sections 9, 13 and 14, and Adobe's Technical Note 3. utif2 is not used for these since
// it pads damaged data with black, inflates without a bound, and can loop for ever.
import { FormatError } from '../core/errors.js';
import { damaged, take } from './bytes.js';
import { unzlib } from './inflate.js';
import type { TypedNumbers } from './nd-array.js';
import { TIFF } from './tiff-tags.js';

function unpackRuns(packed: Uint8Array, length: number): Uint8Array {
  const out = new Uint8Array(length);
  for (let at = 0, written = 0; written < length;) {
    const code = packed[at++];
    if (code === 128) continue;
    const [count, used] = code < 128 ? [code + 1, code + 1] : [257 - code, 1];
    if (at + used > packed.length || written + count > length)
      throw damaged(TIFF, 'wrong PackBits data');
    if (code < 128) out.set(packed.subarray(at, at + count), written);
    else out.fill(packed[at], written, written + count);
    at += used;
    written += count;
  }
  return out;
}

const [CLEAR, END, FIRST_STRING, CODES] = [256, 257, 258, 4096];

/** Each string of the table is a run that has been written already, and the byte after it. */
function unpackLzw(packed: Uint8Array, length: number): Uint8Array {
  const out = new Uint8Array(length);
  const starts = new Int32Array(CODES + 1);
  let [at, bits, held, next] = [0, 0, 0, FIRST_STRING];
  for (let written = 0; written < length;) {
    const width = Math.min(32 - Math.clz32(next), 12);
    for (; held < width && at < packed.length; held += 8) bits = (bits << 8) | packed[at++];
    const code = held < width ? END : (bits >>> (held -= width)) & ((1 << width) - 1);
    if (code === CLEAR) {
      next = FIRST_STRING;
      continue;
    }
    if (code === END || code >= next) throw damaged(TIFF, 'wrong LZW data');
    if (next <= CODES) starts[next++] = written;
    if (code < CLEAR) out[written++] = code;
    else
      for (let i = starts[code], last = starts[code + 1]; i <= last; i++) out[written++] = out[i];
  }
  return out;
}

/** Unpacks a strip or tile to its `length` bytes. */
export function unpackBlock(compression: number, packed: Uint8Array, length: number): Uint8Array {
  if (compression === 1) return take(TIFF, packed, 0, length).slice();
  if (compression === 5) return unpackLzw(packed, length);
  if (compression === 8 || compression === 32946) return unzlib(TIFF, packed, length);
  if (compression === 32773) return unpackRuns(packed, length);
  const name = compression <= 4 ? 'CCITT fax' : compression <= 7 ? 'JPEG' : `number ${compression}`;
  throw new FormatError(
    TIFF,
    'PackBits, LZW, deflate or no compression',
    name,
    'Save it with one of those, or as PNG.',
  );
}

/** Undoes differences along each row. Sums wrap round, as the differences did. */
export function accumulateRows(values: TypedNumbers, perRow: number, stride: number): void {
  for (let start = 0; start < values.length; start += perRow) {
    for (let i = start + stride; i < start + perRow; i++) values[i] += values[i - stride];
  }
}
