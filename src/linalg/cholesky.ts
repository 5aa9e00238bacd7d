import type { Floats } from '../wasm/array.js';
import { choleskyByRows, clearUpper } from '../wasm/kernels.js';
import { blockOf, strideOf, transposeInto, type Block } from './block.js';
import { matrixProduct } from './product.js';
import {
  SMALL_TRIANGLE,
  solveLower,
  solveLowerMany,
  solveLowerTransposed,
  splitOf,
} from './triangular.js';

/** Factors by halves, so that nearly all the work is in products. The upper triangle is scratch. */
function factorHalves(A: Block, minPivot: number): boolean {
  if (A.rows <= SMALL_TRIANGLE) return choleskyByRows(A.data, strideOf(A), A.rows, minPivot);
  const split = splitOf(A.rows);
  const rest = A.rows - split;
  const first = blockOf(A, 0, 0, split, split);
  const below = blockOf(A, split, 0, rest, split);
  const beside = blockOf(A, 0, split, split, rest);
  const second = blockOf(A, split, split, rest, rest);
  if (!factorHalves(first, minPivot)) return false;
  transposeInto(beside, below);
  solveLowerMany(first, beside);
  transposeInto(below, beside);
  matrixProduct(second, below, beside, { alpha: -1, beta: 1, lowerOnly: true });
  return factorHalves(second, minPivot);
}

/**
 * Overwrites a symmetric A, of which only the lower triangle is read, with the lower triangular L
 * for which L·Lᵀ = A. Returns false, and leaves A arbitrary, if A is not positive definite: that
 * is, if some L[i][i]² would be at most `minPivot`.
 */
export function factorCholesky(A: Block, minPivot = 0): boolean {
  const definite = factorHalves(A, minPivot);
  clearUpper(A.data, strideOf(A), A.rows);
  return definite;
}

/** x = (L·Lᵀ)⁻¹·x */
export function solveFactored(L: Block, x: Floats): void {
  solveLower(L, x);
  solveLowerTransposed(L, x);
}

/** The same for each column of B. */
export function solveFactoredMany(L: Block, B: Block): void {
  solveLowerMany(L, B);
  solveLowerMany(L, B, true);
}
