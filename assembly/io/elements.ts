// Numbers as files store them. Arrays of bytes have a length that is a multiple of 16, above 0.
import { Length, Ptr } from '../wasm/types';

/** Reverses each run of `width` bytes: 2, 4 or 8. */
export function swapBytes(bytes: Ptr<u8>, length: Length, width: i32): void {
  const places = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const order = v128.xor(places, i8x16.splat(<i8>(width - 1)));
  for (const end = bytes + length; bytes < end; bytes += 16)
    v128.store(bytes, i8x16.swizzle(v128.load(bytes), order));
}

/** Turns 64-bit integers of either byte order into the nearest Float64, in place. */
export function widenIntegers(bytes: Ptr<u8>, length: Length, signed: bool, little: bool): void {
  // Each half is put in the fraction of a power of two, 2^52 or 2^84, which is then taken off.
  const lowBits = i64x2.splat(0x4330000000000000);
  const highBits = i64x2.splat(signed ? 0x4530000080000000 : 0x4530000000000000);
  const powers = f64x2.add(highBits, lowBits);
  const places = i8x16(0, 1, 2, 3, -128, -128, -128, -128, 8, 9, 10, 11, -128, -128, -128, -128);
  const lowHalves = v128.xor(places, i8x16.splat(little ? 0 : 7));
  const highHalves = v128.xor(lowHalves, i8x16.splat(4));
  const end = bytes + length;
  do {
    const pair = v128.load(bytes);
    const high = f64x2.sub(v128.xor(i8x16.swizzle(pair, highHalves), highBits), powers);
    v128.store(bytes, f64x2.add(high, v128.or(i8x16.swizzle(pair, lowHalves), lowBits)));
    bytes += 16;
  } while (bytes < end);
}

/** Puts `mark` in both Float32 values of each pair in which one is NaN or beyond ±`bound`. */
export function markPairsBeyond(bytes: Ptr<u8>, length: Length, bound: f32, mark: f32): void {
  const bounds = f32x4.splat(bound);
  const marks = f32x4.splat(mark);
  for (const end = bytes + length; bytes < end; bytes += 16) {
    const pairs = v128.load(bytes);
    const within = f32x4.le(f32x4.abs(pairs), bounds);
    const both = v128.and(within, i32x4.shuffle(within, within, 1, 0, 3, 2));
    v128.store(bytes, v128.bitselect(pairs, marks, both));
  }
}
