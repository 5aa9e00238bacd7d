// The rows of bytes in a picture file: filtered, or packed with several samples to a byte.
import { Length, Ptr } from '../wasm/types';

/** PNG's Up filter: for each of the `count` rows after the first, 2 and its difference from the last. */
export function filterUp(out: Ptr<u8>, rows: Ptr<u8>, count: i32, width: i32): void {
  for (; count > 0; count--, rows += width, out += width) {
    store<u8>(out++, 2);
    let x = 0;
    for (; x + 16 <= width; x += 16)
      v128.store(out + x, i8x16.sub(v128.load(rows + width + x), v128.load(rows + x)));
    for (; x < width; x++) store<u8>(out + x, load<u8>(rows + width + x) - load<u8>(rows + x));
  }
}

/** A product with this moves the lowest bit of each byte into the top byte. */
const GATHER_BITS: u64 = ((<u64>0x80402010) << 32) | 0x08040201;

/** Packs rows of 0 and 1 in place: eight to a byte, the first highest, each row from a new byte. */
export function packBits(bits: Ptr<u8>, length: Length, width: i32): void {
  let out = bits;
  for (const end = bits + length; bits < end; bits += width) {
    let x = 0;
    for (; x + 8 <= width; x += 8)
      store<u8>(out++, <u8>((load<u64>(bits + x) * GATHER_BITS) >> 56));
    if (x == width) continue;
    let last = 0;
    for (; x < width; x++) last |= (<i32>load<u8>(bits + x)) << (~x & 7);
    store<u8>(out++, last);
  }
}

/** Splits rows of `width` samples of 1, 2 or 4 bits, the highest first, into a byte for each. */
export function unpackBits(
  out: Ptr<u8>,
  length: Length,
  packed: Ptr<u8>,
  width: i32,
  depth: i32,
): void {
  const mask = (1 << depth) - 1;
  for (const end = out + length; out < end; packed += (width * depth + 7) >> 3) {
    for (let bit = 0; bit < width * depth; bit += depth)
      store<u8>(out++, ((<i32>load<u8>(packed + (bit >> 3))) >> (8 - depth - (bit & 7))) & mask);
  }
}
