// fflate checks neither the length that a stream claims nor its checksum.
import adler32 from 'adler-32';
import { Inflate } from 'fflate';
import { checkLimit, LIMITS } from '../core/limits.js';
import { damaged, parsing, viewOf } from './bytes.js';

/** No deflate stream grows by more than this. */
export const GREATEST_RATIO = 1032;

/** Fills `out`, and returns the length of the stream, or a larger length than `out` has. */
function inflateInto(name: string, packed: Uint8Array, out: Uint8Array): number {
  let length = 0;
  const stream = new Inflate((piece) => {
    out.set(piece.subarray(0, out.length - length), length);
    length += piece.length;
  });
  // Small steps bound the work that is done past the end of `out`.
  const step = Math.min(Math.max(out.length, 256), 2 ** 15);
  parsing(name, () => {
    for (let at = 0; at < packed.length && length <= out.length; at += step) {
      stream.push(packed.subarray(at, at + step), at + step >= packed.length);
    }
  });
  return length;
}

/** The first `length` bytes of a deflate stream, or all of a shorter one. */
export function inflateStart(name: string, packed: Uint8Array, length: number): Uint8Array {
  const out = new Uint8Array(length);
  return out.subarray(0, inflateInto(name, packed, out));
}

/** Unpacks a deflate stream that claims to hold `length` bytes. */
export function inflate(name: string, packed: Uint8Array, length: number): Uint8Array {
  checkLimit(name, length, LIMITS.fileBytes, 'bytes unpacked');
  if (length <= packed.length * GREATEST_RATIO) {
    const out = new Uint8Array(length);
    if (inflateInto(name, packed, out) === length) return out;
  }
  throw damaged(name, `its compressed data does not unpack to the ${length} bytes that it claims`);
}

/** The deflate stream between the header and the checksum of a zlib stream. */
export function zlibBody(packed: Uint8Array): Uint8Array {
  return packed.subarray(2, -4);
}

/** Unpacks a zlib stream that claims to hold `length` bytes. */
export function unzlib(name: string, packed: Uint8Array, length: number): Uint8Array {
  const out = inflate(name, zlibBody(packed), length);
  if (packed.length < 6 || adler32.buf(out) !== viewOf(packed).getInt32(packed.length - 4)) {
    throw damaged(name, 'wrong checksum');
  }
  return out;
}
