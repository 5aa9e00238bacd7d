// Products of a row-major matrix with one vector. Four rows share each pass over the vector; past
// the last row, that row is repeated.
import { bytes, get, loadUpTo, mulAdd, set, storeUpTo, sumLanes } from '../wasm/simd';
import { Ptr } from '../wasm/types';

/** out = A·x */
export function matrixTimesVector<T>(
  out: Ptr<T>,
  matrix: Ptr<T>,
  rows: i32,
  cols: i32,
  x: Ptr<T>,
): void {
  const stride = bytes<T>(cols);
  for (let row = 0; row < rows; row += 4) {
    const row1 = min(row + 1, rows - 1);
    const row2 = min(row + 2, rows - 1);
    const row3 = min(row + 3, rows - 1);
    const a = matrix + stride * row;
    const b = matrix + stride * row1;
    const c = matrix + stride * row2;
    const d = matrix + stride * row3;
    let sumA = i32x4.splat(0);
    let sumB = sumA;
    let sumC = sumA;
    let sumD = sumA;
    for (let at: usize = 0; at < stride; at += 16) {
      const left = stride - at;
      const value = loadUpTo(x + at, left);
      sumA = mulAdd<T>(value, loadUpTo(a + at, left), sumA);
      sumB = mulAdd<T>(value, loadUpTo(b + at, left), sumB);
      sumC = mulAdd<T>(value, loadUpTo(c + at, left), sumC);
      sumD = mulAdd<T>(value, loadUpTo(d + at, left), sumD);
    }
    set<T>(out, row, sumLanes<T>(sumA));
    set<T>(out, row1, sumLanes<T>(sumB));
    set<T>(out, row2, sumLanes<T>(sumC));
    set<T>(out, row3, sumLanes<T>(sumD));
  }
}

/** out = Aᵀ·y */
export function transposeTimesVector<T>(
  out: Ptr<T>,
  matrix: Ptr<T>,
  rows: i32,
  cols: i32,
  y: Ptr<T>,
): void {
  const stride = bytes<T>(cols);
  memory.fill(out, 0, stride);
  for (let row = 0; row < rows; row += 4) {
    const a = matrix + stride * row;
    const b = matrix + stride * min(row + 1, rows - 1);
    const c = matrix + stride * min(row + 2, rows - 1);
    const d = matrix + stride * min(row + 3, rows - 1);
    const weightA = v128.splat<T>(get<T>(y, row));
    const weightB = v128.splat<T>(row + 1 < rows ? get<T>(y, row + 1) : <T>0);
    const weightC = v128.splat<T>(row + 2 < rows ? get<T>(y, row + 2) : <T>0);
    const weightD = v128.splat<T>(row + 3 < rows ? get<T>(y, row + 3) : <T>0);
    for (let at: usize = 0; at < stride; at += 16) {
      const left = stride - at;
      let total = mulAdd<T>(weightA, loadUpTo(a + at, left), loadUpTo(out + at, left));
      total = mulAdd<T>(weightB, loadUpTo(b + at, left), total);
      total = mulAdd<T>(weightC, loadUpTo(c + at, left), total);
      storeUpTo(out + at, left, mulAdd<T>(weightD, loadUpTo(d + at, left), total));
    }
  }
}
