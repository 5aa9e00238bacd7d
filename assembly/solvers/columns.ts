import { bytes, get, loadUpTo, mulAdd, set, storeUpTo } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** out = one column of a row-major matrix, widened. */
export function readColumn<T>(
  out: Ptr<f64>,
  matrix: Ptr<T>,
  cols: i32,
  col: i32,
  rows: Length,
): void {
  for (let row = 0; row < rows; row++) set<f64>(out, row, <f64>get<T>(matrix, row * cols + col));
}

/** out[j] += Σ matrix[i][j]², over `rows` rows. */
export function addColumnSquares<T>(out: Ptr<T>, matrix: Ptr<T>, rows: i32, cols: Length): void {
  const stride = bytes<T>(cols);
  for (let row = 0; row < rows; row++, matrix += stride) {
    for (let at: usize = 0; at < stride; at += 16) {
      const left = stride - at;
      const value = loadUpTo(matrix + at, left);
      storeUpTo(out + at, left, mulAdd<T>(value, value, loadUpTo(out + at, left)));
    }
  }
}

/**
 * Turns the Cholesky factor L of a Gram matrix into that of the matrix without row and column
 * `removed`. Later rows move up, and Givens rotations clear what then lies above the diagonal.
 * `rotations` is scratch for 2·size values.
 */
export function removeFromFactor(
  factor: Ptr<f64>,
  stride: i32,
  size: i32,
  removed: i32,
  rotations: Ptr<f64>,
): void {
  for (let row = removed; row < size - 1; row++) {
    const to = factor + bytes<f64>(row * stride);
    const from = to + bytes<f64>(stride);
    memory.copy(to, from, bytes<f64>(removed));
    let carried = get<f64>(from, removed);
    for (let col = removed; col < row; col++) {
      const cos = get<f64>(rotations, 2 * col);
      const sin = get<f64>(rotations, 2 * col + 1);
      const next = get<f64>(from, col + 1);
      set<f64>(to, col, cos * carried + sin * next);
      carried = cos * next - sin * carried;
    }
    const last = get<f64>(from, row + 1);
    const diagonal = sqrt(carried * carried + last * last);
    set<f64>(rotations, 2 * row, carried / diagonal);
    set<f64>(rotations, 2 * row + 1, last / diagonal);
    set<f64>(to, row, diagonal);
  }
}
