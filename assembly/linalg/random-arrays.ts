// Random values in bulk, for anything but masks. Each is a hash of its place and of two words of
// seed, so a shorter array is a prefix of a longer one, and the precisions agree to within rounding.
import { all, log, quarterSine } from '../wasm/math';
import { bytes, mulAdd, storeUpTo } from '../wasm/simd';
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

/**
 * Stores factor·values + shift as four f32, or if `wide` f64, but not past `end`. Returns the next
 * address. The precision is no type parameter, since one copy of the code keeps bundles small.
 */
@inline
function storeFour(
  out: usize,
  end: usize,
  values: v128,
  factor: f64,
  shift: f64,
  wide: bool,
): usize {
  if (wide) {
    const low = mulAdd<f64>(f64x2.promote_low_f32x4(values), all<f64>(factor), all<f64>(shift));
    storeUpTo(out, end - out, low);
    if ((out += 16) >= end) return out;
    const high = f64x2.promote_low_f32x4(i64x2.shuffle(values, values, 1, 1));
    values = mulAdd<f64>(high, all<f64>(factor), all<f64>(shift));
  } else {
    values = mulAdd<f32>(values, all<f32>(factor), all<f32>(shift));
  }
  storeUpTo(out, end - out, values);
  return out + 16;
}

function draw(
  out: usize,
  end: usize,
  normal: bool,
  factor: f64,
  shift: f64,
  seed: i32,
  key: i32,
  wide: bool,
): void {
  const unit = all<f32>(1.0 / 2147483648);
  let radius = unit;
  let angle = unit;
  for (let at: usize = 0; out < end; at += 16) {
    let values: v128;
    if (!normal) {
      values = uniformFor(seed, key, at);
    } else {
      // Box and Muller's method gives four sines, and next time their cosines.
      if (at & 16) {
        angle = f32x4.sub(all<f32>(1), f32x4.abs(angle));
      } else {
        // 31 bits, so that the tails reach 6.5 deviations.
        const odd = v128.or(i32x4.shr_u(bitsFor(seed, key, at), 1), i32x4.splat(1));
        const squared = f32x4.mul(
          log<f32>(f32x4.mul(f32x4.convert_i32x4_s(odd), unit)),
          all<f32>(-2),
        );
        // The top bit is the radius's sign, and the others give an angle within ±π/2.
        const turn = bitsFor(seed, key, at + 16);
        radius = v128.xor(f32x4.sqrt(squared), i32x4.shl(i32x4.shr_u(turn, 31), 31));
        angle = f32x4.mul(f32x4.convert_i32x4_s(i32x4.shl(turn, 1)), unit);
      }
      values = f32x4.mul(radius, quarterSine<f32>(angle));
    }
    out = storeFour(out, end, values, factor, shift, wide);
  }
}

/** Uniform between `low` and `low` + 1. */
export function drawUniform<T>(out: Ptr<T>, low: f64, seed: i32, key: i32, length: Length): void {
  draw(out, out + bytes<T>(length), false, 1, low, seed, key, sizeof<T>() == 8);
}

/** Normal about 0. */
export function drawNormal<T>(
  out: Ptr<T>,
  deviation: f64,
  seed: i32,
  key: i32,
  length: Length,
): void {
  draw(out, out + bytes<T>(length), true, deviation, 0, seed, key, sizeof<T>() == 8);
}
