// Unpacks the compressed data of a file, which must hold what the file claims.
import * as zlib from '#zlib';
import { checkLimit, LIMITS } from '../../core/limits.js';
import { damaged, noRoom, parsing } from '../bytes.js';
import type { Wrapper } from './portable.js';

/** No deflate stream grows by more than this. */
export const MOST_RATIO = 1032;

/** The first `length` bytes in a stream, or all of a shorter one. No checksum covers them. */
export function inflateStart(
  name: string,
  packed: Uint8Array,
  wrapper: Wrapper,
  length: number,
): Uint8Array {
  return parsing(name, () => zlib.inflateStart(packed, wrapper, length));
}

/** Unpacks a stream that claims to hold `length` bytes, or up to `most`. */
export function inflate(
  name: string,
  packed: Uint8Array,
  wrapper: Wrapper,
  length: number,
  most = length,
): Uint8Array {
  checkLimit(name, most, LIMITS.fileBytes, 'bytes unpacked');
  const room = Math.min(most, packed.length * MOST_RATIO);
  try {
    const out = length <= room && zlib.inflate(packed, wrapper, room);
    if (out && out.length >= length) return out;
  } catch (cause) {
    const { message } = cause as Error;
    if (/alloca|memory/.test(message)) throw noRoom(room);
    if (message === 'incorrect data check') throw damaged(name, 'wrong checksum');
  }
  throw damaged(name, `its compressed data does not unpack to the ${length} bytes that it claims`);
}
