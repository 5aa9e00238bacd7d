// Random draws, four at a time. Each call hashes a counter from its own seed, so it keeps no state.
import { uniformFor } from '../linalg/random-arrays';
import { log } from '../wasm/math';
import { bytes, loadUpTo, mulAdd, storeUpTo } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** out[i] is 1 with probability p[i], and otherwise 0. */
export function drawBernoulli(out: Ptr<f32>, p: Ptr<f32>, seed: i32, length: Length): void {
  const end = bytes<f32>(length);
  if (end == 0) return;
  let at: usize = 0;
  do {
    const on = f32x4.lt(uniformFor(seed, 0, at), loadUpTo(p + at, end - at));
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
      const radius = f32x4.sqrt(
        f32x4.mul(log<f32>(uniformFor(seed, 0, start + at)), f32x4.splat(-2)),
      );
      const t = f32x4.sub(uniformFor(seed, 0, start + at + 1), f32x4.splat(0.5));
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
