// Householder reflections H = I − v·vᵀ, where |v|² is 2, or 0 for none. Each v is a row of a matrix.
import type { Floats } from '../wasm/array.js';
import { affine } from '../wasm/kernels.js';
import { withScope } from '../wasm/scope.js';
import { allocateMatrix, fillDiagonal, type Block } from './block.js';
import { matrixProduct } from './product.js';
import { solveLowerMany } from './triangular.js';
import { makeUnit } from './vector.js';

/** How many reflections are applied together. */
export const REFLECTOR_GROUP = 32;

/** Overwrites x with the v whose reflection sends x to the axis `pivot`. Returns where it lands. */
export function makeReflector(x: Floats, pivot: number): number {
  const length = makeUnit(x);
  if (length === 0) return 0;
  const values = x.view();
  const sign = values[pivot] < 0 ? -1 : 1;
  values[pivot] += sign;
  affine(x, 1 / Math.sqrt(sign * values[pivot]), x, 0);
  return -sign * length;
}

/**
 * Reflects each row of X by the rows of V, from first to last or `reversed`. Together they are
 * I − Vᵀ·L⁻¹·V, where L is the lower triangle of V·Vᵀ with ones on its diagonal.
 */
export function reflectRows(X: Block, V: Block, reversed = false): void {
  withScope((scope) => {
    const weights = allocateMatrix(scope, X.data.kind, V.rows, X.rows);
    matrixProduct(weights, V, X, { transposeB: true });
    if (V.rows > 1) {
      const L = allocateMatrix(scope, X.data.kind, V.rows, V.rows);
      matrixProduct(L, V, V, { transposeB: true, lowerOnly: true });
      fillDiagonal(L, () => 1);
      solveLowerMany(L, weights, reversed);
    }
    matrixProduct(X, weights, V, { transposeA: true, alpha: -1, beta: 1 });
  });
}
