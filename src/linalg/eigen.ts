// The eigensystem of a symmetric matrix: reflect it to tridiagonal form, solve that, reflect back.
import type { Matrix } from '../core/types.js';
import type { Floats } from '../wasm/array.js';
import { clearUpper, reduceBand } from '../wasm/kernels.js';
import { withScope, type Scope } from '../wasm/scope.js';
import { allocateMatrix, blockOf } from './block.js';
import { matrixProduct } from './product.js';
import { reflectRows, REFLECTOR_GROUP } from './reflectors.js';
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

const SUBTRACT_TRANSPOSED = { transposeA: true, alpha: -1, beta: 1, lowerOnly: true };

/** Leaves the reflectors in the rows of A. */
function tridiagonalise(scope: Scope, A: Matrix<Floats>): Tridiagonal {
  const size = A.rows;
  const [diagonal, beside] = [0, 1].map(() => scope.allocate('f64', size));
  const [p, q] = [0, 1].map(() => scope.allocate(A.data.kind, 2 * BAND * size));
  const overlaps = scope.allocate(A.data.kind, 2 * BAND);
  for (let end = size; end > 0; end -= BAND) {
    const first = Math.max(0, end - BAND);
    reduceBand(A.data, size, first, end, p, q, overlaps, diagonal, beside);
    if (first === 0) break;
    const [P, Q] = [p, q].map((data) => ({ rows: 2 * BAND, cols: first, data, stride: end }));
    matrixProduct(blockOf(A, 0, 0, first, first), P, Q, SUBTRACT_TRANSPOSED);
  }
  return { diagonal, beside };
}

/**
 * The `count` largest eigenvalues of a symmetric A of any scale, with their vectors. Only the lower
 * triangle of A is read, and all of A is overwritten.
 */
export function decomposeSymmetric(scope: Scope, A: Matrix<Floats>, count = A.rows): EigenRows {
  const size = A.rows;
  clearUpper(A.data, size, size);
  const unit = normalise(A.data);
  const vectors = allocateMatrix(scope, A.data.kind, count, size);
  const values = withScope((scratch) => {
    const found = diagonaliseTridiagonal(scratch, tridiagonalise(scratch, A), vectors);
    return new Float64Array(found.map((value) => unit * value));
  });
  for (let first = 1; first < size; first += REFLECTOR_GROUP) {
    const end = Math.min(size, first + REFLECTOR_GROUP);
    reflectRows(blockOf(vectors, 0, 0, count, end - 1), blockOf(A, first, 0, end - first, end - 1));
  }
  return { values, vectors };
}
