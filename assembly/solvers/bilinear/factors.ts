// One factor, U or V: `rows` rows of `width` values, each with a mean and a variance. The prior's
// precision for a value is ofNodes[its row]·ofComponents[its column].
import { all } from '../../wasm/math';
import { bytes, get, loadUpTo, mulAdd, set, storeUpTo, sumLanes } from '../../wasm/simd';
import { Ptr } from '../../wasm/types';

/** mean² + variance, `at` bytes into the tables. */
@inline
function energyAt<T>(mean: Ptr<T>, variance: Ptr<T>, at: usize, left: usize): v128 {
  const value = loadUpTo(mean + at, left);
  return mulAdd<T>(value, value, loadUpTo(variance + at, left));
}

/** A step of EM for the prior. Each node's size starts from `degrees` values of size 1. */
export function learnFactorPrior<T>(
  ofNodes: Ptr<T>,
  ofComponents: Ptr<T>,
  degrees: T,
  mean: Ptr<T>,
  variance: Ptr<T>,
  rows: i32,
  width: i32,
): void {
  const stride = bytes<T>(width);
  for (let at: usize = 0; at < stride; at += 16) {
    let total = i32x4.splat(0);
    for (let row = 0; row < rows; row++) {
      const energy = energyAt<T>(mean, variance, at + stride * row, stride - at);
      total = mulAdd<T>(v128.splat<T>(get<T>(ofNodes, row)), energy, total);
    }
    storeUpTo(ofComponents + at, stride - at, v128.div<T>(all<T>(rows), total));
  }
  for (let row = 0; row < rows; row++) {
    let total = i32x4.splat(0);
    for (let at: usize = 0; at < stride; at += 16) {
      const energy = energyAt<T>(mean, variance, at + stride * row, stride - at);
      total = mulAdd<T>(loadUpTo(ofComponents + at, stride - at), energy, total);
    }
    set<T>(ofNodes, row, <T>((degrees + <T>width) / (degrees + sumLanes<T>(total))));
  }
}

/**
 * Joins the results of `entryEvidence` with the prior. `pull` becomes the next mean, `echo` the next
 * variance, and `precision` its inverse.
 */
export function proposeFactor<T>(
  pull: Ptr<T>,
  precision: Ptr<T>,
  echo: Ptr<T>,
  mean: Ptr<T>,
  ofNodes: Ptr<T>,
  ofComponents: Ptr<T>,
  rows: i32,
  width: i32,
): void {
  const stride = bytes<T>(width);
  for (let first: usize = 0; first < stride; first += 16) {
    const left = stride - first;
    const prior = loadUpTo(ofComponents + first, left);
    for (let row = 0, at = first; row < rows; row++, at += stride) {
      const evidence = loadUpTo(precision + at, left);
      const total = mulAdd<T>(v128.splat<T>(get<T>(ofNodes, row)), prior, evidence);
      const target = mulAdd<T>(evidence, loadUpTo(mean + at, left), loadUpTo(pull + at, left));
      storeUpTo(
        pull + at,
        left,
        v128.div<T>(target, v128.add<T>(total, loadUpTo(echo + at, left))),
      );
      storeUpTo(precision + at, left, total);
      storeUpTo(echo + at, left, v128.div<T>(all<T>(1), total));
    }
  }
}

/** Each column's average of mean², and after them each one's average variance. */
export function factorMoments<T>(
  out: Ptr<T>,
  mean: Ptr<T>,
  variance: Ptr<T>,
  rows: i32,
  width: i32,
): void {
  const stride = bytes<T>(width);
  for (let first: usize = 0; first < stride; first += 16) {
    const left = stride - first;
    let squares = i32x4.splat(0);
    let variances = squares;
    for (let row = 0, at = first; row < rows; row++, at += stride) {
      const value = loadUpTo(mean + at, left);
      squares = mulAdd<T>(value, value, squares);
      variances = v128.add<T>(variances, loadUpTo(variance + at, left));
    }
    storeUpTo(out + first, left, v128.div<T>(squares, all<T>(rows)));
    storeUpTo(out + stride + first, left, v128.div<T>(variances, all<T>(rows)));
  }
}
