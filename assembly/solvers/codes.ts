// Many signals, one in each row, and their sparse codes. Signal i has room for `limit` atoms in
// `support` and `values`, and three `reports`: see `gramPursuit`.
import { combine } from '../linalg/elementwise';
import { log } from '../wasm/math';
import { bytes, get, set } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/**
 * Moves the non-zeros to the front of `support` and `values`, and returns their number. An atom
 * becomes its place in a matrix with `cols` columns, whose row `first` is the first signal's. A value
 * is multiplied by its signal's unit over `divisor`. `peaks` gets the least and the greatest of the
 * codes' largest values, or 0 if there are none.
 */
export function listCodes(
  units: Ptr<f64>,
  divisor: f64,
  first: i32,
  cols: i32,
  limit: i32,
  support: Ptr<i32>,
  values: Ptr<f64>,
  reports: Ptr<f64>,
  peaks: Ptr<f64>,
  count: Length,
): i32 {
  let listed = 0;
  let least = f64.POSITIVE_INFINITY;
  let greatest: f64 = 0;
  for (let row = 0; row < count; row++) {
    const factor = get<f64>(units, row) / divisor;
    let peak = f64x2.splat(0);
    for (let at = row * limit, end = at + <i32>get<f64>(reports, 3 * row + 1); at < end; at++) {
      const value = get<f64>(values, at);
      peak = f64x2.pmax(peak, f64x2.splat(abs(value)));
      set<i32>(support, listed, (first + row) * cols + get<i32>(support, at));
      set<f64>(values, listed++, value * factor);
    }
    if (f64x2.extract_lane(peak, 0) == 0) continue;
    const size = f64x2.extract_lane(peak, 0) * factor + f64.MIN_VALUE;
    if (size < least) least = size;
    if (size > greatest) greatest = size;
  }
  set<f64>(peaks, 0, min(least, greatest));
  set<f64>(peaks, 1, greatest);
  return listed;
}

/**
 * With the codes as the rows of S, adds Sᵀ·W·S to `gram` and Sᵀ·W·Y to `cross`. The weight of a
 * signal is 1, or `knee` over its residual if that is less.
 */
export function addCodeMoments<T>(
  Y: Ptr<T>,
  count: i32,
  length: i32,
  knee: f64,
  limit: i32,
  support: Ptr<i32>,
  values: Ptr<f64>,
  reports: Ptr<f64>,
  gram: Ptr<T>,
  cross: Ptr<T>,
  atoms: i32,
): void {
  for (let row = 0; row < count; row++, Y += bytes<T>(length)) {
    const weight = knee / max(knee, get<f64>(reports, 3 * row));
    const start = row * limit;
    const end = start + <i32>get<f64>(reports, 3 * row + 1);
    for (let i = start; i < end; i++) {
      const atom = get<i32>(support, i);
      const factor = weight * get<f64>(values, i);
      const target = cross + bytes<T>(atom * length);
      combine<T>(target, <T>1, target, <T>factor, Y, length);
      for (let j = start; j < end; j++) {
        const at = atom * atoms + get<i32>(support, j);
        set<T>(gram, at, <T>(get<T>(gram, at) + <T>(factor * get<f64>(values, j))));
      }
    }
  }
}

/** The sum of the logarithms of the residuals over `floor`, where they are above it. */
export function sumLogResiduals(reports: Ptr<f64>, count: i32, floor: f64): f64 {
  // The product is kept as a mantissa and an exponent.
  let product: f64 = 1;
  let exponent: i64 = 0;
  for (let row = 0; row < count; row++) {
    const bits = reinterpret<i64>(product * (max(floor, get<f64>(reports, 3 * row)) / floor));
    const shift = (bits >> 52) - 1023;
    exponent += shift;
    product = reinterpret<f64>(bits - (shift << 52));
  }
  return f64x2.extract_lane(log<f64>(f64x2.splat(product)), 0) + Math.LN2 * <f64>exponent;
}
