// What the three kinds of blind compressed sensing (Gleichman and Eldar, 2011) share. Each row of Y is
// A·Ψ·θ, with a sparse θ of its own and one unknown basis Ψ.
import { ArgumentRangeError } from '../../core/errors.js';
import {
  runMethod,
  runMethodAsync,
  type AsyncRunOptions,
  type RunOptions,
  type Steps,
} from '../../core/iteration.js';
import type { FloatArray, Matrix, Numbers, Precision } from '../../core/types.js';
import { allocateMatrix, copyMatrix, rowOf } from '../../linalg/block.js';
import { inputMatrix, readMatrix } from '../../linalg/boundary.js';
import { matrixProduct } from '../../linalg/product.js';
import { EPSILON } from '../../linalg/vector.js';
import { bindOperator, checkOperator, isMatrix, type OperatorLike } from '../../operators/bind.js';
import { compose } from '../../operators/compose.js';
import { makeRowsUnit } from '../../wasm/kernels.js';
import { stepsWithScope, withScope, type Scope } from '../../wasm/scope.js';
import { checkBatch, ompBatchSteps, type OmpBatchResult } from '../greedy/omp-batch.js';
import type { PursuitSettings } from '../greedy/pursuit.js';
import type { SolverResult } from '../solve.js';

/** x holds a signal in each row, and `codes` its sparse coefficients. */
export interface BlindResult<Data = FloatArray> extends SolverResult<Matrix<Data>> {
  /** Each signal's coefficients, in a row. */
  codes: Matrix<Data>;
}

/** A user's arguments, checked. Y is a copy in the working precision. */
export interface BlindProblem {
  A: OperatorLike;
  Y: Matrix;
  precision: Precision;
}

export interface BlindMethod<Options, Result> {
  options: readonly (keyof Options & string)[];
  start: (scope: Scope, problem: BlindProblem, options: Options) => Steps<Result>;
}

function blindSteps<Options, Result>(
  method: BlindMethod<Options, Result>,
  A: OperatorLike,
  readings: Matrix<Numbers>,
  options: Options,
): Steps<Result> {
  const precision = checkBatch(A, readings);
  const Y = withScope((scope) => readMatrix(inputMatrix(scope, 'Y', precision, readings)));
  return stepsWithScope((scope) =>
    method.start(scope, { A: fixed('A', A, precision), Y, precision }, options),
  );
}

/** The body of a method's public function. */
export function solveBlind<Options, Result>(
  method: BlindMethod<Options, Result>,
  A: OperatorLike,
  Y: Matrix<Numbers>,
  options: Options & RunOptions,
): Result {
  return runMethod(options, method.options, () => blindSteps(method, A, Y, options));
}

/** The body of its asynchronous twin. */
export async function solveBlindAsync<Options, Result>(
  method: BlindMethod<Options, Result>,
  A: OperatorLike,
  Y: Matrix<Numbers>,
  options: Options & AsyncRunOptions,
): Promise<Result> {
  return runMethodAsync(options, method.options, () => blindSteps(method, A, Y, options));
}

/** A matrix is checked under its own name and copied, since it is read again in later steps. */
function fixed(name: string, operator: OperatorLike, precision: Precision): OperatorLike {
  if (!isMatrix(operator)) return operator;
  return withScope((scope) => readMatrix(inputMatrix(scope, name, precision, operator)));
}

/** Checks the argument `name`, a map from coefficients to signals. */
export function checkBasis(
  name: string,
  basis: OperatorLike,
  { A, precision }: BlindProblem,
): OperatorLike {
  const { rows } = checkOperator(name, basis);
  if (rows !== A.cols) {
    const hint = 'It turns coefficients into a signal, so each of its columns is one vector.';
    throw new ArgumentRangeError(`${name}.rows`, `A.cols (${A.cols})`, String(rows), hint);
  }
  return fixed(name, basis, precision);
}

export function signalNorms({ rows, cols, data }: Matrix, precision: Precision): Float64Array {
  return withScope((scope) => {
    const lengths = scope.allocate('f64', rows);
    makeRowsUnit(lengths, scope.copy(precision, data), cols);
    return lengths.read();
  });
}

/**
 * Batch OMP on A·basis. With no rule for stopping, it takes atoms until the fit is exact or they are
 * half as many as the readings, past which no code is unique; only an exact fit has then converged.
 */
export function* codeIn(
  basis: OperatorLike,
  { A, Y, precision }: BlindProblem,
  { sparsity, sigma }: PursuitSettings,
): Steps<OmpBatchResult> {
  const unique = sigma === undefined ? Math.min(Math.ceil(A.rows / 2), basis.cols) : undefined;
  const coded = yield* stepsWithScope((scope) =>
    ompBatchSteps(scope, compose([A, basis]), Y, { sparsity: sparsity ?? unique, sigma }),
  );
  if (sparsity !== undefined || sigma !== undefined) return coded;
  const isExact = signalNorms(Y, precision).every(
    (length, row) => coded.residualNorms[row] <= Math.sqrt(EPSILON[precision]) * length,
  );
  return { ...coded, converged: coded.converged && isExact };
}

/** The signals that have these codes in `basis`. */
export function synthesise(
  basis: OperatorLike,
  { precision }: BlindProblem,
  { x: codes, iterations, converged, residualNorm }: OmpBatchResult,
): BlindResult {
  const x = withScope((scope) => {
    const { apply, entries, rows, cols } = bindOperator(scope, precision, basis);
    const all = copyMatrix(scope, precision, codes);
    const signals = allocateMatrix(scope, precision, codes.rows, rows);
    if (entries) matrixProduct(signals, all, { rows, cols, data: entries }, { transposeB: true });
    else for (let row = 0; row < codes.rows; row++) apply(rowOf(signals, row), rowOf(all, row));
    return readMatrix(signals);
  });
  return { x, codes, iterations, converged, residualNorm };
}
