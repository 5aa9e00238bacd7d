// The largest value in each row of a matrix.
import { bytes, get, set } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';
import { maxAbs } from './reductions';

/** out[i] = the largest magnitude in row i. */
export function rowPeaks<T>(out: Ptr<f64>, matrix: Ptr<T>, cols: i32, rows: Length): void {
  for (let row = 0; row < rows; row++)
    set<f64>(out, row, <f64>maxAbs<T>(matrix + bytes<T>(row * cols), cols));
}

/** out[i] = the first column that holds the largest value in row i. */
export function findPeakColumns(out: Ptr<i32>, matrix: Ptr<f32>, cols: i32, rows: Length): void {
  for (let row = 0; row < rows; row++, matrix += bytes<f32>(cols)) {
    let best = 0;
    let largest = get<f32>(matrix, 0);
    for (let col = 1; col < cols; col++) {
      if (get<f32>(matrix, col) <= largest) continue;
      largest = get<f32>(matrix, col);
      best = col;
    }
    set<i32>(out, row, best);
  }
}
