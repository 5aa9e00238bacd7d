// Solves with a lower triangular L, in place. Nothing above L's diagonal is read.
import type { Floats } from '../wasm/array.js';
import { substituteBackward, substituteForward, substituteRows } from '../wasm/kernels.js';
import { blockOf, strideOf, type Block } from './block.js';
import { matrixProduct } from './product.js';

/** The largest triangle that is handled without products. */
export const SMALL_TRIANGLE = 16;

/** Where to halve a larger triangle, so that products get whole panels. */
export function splitOf(size: number): number {
  return SMALL_TRIANGLE * Math.ceil(size / (2 * SMALL_TRIANGLE));
}

/** x = L⁻¹·x */
export function solveLower(L: Block, x: Floats): void {
  substituteForward(x, L.data, strideOf(L), L.rows);
}

/** x = L⁻ᵀ·x */
export function solveLowerTransposed(L: Block, x: Floats): void {
  substituteBackward(x, L.data, strideOf(L), L.rows);
}

/** B = L⁻¹·B, or L⁻ᵀ·B if `transposed`: each column of B is one right-hand side. */
export function solveLowerMany(L: Block, B: Block, transposed = false): void {
  if (L.rows <= SMALL_TRIANGLE) {
    substituteRows(B.data, strideOf(B), B.cols, L.data, strideOf(L), L.rows, transposed);
    return;
  }
  const split = splitOf(L.rows);
  const rest = L.rows - split;
  const top = { L: blockOf(L, 0, 0, split, split), B: blockOf(B, 0, 0, split, B.cols) };
  const bottom = { L: blockOf(L, split, split, rest, rest), B: blockOf(B, split, 0, rest, B.cols) };
  const [first, second] = transposed ? [bottom, top] : [top, bottom];
  solveLowerMany(first.L, first.B, transposed);
  matrixProduct(second.B, blockOf(L, split, 0, rest, split), first.B, {
    transposeA: transposed,
    alpha: -1,
    beta: 1,
  });
  solveLowerMany(second.L, second.B, transposed);
}
