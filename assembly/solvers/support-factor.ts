import { dot } from '../linalg/reductions';
import { substituteForward } from '../linalg/triangular';
import { bytes, get, set } from '../wasm/simd';
import { Ptr } from '../wasm/types';

/**
 * Adds row `size` to the Cholesky factor L of a Gram matrix, for a column with these `overlaps` and
 * this `energy`. Returns the new diagonal value's square, which is raised to `floor` if it is less.
 */
export function extendFactor(
  factor: Ptr<f64>,
  stride: i32,
  size: i32,
  overlaps: Ptr<f64>,
  energy: f64,
  floor: f64,
): f64 {
  const row = factor + bytes<f64>(size * stride);
  memory.copy(row, overlaps, bytes<f64>(size));
  substituteForward<f64>(row, factor, stride, size);
  const pivot = max(floor, energy - dot<f64>(row, row, size));
  set<f64>(row, size, sqrt(pivot));
  return pivot;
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
