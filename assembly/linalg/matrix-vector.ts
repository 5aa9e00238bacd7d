// Products of a row-major matrix with one vector. Four rows share each pass over the vector; past
// the last row, that row is repeated.
import { bytes, get, loadUpTo, mulAdd, set, storeUpTo, sumLanes } from '../wasm/simd';
import { Ptr } from '../wasm/types';

/** out[index] += alpha·(the sum of the lanes) */
@inline
export function addTo<T>(out: Ptr<T>, index: i32, alpha: T, sums: v128): void {
  set<T>(out, index, <T>(get<T>(out, index) + alpha * sumLanes<T>(sums)));
}

/** alpha·weights[index] in every lane, or zero past the last of `count` weights. */
@inline
export function weightAt<T>(alpha: T, weights: Ptr<T>, index: i32, count: i32): v128 {
  return v128.splat<T>(index < count ? <T>(alpha * get<T>(weights, index)) : <T>0);
}

/** sums + the products of two vectors at `row` with `first` and `second`. */
@inline
function addTwo<T>(row: usize, first: v128, second: v128, sums: v128): v128 {
  return v128.add<T>(
    sums,
    mulAdd<T>(first, v128.load(row), v128.mul<T>(second, v128.load(row, 16))),
  );
}

/** out += alpha·A·x */
export function addMatrixTimesVector<T>(
  out: Ptr<T>,
  alpha: T,
  matrix: Ptr<T>,
  stride: i32,
  rows: i32,
  cols: i32,
  x: Ptr<T>,
): void {
  const step = bytes<T>(stride);
  const end = bytes<T>(cols);
  for (let row = 0; row < rows; row += 4) {
    const a = matrix + step * row;
    const b = matrix + step * min(row + 1, rows - 1);
    const c = matrix + step * min(row + 2, rows - 1);
    const d = matrix + step * min(row + 3, rows - 1);
    let sumA = i32x4.splat(0);
    let sumB = sumA;
    let sumC = sumA;
    let sumD = sumA;
    let at: usize = 0;
    for (; at < (end & ~31); at += 32) {
      const first = v128.load(x + at);
      const second = v128.load(x + at, 16);
      sumA = addTwo<T>(a + at, first, second, sumA);
      sumB = addTwo<T>(b + at, first, second, sumB);
      sumC = addTwo<T>(c + at, first, second, sumC);
      sumD = addTwo<T>(d + at, first, second, sumD);
    }
    for (; at < end; at += 16) {
      const left = end - at;
      const value = loadUpTo(x + at, left);
      sumA = mulAdd<T>(value, loadUpTo(a + at, left), sumA);
      sumB = mulAdd<T>(value, loadUpTo(b + at, left), sumB);
      sumC = mulAdd<T>(value, loadUpTo(c + at, left), sumC);
      sumD = mulAdd<T>(value, loadUpTo(d + at, left), sumD);
    }
    addTo<T>(out, row, alpha, sumA);
    if (row + 1 < rows) addTo<T>(out, row + 1, alpha, sumB);
    if (row + 2 < rows) addTo<T>(out, row + 2, alpha, sumC);
    if (row + 3 < rows) addTo<T>(out, row + 3, alpha, sumD);
  }
}

/** out += alpha·Aᵀ·y. It starts from the last rows, which a product with A has just left in the cache. */
export function addTransposeTimesVector<T>(
  out: Ptr<T>,
  alpha: T,
  matrix: Ptr<T>,
  stride: i32,
  rows: i32,
  cols: i32,
  y: Ptr<T>,
): void {
  const step = bytes<T>(stride);
  const end = bytes<T>(cols);
  for (let row = (rows - 1) & -4; row >= 0; row -= 4) {
    const a = matrix + step * row;
    const b = matrix + step * min(row + 1, rows - 1);
    const c = matrix + step * min(row + 2, rows - 1);
    const d = matrix + step * min(row + 3, rows - 1);
    const weightA = weightAt<T>(alpha, y, row, rows);
    const weightB = weightAt<T>(alpha, y, row + 1, rows);
    const weightC = weightAt<T>(alpha, y, row + 2, rows);
    const weightD = weightAt<T>(alpha, y, row + 3, rows);
    let at: usize = 0;
    for (; at < (end & ~31); at += 32) {
      let first = mulAdd<T>(weightA, v128.load(a + at), v128.load(out + at));
      let second = mulAdd<T>(weightA, v128.load(a + at, 16), v128.load(out + at, 16));
      first = mulAdd<T>(weightB, v128.load(b + at), first);
      second = mulAdd<T>(weightB, v128.load(b + at, 16), second);
      first = mulAdd<T>(weightC, v128.load(c + at), first);
      second = mulAdd<T>(weightC, v128.load(c + at, 16), second);
      first = mulAdd<T>(weightD, v128.load(d + at), first);
      second = mulAdd<T>(weightD, v128.load(d + at, 16), second);
      v128.store(out + at, first);
      v128.store(out + at, second, 16);
    }
    for (; at < end; at += 16) {
      const left = end - at;
      let total = mulAdd<T>(weightA, loadUpTo(a + at, left), loadUpTo(out + at, left));
      total = mulAdd<T>(weightB, loadUpTo(b + at, left), total);
      total = mulAdd<T>(weightC, loadUpTo(c + at, left), total);
      storeUpTo(out + at, left, mulAdd<T>(weightD, loadUpTo(d + at, left), total));
    }
  }
}

/** out = A·x */
export function matrixTimesVector<T>(
  out: Ptr<T>,
  matrix: Ptr<T>,
  rows: i32,
  cols: i32,
  x: Ptr<T>,
): void {
  memory.fill(out, 0, bytes<T>(rows));
  addMatrixTimesVector<T>(out, <T>1, matrix, cols, rows, cols, x);
}

/** out = Aᵀ·y */
export function transposeTimesVector<T>(
  out: Ptr<T>,
  matrix: Ptr<T>,
  rows: i32,
  cols: i32,
  y: Ptr<T>,
): void {
  memory.fill(out, 0, bytes<T>(cols));
  addTransposeTimesVector<T>(out, <T>1, matrix, cols, rows, cols, y);
}
