// Products of a row-major matrix with one vector. Four rows share each pass over the vector; past
// the last row, that row is repeated.
import { bytes, get, loadUpTo, mulAdd, set, storeUpTo, sumLanes } from '../wasm/simd';
import { Ptr } from '../wasm/types';


@inline
function addTo<T>(out: Ptr<T>, index: i32, alpha: T, sums: v128): void {
  set<T>(out, index, <T>(get<T>(out, index) + alpha * sumLanes<T>(sums)));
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
    for (let at: usize = 0; at < end; at += 16) {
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

/** out += alpha·Aᵀ·y */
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
  for (let row = 0; row < rows; row += 4) {
    const a = matrix + step * row;
    const b = matrix + step * min(row + 1, rows - 1);
    const c = matrix + step * min(row + 2, rows - 1);
    const d = matrix + step * min(row + 3, rows - 1);
    const weightA = v128.splat<T>(<T>(alpha * get<T>(y, row)));
    const weightB = v128.splat<T>(row + 1 < rows ? <T>(alpha * get<T>(y, row + 1)) : <T>0);
    const weightC = v128.splat<T>(row + 2 < rows ? <T>(alpha * get<T>(y, row + 2)) : <T>0);
    const weightD = v128.splat<T>(row + 3 < rows ? <T>(alpha * get<T>(y, row + 3)) : <T>0);
    for (let at: usize = 0; at < end; at += 16) {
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
