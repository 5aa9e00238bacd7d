import { bytes, get, loadUpTo, mulAdd, set, storeUpTo, sumLanes } from '../../wasm/simd';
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
 * Sums the squares of B = A − u·wᵀ, for a row-major A: colSums[j] = Σᵢ rowWeights[i]·B[i, j]²,
 * and rowSums[i] = Σⱼ colWeights[j]·B[i, j]².
 */
export function centredSquares<T>(
  rowSums: Ptr<T>,
  colSums: Ptr<T>,
  matrix: Ptr<T>,
  cols: i32,
  u: Ptr<T>,
  w: Ptr<T>,
  rowWeights: Ptr<T>,
  colWeights: Ptr<T>,
  rows: Length,
): void {
  const stride = bytes<T>(cols);
  memory.fill(colSums, 0, stride);
  for (let row = 0; row < rows; row++) {
    const entries = matrix + stride * row;
    const level = v128.splat<T>(<T>-get<T>(u, row));
    const weight = v128.splat<T>(get<T>(rowWeights, row));
    let total = i32x4.splat(0);
    for (let at: usize = 0; at < stride; at += 16) {
      const left = stride - at;
      const entry = mulAdd<T>(level, loadUpTo(w + at, left), loadUpTo(entries + at, left));
      const square = v128.mul<T>(entry, entry);
      total = mulAdd<T>(square, loadUpTo(colWeights + at, left), total);
      storeUpTo(colSums + at, left, mulAdd<T>(square, weight, loadUpTo(colSums + at, left)));
    }
    set<T>(rowSums, row, sumLanes<T>(total));
  }
}
