import { checkMatrix, checkNumbers } from '../../core/check-arrays.js';
import { checkOptions } from '../../core/check.js';
import { ArgumentRangeError } from '../../core/errors.js';
import {
  precisionOf,
  typeName,
  type FloatArray,
  type FloatsFor,
  type Matrix,
  type Numbers,
} from '../../core/types.js';
import type { Floats } from '../../wasm/array.js';
import { combine, findImproperRow, maxAbs } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { blockOf, diagonalOf, transposeOf } from '../block.js';
import { inputMatrix, readMatrix, readResult, type OutOption } from '../boundary.js';
import { factorCholesky, solveFactored, solveFactoredMany } from '../cholesky.js';
import { decomposeSymmetric } from '../eigen.js';
import { EPSILON } from '../vector.js';

/** A = vectors·diag(values)·vectorsᵀ */
export interface EigenResult<Data = FloatArray> {
  /** From the largest down. */
  values: Data;
  /** A unit eigenvector in each column. */
  vectors: Matrix<Data>;
}

/** The share of the largest value by which two mirrored values may differ: Float32's rounding. */
const ASYMMETRY = 1e-4;

/** Rows that are compared with their mirror image at a time, within the cache. */
const BAND = 64;

function checkSquare(name: string, matrix: Matrix<Numbers>): number {
  const { rows, cols } = checkMatrix(name, matrix);
  if (rows !== cols) throw new ArgumentRangeError(name, 'a square matrix', `${rows} x ${cols}`);
  return rows;
}

/** A copy of the argument A, which must be symmetric. */
function inputSymmetric(scope: Scope, matrix: Matrix<Numbers>): Matrix<Floats> {
  const size = checkSquare('A', matrix);
  const A = inputMatrix(scope, 'A', precisionOf(matrix.data), matrix);
  const allowed = ASYMMETRY * maxAbs(A.data);
  for (let first = 0; first < size; first += BAND) {
    withScope((scratch) => {
      const { data } = transposeOf(
        scratch,
        blockOf(A, 0, first, size, Math.min(BAND, size - first)),
      );
      combine(data, 1, data, -1, A.data.subarray(first * size));
      if (maxAbs(data) <= allowed) return;
      const index = first * size + data.view().findIndex((gap) => Math.abs(gap) > allowed);
      const [row, col] = [Math.floor(index / size), index % size];
      const received = `${matrix.data[index]} at (${row}, ${col}) and ${matrix.data[col * size + row]} at (${col}, ${row})`;
      throw new ArgumentRangeError('A', 'a symmetric matrix', received);
    });
  }
  return A;
}

/** The lower triangular L with L·Lᵀ = A, for a symmetric positive definite A. */
export function cholesky<Input extends Numbers>(
  A: Matrix<Input>,
  options: OutOption = {},
): Matrix<FloatsFor<Input>> {
  const { out } = checkOptions(options, ['out']);
  return withScope((scope) => {
    const L = inputSymmetric(scope, A);
    const diagonal = diagonalOf(L);
    // A pivot that is lost in the rounding of its own diagonal value could as well be zero.
    const lost = (root: number, i: number): boolean =>
      root <= Math.sqrt(4 * EPSILON[L.data.kind]) * Math.sqrt(diagonal[i]);
    if (!factorCholesky(L) || diagonalOf(L).some(lost)) {
      throw new ArgumentRangeError(
        'A',
        'a positive definite matrix',
        'one that is singular or indefinite in this precision',
      );
    }
    return readMatrix(L, out);
  });
}

function checkFactor({ rows, data }: Matrix<Floats>): void {
  const row = findImproperRow(data, rows);
  if (row < 0) return;
  throw new ArgumentRangeError(
    'L',
    'a lower triangular matrix with a positive diagonal',
    `another kind of row at ${row}`,
    'Pass the result of cholesky(A).',
  );
}

/**
 * Solves A·x = b, given L = cholesky(A), in the precision of b. A Matrix b holds one right-hand
 * side in each column, and gives a Matrix.
 */
export function choleskySolve<Input extends Numbers>(
  L: Matrix<Numbers>,
  b: Input,
  options?: OutOption,
): FloatsFor<Input>;
export function choleskySolve<Input extends Numbers>(
  L: Matrix<Numbers>,
  b: Matrix<Input>,
  options?: OutOption,
): Matrix<FloatsFor<Input>>;
export function choleskySolve(
  L: Matrix<Numbers>,
  b: Numbers | Matrix<Numbers>,
  options: OutOption = {},
): FloatArray | Matrix {
  const { out } = checkOptions(options, ['out']);
  const size = checkSquare('L', L);
  const many = typeName(b) === 'Object' ? checkMatrix('b', b as Matrix<Numbers>) : undefined;
  if (many && many.rows !== size)
    throw new ArgumentRangeError('b', `${size} rows`, String(many.rows));
  const values = many?.data ?? checkNumbers('b', b, size);
  const precision = precisionOf(values);
  return withScope((scope) => {
    const factor = inputMatrix(scope, 'L', precision, L);
    checkFactor(factor);
    if (!many) {
      const x = scope.input('b', precision, values);
      solveFactored(factor, x);
      return readResult(x, out);
    }
    const X = inputMatrix(scope, 'b', precision, many);
    solveFactoredMany(factor, X);
    return readMatrix(X, out);
  });
}

/** The eigenvalues and eigenvectors of a symmetric matrix. */
export function symmetricEigen<Input extends Numbers>(
  A: Matrix<Input>,
): EigenResult<FloatsFor<Input>> {
  return withScope((scope) => {
    const { values, vectors } = decomposeSymmetric(scope, inputSymmetric(scope, A));
    return {
      values: readResult(scope.copy(vectors.data.kind, values)),
      vectors: readMatrix(transposeOf(scope, vectors)),
    };
  });
}
