// The lengths of vectors whose squares may lie beyond the range of T.
import { bytes, get, set } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';
import { affine } from './elementwise';
import { dot, maxAbs } from './reductions';

/** What the last `tamedLength` multiplied by. */
export let tamingGain: f64 = 1;

/** |x|, after x has been scaled in place if its squares would overflow or lose digits. */
@inline
export function tamedLength<T>(x: Ptr<T>, count: i32): f64 {
  const length = sqrt(dot<T>(x, x, count));
  tamingGain = 1;
  if (length > 1e-9 && length < 1e15) return length;
  const least = sizeof<T>() == 4 ? <f64>f32.MIN_NORMAL_VALUE : f64.MIN_NORMAL_VALUE;
  const gain = <T>(1 / max(<f64>maxAbs<T>(x, count), least));
  affine<T>(x, gain, x, <T>0, count);
  tamingGain = <f64>gain;
  return sqrt(dot<T>(x, x, count));
}

/** Scales each row to length 1 unless it is zero, and gives the lengths they had. */
export function makeRowsUnit<T>(lengths: Ptr<f64>, matrix: Ptr<T>, cols: i32, rows: Length): void {
  for (let row = 0; row < rows; row++, matrix += bytes<T>(cols)) {
    const length = tamedLength<T>(matrix, cols);
    if (length > 0) affine<T>(matrix, <T>(1 / length), matrix, <T>0, cols);
    set<f64>(lengths, row, length / tamingGain);
  }
}

/** Multiplies each row by its factor, which may lie beyond the range of T. */
export function scaleRowsInFloat64<T>(
  factors: Ptr<f64>,
  matrix: Ptr<T>,
  cols: i32,
  rows: Length,
): void {
  for (let row = 0, at = 0; row < rows; row++) {
    // A row of zeros stays so, even if its factor overflowed.
    const factor = min(get<f64>(factors, row), f64.MAX_VALUE);
    for (const end = at + cols; at < end; at++)
      set<T>(matrix, at, <T>(factor * <f64>get<T>(matrix, at)));
  }
}
