import { maxAbs } from '../linalg/reductions';
import { bytes, set } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** out[i] = the largest magnitude in row i of a matrix. */
export function rowPeaks<T>(out: Ptr<f64>, matrix: Ptr<T>, cols: i32, rows: Length): void {
  for (let row = 0; row < rows; row++)
    set<f64>(out, row, <f64>maxAbs<T>(matrix + bytes<T>(row * cols), cols));
}
