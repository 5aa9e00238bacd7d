// Weighted sums of the squared entries of B = A − u·wᵀ, for a row-major A.
import { all } from '../../wasm/math';
import { bytes, loadUpTo, mulAdd, set, splatAt, storeUpTo, sumLanes } from '../../wasm/simd';
import { Length, Ptr } from '../../wasm/types';

/** The squares of a vector of a row of B. `level` is that row's u. */
@inline
function centredSquares<T>(entries: Ptr<T>, left: usize, level: v128, w: v128): v128 {
  const entry = v128.sub<T>(loadUpTo(entries, left), v128.mul<T>(level, w));
  return v128.mul<T>(entry, entry);
}

/** out[j] = Σᵢ weights[i]·B[i, j]² */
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
