import { all } from '../../wasm/math';
import { bytes, loadUpTo, mulAdd, set, storeUpTo, sumLanes } from '../../wasm/simd';
import { Length, Ptr } from '../../wasm/types';

/**
 * Sums over a step, into `sums`: of energy·step², of energy·step·last, and of step² over the mean of
 * the variances `before` and `after` it, which a trace of `observed` keeps from 0. Then last = step.
 */
export function measureStep<T>(
  step: Ptr<T>,
  last: Ptr<T>,
  energy: Ptr<T>,
  before: Ptr<T>,
  after: Ptr<T>,
  observed: Ptr<T>,
  sums: Ptr<f64>,
  length: Length,
): void {
  const end = bytes<T>(length);
  let squares = all<T>(0);
  let overlaps = squares;
  let scaled = squares;
  for (let at: usize = 0; at < end; at += 16) {
    const left = end - at;
    const move = loadUpTo(step + at, left);
    const weighed = v128.mul<T>(move, loadUpTo(energy + at, left));
    squares = mulAdd<T>(weighed, move, squares);
    overlaps = mulAdd<T>(weighed, loadUpTo(last + at, left), overlaps);
    storeUpTo(last + at, left, move);
    const both = v128.add<T>(loadUpTo(before + at, left), loadUpTo(after + at, left));
    const twice = mulAdd<T>(all<T>(2e-6), loadUpTo(observed + at, left), both);
    scaled = mulAdd<T>(
      v128.and(v128.div<T>(move, twice), v128.gt<T>(twice, all<T>(0))),
      move,
      scaled,
    );
  }
  set<f64>(sums, 0, <f64>sumLanes<T>(squares));
  set<f64>(sums, 1, <f64>sumLanes<T>(overlaps));
  set<f64>(sums, 2, 2 * <f64>sumLanes<T>(scaled));
}
