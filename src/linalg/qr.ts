// Householder QR. It works on the transpose, X = L·Q, in which each vector is a row.
import type { Matrix } from '../core/types.js';
import type { Floats } from '../wasm/array.js';
import { reduceRows } from '../wasm/kernels.js';
import { withScope, type Scope } from '../wasm/scope.js';
import {
  allocateMatrix,
  blockOf,
  copyMatrix,
  fillDiagonal,
  someRows,
  type Block,
} from './block.js';
import { hasShortRows, reflectRows, REFLECTOR_GROUP } from './reflectors.js';

/** The rows of X from `first` up to `end`, from the column `col` on. */
function rowsFrom(X: Block, first: number, end: number, col: number): Block {
  return blockOf(X, first, col, end - first, X.cols - col);
}

/** Short rows that are reduced in one call. */
const BAND = 8;

/** Turns the rows of X into reflectors, and fills L. `signs` makes L's diagonal non-negative. */
function reduce(X: Block, L: Block, signs: Floats): void {
  const band = hasShortRows(X) ? BAND : 1;
  function reduceRange(first: number, end: number): void {
    if (first >= L.cols || end - first <= band) {
      reduceRows(X.data, X.cols, first, end, L.data, L.cols, signs);
      return;
    }
    const half = 2 ** Math.floor(Math.log2(Math.max(1, Math.min(end, L.cols) - first - 1)));
    const middle = first + Math.min(half, REFLECTOR_GROUP);
    reduceRange(first, middle);
    reflectRows(rowsFrom(X, middle, end, first), rowsFrom(X, first, middle, first));
    reduceRange(middle, end);
  }
  reduceRange(0, X.rows);
}

/**
 * Factors X = L·Q, which is the QR factorisation of Xᵀ, whatever the rank of X. The min(rows, cols)
 * orthonormal rows of Q overwrite the first rows of X. Returns the lower triangular L, whose
 * diagonal is not negative.
 */
export function orthonormaliseRows(scope: Scope, X: Matrix<Floats>): Matrix<Floats> {
  const { kind } = X.data;
  const count = Math.min(X.rows, X.cols);
  const L = allocateMatrix(scope, kind, X.rows, count);
  L.data.fill(0);
  withScope((scratch) => {
    const V = copyMatrix(scratch, kind, X);
    const signs = scratch.allocate(kind, count);
    reduce(V, L, signs);
    const Q = someRows(X, count);
    const diagonal = signs.read();
    Q.data.fill(0);
    fillDiagonal(Q, (i) => diagonal[i]);
    for (let end = count; end > 0; end -= REFLECTOR_GROUP) {
      const first = Math.max(0, end - REFLECTOR_GROUP);
      reflectRows(rowsFrom(Q, first, count, first), rowsFrom(V, first, end, first), true);
    }
  });
  return L;
}
