// The lengths that a TIFF file's compressed strips unpack to, or NaN for a damaged strip.
import { get, set } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

const CLEAR = 256;
const END = 257;
const CODES = 4096;

/** The bytes that each code stands for. */
const LENGTHS = memory.data(2 * CODES, 16);

/** TIFF 6.0, section 13. A code may be unknown. Three spare bytes follow the `length`. */
export function lzwLength(packed: Ptr<u8>, length: i32): f64 {
  for (let code = 0; code < CLEAR; code++) set<u16>(LENGTHS, code, 1);
  let total: i64 = 0;
  let next = END + 1;
  let previous = 0;
  for (let bit: u32 = 0, width: u32 = 9; bit + width <= 8 * <u32>length;) {
    const code = <i32>((bswap<u32>(load<u32>(packed + (bit >> 3))) << (bit & 7)) >> (32 - width));
    if (code == END) break;
    if (previous == 0 && (code == CLEAR) != (bit == 0)) return NaN;
    if (code == CLEAR) {
      next = END + 1;
      previous = 0;
    } else {
      if (previous > 0 && next < CODES) set<u16>(LENGTHS, next++, <u16>(previous + 1));
      if (code >= next) return NaN;
      previous = get<u16>(LENGTHS, code);
      total += previous;
    }
    bit += width;
    width = min(32 - clz(next + 1), 12);
  }
  return <f64>total;
}

/** Section 9. The strip may end inside a run. */
export function packBitsLength(packed: Ptr<u8>, length: Length): f64 {
  let total: i64 = 0;
  let at = 0;
  while (at < length) {
    const code = <i32>get<u8>(packed, at);
    total += code < 128 ? code + 1 : code > 128 ? 257 - code : 0;
    at += code < 128 ? code + 2 : code > 128 ? 2 : 1;
  }
  return at == length ? <f64>total : NaN;
}
