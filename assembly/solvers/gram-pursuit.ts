import { combine } from '../linalg/elementwise';
import { transposeTimesVector } from '../linalg/matrix-vector';
import { dot } from '../linalg/reductions';
import { bytes, get, set } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';
import { indexOfLargest } from './selection';

/**
 * Orthogonal matching pursuit of one signal y, from the Gram matrix G = AᵀA.
 *
 * With A_S = Q·R, row i of `basis` is qᵢᵀ·A, so R[i][j] = basis[i][support[j]]. A new atom's row
 * is its row of G less a combination of the earlier rows, and it updates the correlations without
 * touching A.
 *
 * `correlations` holds Aᵀy, and is overwritten with x. `atoms` is Aᵀ, and `scales` holds the
 * reciprocal norms of its rows. `scratch` has room for limit·(cols + 3) + rows values.
 * Writes |y − A·x|, the number of atoms, and 1 if rounding forced an early end, to `report`.
 */
export function gramPursuit<T>(
  correlations: Ptr<T>,
  y: Ptr<T>,
  rows: i32,
  atoms: Ptr<T>,
  gram: Ptr<T>,
  scales: Ptr<T>,
  limit: i32,
  sigma: f64,
  scratch: Ptr<T>,
  support: Ptr<i32>,
  report: Ptr<f64>,
  cols: Length,
): void {
  const epsilon: f64 = sizeof<T>() == 4 ? f32.EPSILON : f64.EPSILON;
  const stride = bytes<T>(cols);
  const basis = scratch;
  const overlaps = basis + stride * limit;
  const projections = overlaps + bytes<T>(limit);
  const values = projections + bytes<T>(limit);
  const residual = values + bytes<T>(limit);

  const energy = dot<T>(y, y, rows);
  let left = energy;
  let size = 0;
  let stuck = false;
  for (;;) {
    const best = size < limit ? indexOfLargest<T>(correlations, scales, cols) : -1;
    const row = basis + stride * size;
    let pivot: f64 = 0;
    let more = best >= 0;
    if (more) {
      const scale = <f64>get<T>(scales, best);
      const score = abs(<f64>get<T>(correlations, best)) * scale;
      for (let i = 0; i < size; i++) set<T>(overlaps, i, get<T>(basis + stride * i, best));
      pivot = <f64>get<T>(gram + stride * best, best) - dot<T>(overlaps, overlaps, size);
      const useful = score > 8 * epsilon * sqrt(energy);
      stuck = useful && pivot * scale * scale <= 8 * epsilon;
      more = useful && !stuck;
    }

    // `left` has lost half its digits, so it only says when the residual is worth computing.
    if (!more || left <= sigma * sigma + 64 * epsilon * energy) {
      memory.copy(residual, y, bytes<T>(rows));
      for (let i = size - 1; i >= 0; i--) {
        const factors = basis + stride * i;
        const atom = get<i32>(support, i);
        let value = get<T>(projections, i);
        for (let j = i + 1; j < size; j++) {
          value = <T>(value - get<T>(factors, get<i32>(support, j)) * get<T>(values, j));
        }
        value = <T>(value / get<T>(factors, atom));
        set<T>(values, i, value);
        combine<T>(residual, <T>1, residual, <T>-value, atoms + bytes<T>(atom * rows), rows);
      }
      left = dot<T>(residual, residual, rows);
      if (!more || left <= max(sigma * sigma, 64 * epsilon * epsilon * energy)) break;
    }

    const inverse = 1 / sqrt(pivot);
    const projection = <f64>get<T>(correlations, best) * inverse;
    transposeTimesVector<T>(row, basis, size, cols, overlaps);
    combine<T>(row, <T>inverse, gram + stride * best, <T>-inverse, row, cols);
    combine<T>(correlations, <T>1, correlations, <T>-projection, row, cols);
    set<T>(projections, size, <T>projection);
    set<i32>(support, size++, best);
    for (let i = 0; i < size; i++) set<T>(correlations, get<i32>(support, i), <T>0);
    left -= projection * projection;
  }

  memory.fill(correlations, 0, stride);
  for (let i = 0; i < size; i++) set<T>(correlations, get<i32>(support, i), get<T>(values, i));
  set<f64>(report, 0, sqrt(left));
  set<f64>(report, 1, <f64>size);
  set<f64>(report, 2, stuck ? 1 : 0);
}
