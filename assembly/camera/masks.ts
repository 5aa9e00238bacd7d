// Masks are frozen, so these must give the same bits in every release: only the order of the
// values is open to tuning, never the arithmetic on one of them.
import { bytes, get, loadUpTo, mulAdd, set, storeUpTo } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** bias·support + gain·pattern for the low two lanes, in Float64. */
@inline
function exposedPair(bias: v128, support: v128, gain: v128, pattern: v128, rest: v128): v128 {
  const lit = f64x2.mul(bias, f64x2.promote_low_f32x4(support));
  return f64x2.add(mulAdd<f64>(gain, f64x2.promote_low_f32x4(pattern), lit), rest);
}


@inline
function highPair(values: v128): v128 {
  return i64x2.shuffle(values, values, 1, 1);
}

/** mask = bias·mask + a·x + b·y, summed from the left in Float64. */
export function exposeMask(
  mask: Ptr<f32>,
  bias: f64,
  a: f64,
  x: Ptr<f32>,
  b: f64,
  y: Ptr<f32>,
  length: Length,
): void {
  const end = bytes<f32>(length);
  const light = f64x2.splat(bias);
  const first = f64x2.splat(a);
  const second = f64x2.splat(b);
  for (let at: usize = 0; at < end; at += 16) {
    const support = loadUpTo(mask + at, end - at);
    const u = loadUpTo(x + at, end - at);
    const v = loadUpTo(y + at, end - at);
    const low = exposedPair(
      light,
      support,
      first,
      u,
      f64x2.mul(second, f64x2.promote_low_f32x4(v)),
    );
    const rest = f64x2.mul(second, f64x2.promote_low_f32x4(highPair(v)));
    const high = exposedPair(light, highPair(support), first, highPair(u), rest);
    const narrow = i64x2.shuffle(f32x4.demote_f64x2_zero(low), f32x4.demote_f64x2_zero(high), 0, 2);
    storeUpTo(mask + at, end - at, narrow);
  }
}

/** x = factor·x, rounded to a multiple of 1/grid. */
export function scaleToGrid(x: Ptr<f64>, factor: f64, grid: f64, length: Length): void {
  for (let i = 0; i < length; i++)
    set<f64>(x, i, floor<f64>(get<f64>(x, i) * factor * grid + 0.5) / grid);
}
