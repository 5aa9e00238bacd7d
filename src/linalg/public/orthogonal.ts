import { checkMatrix } from '../../core/check-arrays.js';
import { checkInteger, checkNumber, checkOptions } from '../../core/check.js';
import { checkSeed } from '../../linalg/random.js';
import {
  precisionOf,
  type FloatArray,
  type FloatsFor,
  type Matrix,
  type Numbers,
} from '../../core/types.js';
import type { Floats } from '../../wasm/array.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { someRows, transposeOf } from '../block.js';
import { inputMatrix, readMatrix, readResult, type OutOption } from '../boundary.js';
import { orthonormaliseRows } from '../qr.js';
import { polarFactorInto } from '../svd.js';
import { leadingSingular, type TruncationOptions } from '../truncated-svd.js';

/** A = q·r */
export interface QrResult<Data = FloatArray> {
  /** min(rows, cols) orthonormal columns. */
  q: Matrix<Data>;
  /** Upper triangular, with no negative value on its diagonal. */
  r: Matrix<Data>;
}

/** A = u·diag(s)·vt */
export interface SvdResult<Data = FloatArray> {
  /** Orthonormal columns. */
  u: Matrix<Data>;
  /** From the largest down. */
  s: Data;
  /** Orthonormal rows. */
  vt: Matrix<Data>;
}

/** The options of {@link svd}. */
export interface SvdOptions extends TruncationOptions {
  /** How many of the leading singular values to find. Default: min(rows, cols). */
  rank?: number;
}

function input(scope: Scope, A: Matrix<Numbers>): Matrix<Floats> {
  return inputMatrix(scope, 'A', precisionOf(checkMatrix('A', A).data), A);
}

/** The thin QR factorisation of a matrix of any shape and rank. */
export function qr<Input extends Numbers>(A: Matrix<Input>): QrResult<FloatsFor<Input>> {
  return withScope((scope) => {
    const columns = transposeOf(scope, input(scope, A));
    const L = orthonormaliseRows(scope, columns);
    return {
      q: readMatrix(transposeOf(scope, someRows(columns, L.cols))),
      r: readMatrix(transposeOf(scope, L)),
    };
  });
}

/** The thin singular value decomposition, or its leading `rank` terms. */
export function svd<Input extends Numbers>(
  A: Matrix<Input>,
  options: SvdOptions = {},
): SvdResult<FloatsFor<Input>> {
  const { rows, cols } = checkMatrix('A', A);
  const most = Math.min(rows, cols);
  const { rank = most, tolerance, seed } = checkOptions(options, ['rank', 'tolerance', 'seed']);
  checkInteger('rank', rank, { min: 1, max: most });
  if (tolerance !== undefined) checkNumber('tolerance', tolerance, { min: 0, below: 1 });
  checkSeed(seed);
  return withScope((scope) => {
    const { values, left, right } = leadingSingular(scope, input(scope, A), rank, options);
    return {
      u: readMatrix(transposeOf(scope, left)),
      s: readResult(scope.copy(left.data.kind, values)),
      vt: readMatrix(right),
    };
  });
}

/** U·Vᵀ from the SVD of A: the nearest matrix with orthonormal columns, or rows if A is wide. */
export function polarFactor<Input extends Numbers>(
  A: Matrix<Input>,
  options: OutOption = {},
): Matrix<FloatsFor<Input>> {
  const { out } = checkOptions(options, ['out']);
  return withScope((scope) => {
    const matrix = input(scope, A);
    polarFactorInto(matrix, matrix);
    return readMatrix(matrix, out);
  });
}
