import { all } from '../../wasm/math';
import { bytes, loadUpTo, mulAdd, set, storeUpTo, sumLanes } from '../../wasm/simd';
import { Length, Ptr } from '../../wasm/types';

/** out[i] = 1/(factor·x[i] + shift) */
export function reciprocal<T>(out: Ptr<T>, factor: T, x: Ptr<T>, shift: T, length: Length): void {
  const end = bytes<T>(length);
  for (let at: usize = 0; at < end; at += 16) {
    const below = mulAdd<T>(
      v128.splat<T>(factor),
      loadUpTo(x + at, end - at),
      v128.splat<T>(shift),
    );
    storeUpTo(out + at, end - at, v128.div<T>(v128.splat<T>(<T>1), below));
  }
}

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

/** The squares of a vector of a row of B = A − u·wᵀ. `level` is that row's u. */
@inline
function centredSquares<T>(entries: Ptr<T>, left: usize, level: v128, w: v128): v128 {
  const entry = v128.sub<T>(loadUpTo(entries, left), v128.mul<T>(level, w));
  return v128.mul<T>(entry, entry);
}


@inline
function splatAt<T>(values: Ptr<T>, index: i32): v128 {
  return v128.load_splat<T>(values + bytes<T>(index));
}

/** out[j] = Σᵢ weights[i]·B[i, j]², for B = A − u·wᵀ and a row-major A. */
export function centredColumnSquares<T>(
  out: Ptr<T>,
  matrix: Ptr<T>,
  rows: i32,
  u: Ptr<T>,
  w: Ptr<T>,
  weights: Ptr<T>,
  cols: Length,
): void {
  const end = bytes<T>(cols);
  memory.fill(out, 0, end);
  // Two rows at a time. An odd one out goes with itself, at no weight.
  for (let row = 0; row < rows; row += 2) {
    const next = min(row + 1, rows - 1);
    const upper = matrix + end * row;
    const lower = matrix + end * next;
    const upperLevel = splatAt<T>(u, row);
    const lowerLevel = splatAt<T>(u, next);
    const upperWeight = splatAt<T>(weights, row);
    const lowerWeight = next > row ? splatAt<T>(weights, next) : all<T>(0);
    let at: usize = 0;
    do {
      const left = end - at;
      const right = loadUpTo(w + at, left);
      const a = centredSquares<T>(upper + at, left, upperLevel, right);
      const b = centredSquares<T>(lower + at, left, lowerLevel, right);
      const total = mulAdd<T>(a, upperWeight, mulAdd<T>(b, lowerWeight, loadUpTo(out + at, left)));
      storeUpTo(out + at, left, total);
    } while ((at += 16) < end);
  }
}

/** out[i] = Σⱼ weights[j]·B[i, j]², over `cols` columns of an A whose rows are `stride` apart. */
export function centredRowSquares<T>(
  out: Ptr<T>,
  matrix: Ptr<T>,
  stride: i32,
  cols: i32,
  u: Ptr<T>,
  w: Ptr<T>,
  weights: Ptr<T>,
  rows: Length,
): void {
  const end = bytes<T>(cols);
  for (let row = 0; row < rows; row += 2) {
    const next = min(row + 1, rows - 1);
    const upper = matrix + bytes<T>(stride) * row;
    const lower = matrix + bytes<T>(stride) * next;
    const upperLevel = splatAt<T>(u, row);
    const lowerLevel = splatAt<T>(u, next);
    let a = all<T>(0);
    let b = a;
    let at: usize = 0;
    do {
      const left = end - at;
      const right = loadUpTo(w + at, left);
      const weight = loadUpTo(weights + at, left);
      a = mulAdd<T>(centredSquares<T>(upper + at, left, upperLevel, right), weight, a);
      b = mulAdd<T>(centredSquares<T>(lower + at, left, lowerLevel, right), weight, b);
    } while ((at += 16) < end);
    set<T>(out, row, sumLanes<T>(a));
    set<T>(out, next, sumLanes<T>(b));
  }
}
