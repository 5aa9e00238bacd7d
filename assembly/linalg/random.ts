// Random values in bulk, for anything but masks. Each is a hash of its place and of two words of
// seed, so a shorter array is a prefix of a longer one, and the precisions agree to within rounding.
import { all, log, quarterSine } from '../wasm/math';
import { bytes, storeUpTo } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** Random bits for the four 32-bit values from byte `at` on. The high bits are the good ones. */
@inline
function bitsFor(seed: i32, key: i32, at: usize): v128 {
  let bits = i32x4.add(
    i32x4.splat(seed + <i32>at * 0x9e3779b9),
    i32x4(0, 0x78dde6e4, 0xf1bbcdc8, 0x6a99b4ac),
  );
  bits = i32x4.mul(v128.xor(bits, i32x4.shr_u(bits, 16)), i32x4.splat(0x85ebca6b));
  bits = v128.xor(v128.xor(bits, i32x4.splat(key)), i32x4.shr_u(bits, 13));
  return i32x4.mul(bits, i32x4.splat(0xc2b2ae35));
}

/** Four f32 in (0, 1), on a grid of 2²³ points. `at` + 1, 2 and 3 give independent ones. */
@inline
export function uniformFor(seed: i32, key: i32, at: usize): v128 {
  const odd = v128.or(i32x4.shr_u(bitsFor(seed, key, at), 8), i32x4.splat(1));
  return f32x4.mul(f32x4.convert_i32x4_s(odd), all<f32>(1.0 / 16777216));
}

/** Stores factor·values + shift as four T, or as many as `left` bytes hold. */
@inline
function storeFour<T>(address: usize, left: usize, values: v128, factor: T, shift: T): void {
  const narrow = sizeof<T>() == 4;
  for (let at: usize = 0; at < bytes<T>(4) && at < left; at += 16) {
    const some = narrow ? values : f64x2.promote_low_f32x4(values);
    const scaled = v128.add<T>(v128.mul<T>(some, v128.splat<T>(factor)), v128.splat<T>(shift));
    storeUpTo(address + at, left - at, scaled);
    values = i64x2.shuffle(values, values, 1, 0);
  }
}

/** Uniform between `low` and `low` + 1. */
export function drawUniform<T>(out: Ptr<T>, low: T, seed: i32, key: i32, length: Length): void {
  for (let i = 0; i < length; i += 4) {
    const values = uniformFor(seed, key, bytes<f32>(i));
    storeFour<T>(out + bytes<T>(i), bytes<T>(length - i), values, 1, low);
  }
}

/** Normal about 0, by Box and Muller's method. */
export function drawNormal<T>(
  out: Ptr<T>,
  deviation: T,
  seed: i32,
  key: i32,
  length: Length,
): void {
  const unit = all<f32>(1.0 / 2147483648);
  for (let i = 0; i < length; i += 8) {
    // 31 bits, so that the tails reach 6.5 deviations.
    const odd = v128.or(i32x4.shr_u(bitsFor(seed, key, bytes<f32>(i)), 1), i32x4.splat(1));
    const squared = f32x4.mul(log<f32>(f32x4.mul(f32x4.convert_i32x4_s(odd), unit)), all<f32>(-2));
    // The top bit is the radius's sign, and the others give an angle within ±π/2.
    const turn = bitsFor(seed, key, bytes<f32>(i + 4));
    const radius = v128.xor(f32x4.sqrt(squared), i32x4.shl(i32x4.shr_u(turn, 31), 31));
    const angle = f32x4.mul(f32x4.convert_i32x4_s(i32x4.shl(turn, 1)), unit);
    const sines = f32x4.mul(radius, quarterSine<f32>(angle));
    const cosines = f32x4.mul(radius, quarterSine<f32>(f32x4.sub(all<f32>(1), f32x4.abs(angle))));
    storeFour<T>(out + bytes<T>(i), bytes<T>(length - i), sines, deviation, 0);
    if (i + 4 < length)
      storeFour<T>(out + bytes<T>(i + 4), bytes<T>(length - i - 4), cosines, deviation, 0);
  }
}
