// The eigensystem of a symmetric matrix: reflect it to tridiagonal form, solve that, reflect back.
import type { Matrix } from '../core/types.js';
import type { Floats } from '../wasm/array.js';
import {
  addMatrixTimesVector,
  addTransposeTimesVector,
  clearUpper,
  combine,
  dot,
  symmetricTimesVector,
} from '../wasm/kernels.js';
import { withScope, type Scope } from '../wasm/scope.js';
import { allocateMatrix, blockOf, rowOf, type Block } from './block.js';
import { matrixProduct } from './product.js';
import { makeReflector, reflectRows, REFLECTOR_GROUP } from './reflectors.js';
import { diagonaliseTridiagonal, type Tridiagonal } from './tridiagonal.js';
import { normalise } from './vector.js';

export interface EigenRows {
  /** From the largest down. */
  values: Float64Array;
  /** A unit eigenvector in each row. */
  vectors: Matrix<Floats>;
}

/** Rows that are reduced between two updates of the rest of the matrix. */
const BAND = 16;

const SUBTRACT_TRANSPOSED = { transposeA: true, alpha: -1, beta: 1 };

/**
 * Reduces the rows of A from `end` − 1 down to `first`, and leaves their reflectors in them. Each
 * reflection subtracts v·wᵀ + w·vᵀ from A. These terms wait, as Pᵀ·Q, and are subtracted together.
 */
function reduceBand(
  scope: Scope,
  A: Matrix<Floats>,
  first: number,
  end: number,
  T: Tridiagonal,
): void {
  const { kind } = A.data;
  const [P, Q] = [0, 1].map(() => allocateMatrix(scope, kind, 2 * (end - first), end));
  const overlaps = scope.allocate(kind, P.rows);
  for (let i = end - 1, terms = 0; i >= first; i--, terms += 2) {
    const waiting = (factor: Block, cols: number): Block => blockOf(factor, 0, 0, terms, cols);
    const row = rowOf(A, i);
    matrixProduct(
      blockOf(A, i, 0, 1, i + 1),
      blockOf(P, 0, i, terms, 1),
      waiting(Q, i + 1),
      SUBTRACT_TRANSPOSED,
    );
    T.diagonal[i] = row.view()[i];
    row.subarray(i).fill(0);
    if (i === 0) return;
    const v = row.subarray(0, i);
    T.beside[i] = makeReflector(v, i - 1);

    // w = p − (pᵀ·v/2)·v, where p = (A − Pᵀ·Q)·v
    const w = rowOf(Q, terms).subarray(0, i);
    symmetricTimesVector(w, A.data, A.cols, i, v);
    addMatrixTimesVector(overlaps.fill(0), 1, Q.data, end, terms, i, v);
    addTransposeTimesVector(w, -1, P.data, end, terms, i, overlaps);
    combine(w, 1, w, -dot(w, v) / 2, v);
    rowOf(P, terms).set(v);
    rowOf(P, terms + 1).set(w);
    rowOf(Q, terms + 1).set(v);
  }
  const [left, right] = [P, Q].map((factor) => blockOf(factor, 0, 0, P.rows, first));
  matrixProduct(blockOf(A, 0, 0, first, first), left, right, {
    ...SUBTRACT_TRANSPOSED,
    lowerOnly: true,
  });
}

/**
 * The `count` largest eigenvalues of a symmetric A of any scale, with their vectors. Only the lower
 * triangle of A is read, and all of A is overwritten.
 */
export function decomposeSymmetric(scope: Scope, A: Matrix<Floats>, count = A.rows): EigenRows {
  const size = A.rows;
  clearUpper(A.data, size, size);
  const unit = normalise(A.data);
  const T = { diagonal: new Float64Array(size), beside: new Float64Array(size) };
  for (let end = size; end > 0; end -= BAND) {
    withScope((scratch) => reduceBand(scratch, A, Math.max(0, end - BAND), end, T));
  }

  const vectors = allocateMatrix(scope, A.data.kind, count, size);
  const values = withScope((scratch) => {
    const Z = allocateMatrix(scratch, A.data.kind, size, size);
    diagonaliseTridiagonal(T, Z);
    const order = [...T.diagonal.keys()]
      .sort((a, b) => T.diagonal[b] - T.diagonal[a])
      .slice(0, count);
    order.forEach((from, to) => rowOf(vectors, to).set(rowOf(Z, from)));
    return Float64Array.from(order, (from) => unit * T.diagonal[from]);
  });
  for (let first = 1; first < size; first += REFLECTOR_GROUP) {
    const end = Math.min(size, first + REFLECTOR_GROUP);
    reflectRows(blockOf(vectors, 0, 0, count, end - 1), blockOf(A, first, 0, end - first, end - 1));
  }
  return { values, vectors };
}
