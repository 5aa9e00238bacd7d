// Random draws, four at a time. Each call hashes a counter from its own seed, so it keeps no state.
import { log } from '../wasm/math';
import { bytes, loadUpTo, mulAdd, storeUpTo } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** Uniform in (0, 1), on a grid of 2²³ points. */
@inline
function uniformFor(seed: i32, at: usize): v128 {
  let bits = i32x4.add(
    i32x4.splat(seed + <i32>at * 0x9e3779b9),
    i32x4(0, 0x78dde6e4, 0xf1bbcdc8, 0x6a99b4ac),
  );
  bits = i32x4.mul(v128.xor(bits, i32x4.shr_u(bits, 16)), i32x4.splat(0x85ebca6b));
  bits = i32x4.mul(v128.xor(bits, i32x4.shr_u(bits, 13)), i32x4.splat(0xc2b2ae35));
  const odd = v128.or(i32x4.shr_u(bits, 8), i32x4.splat(1));
  return f32x4.mul(f32x4.convert_i32x4_s(odd), f32x4.splat(1.0 / 16777216));
}

/** out[i] is 1 with probability p[i], and otherwise 0. */
export function drawBernoulli(out: Ptr<f32>, p: Ptr<f32>, seed: i32, length: Length): void {
  const end = bytes<f32>(length);
  if (end == 0) return;
  let at: usize = 0;
  do {
    const on = f32x4.lt(uniformFor(seed, at), loadUpTo(p + at, end - at));
    storeUpTo(out + at, end - at, v128.and(on, f32x4.splat(1)));
  } while ((at += 16) < end);
}

/** Adds Gaussian noise to a matrix; `spreads` has the standard deviation for each column. */
export function addColumnNoise(
  x: Ptr<f32>,
  spreads: Ptr<f32>,
  cols: i32,
  seed: i32,
  length: Length,
): void {
  const end = bytes<f32>(cols);
  for (let start: usize = 0; start < bytes<f32>(length); start += end) {
    for (let at: usize = 0; at < end; at += 16) {
      // Box and Muller's method, with the series of sin(πt) for |t| < ½.
      const radius = f32x4.sqrt(f32x4.mul(log<f32>(uniformFor(seed, start + at)), f32x4.splat(-2)));
      const t = f32x4.sub(uniformFor(seed, start + at + 1), f32x4.splat(0.5));
      const square = f32x4.mul(t, t);
      let series = mulAdd<f32>(square, f32x4.splat(-0.59926), f32x4.splat(2.55016));
      series = mulAdd<f32>(square, series, f32x4.splat(-5.16771));
      series = mulAdd<f32>(square, series, f32x4.splat(3.14159));
      const normal = f32x4.mul(radius, f32x4.mul(t, series));
      const to = x + start + at;
      storeUpTo(
        to,
        end - at,
        mulAdd<f32>(normal, loadUpTo(spreads + at, end - at), loadUpTo(to, end - at)),
      );
    }
  }
}
