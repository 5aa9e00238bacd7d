// Work down the columns of a matrix with a row for each example, in Float64.
import { bytes, get, set } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';


@inline
function centreTwo(x: v128, mean: v128, dark: v128, perGain: v128, perUnit: v128): v128 {
  const ideal = f64x2.mul(f64x2.sub(x, dark), perGain);
  return f32x4.demote_f64x2_zero(f64x2.mul(f64x2.sub(ideal, mean), perUnit));
}

/** out = ((x − offset)/gain − mean)/unit, where `mean` is one row. */
export function centreReadings(
  out: Ptr<f32>,
  x: Ptr<f64>,
  mean: Ptr<f64>,
  cols: i32,
  offset: f64,
  gain: f64,
  unit: f64,
  length: Length,
): void {
  const end = bytes<f64>(cols);
  const dark = f64x2.splat(offset);
  const perGain = f64x2.splat(1 / gain);
  const perUnit = f64x2.splat(1 / unit);
  for (const stop = out + bytes<f32>(length); out < stop; out += end >> 1) {
    let at: usize = 0;
    for (; at + 16 <= end; at += 16) {
      const value = centreTwo(v128.load(x + at), v128.load(mean + at), dark, perGain, perUnit);
      v128.store64_lane(out + (at >> 1), value, 0);
    }
    if (at < end) {
      const last = v128.load64_zero(x + at);
      const value = centreTwo(last, v128.load64_zero(mean + at), dark, perGain, perUnit);
      v128.store32_lane(out + (at >> 1), value, 0);
    }
    x += end;
  }
}

/** For each column, adds up its differences from the first row, their squares, and its non-zeros. */
export function addColumnMoments(
  x: Ptr<f32>,
  cols: i32,
  sums: Ptr<f64>,
  squares: Ptr<f64>,
  counts: Ptr<f64>,
  length: Length,
): void {
  for (let start = 0; start < length; start += cols) {
    for (let col = 0; col < cols; col++) {
      const value = <f64>get<f32>(x, start + col);
      const change = value - <f64>get<f32>(x, col);
      set<f64>(sums, col, get<f64>(sums, col) + change);
      set<f64>(squares, col, get<f64>(squares, col) + change * change);
      set<f64>(counts, col, get<f64>(counts, col) + <f64>(<i32>(value != 0)));
    }
  }
}
