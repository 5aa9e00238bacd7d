import { checkMatrix } from '../../core/check-arrays.js';
import { ArgumentRangeError } from '../../core/errors.js';
import {
  runMethod,
  runMethodAsync,
  type AsyncRunOptions,
  type RunOptions,
  type Steps,
} from '../../core/iteration.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import type { FloatArray, Matrix, Numbers, Precision } from '../../core/types.js';
import type { OperatorLike } from '../../operators/bind.js';
import { stepsWithScope, type Scope } from '../../wasm/scope.js';
import { precisionFor } from '../problem.js';
import type { SolutionFor, SolverResult } from '../solve.js';
import { codingSteps, type Sink } from './batch-coding.js';
import type { PursuitSettings } from './pursuit.js';

/** The codes of many signals, one in each row of `x`. */
export interface OmpBatchResult<Data = FloatArray> extends SolverResult<Matrix<Data>> {
  /** Each signal's ‖y − A·x‖. `residualNorm` is the norm of these. */
  residualNorms: Float64Array;
}

/** Checks A and the readings of many signals, and returns the precision in which to compute. */
export function checkBatch(A: OperatorLike, Y: Matrix<Numbers>): Precision {
  const precision = precisionFor(A, checkMatrix('Y', Y).data);
  if (Y.cols !== A.rows) {
    const hint = 'Y holds a signal in each row, with a value for each row of A.';
    throw new ArgumentRangeError('Y.cols', String(A.rows), String(Y.cols), hint);
  }
  checkLimit('Y.rows x A.cols', Y.rows * A.cols, LIMITS.values, 'values');
  return precision;
}

/** x with nothing in it yet. */
export function blankCodes(A: OperatorLike, Y: Matrix<Numbers>): Matrix {
  const Values = checkBatch(A, Y) === 'f32' ? Float32Array : Float64Array;
  return { rows: Y.rows, cols: A.cols, data: new Values(Y.rows * A.cols) };
}

export function sinkInto(data: FloatArray): Sink {
  return (places, values) => {
    for (let i = 0; i < places.length; i++) data[places[i]] = values[i];
  };
}

export function* ompBatchSteps(
  scope: Scope,
  A: OperatorLike,
  Y: Matrix<Numbers>,
  options: PursuitSettings,
): Steps<OmpBatchResult> {
  const x = blankCodes(A, Y);
  return { x, ...(yield* codingSteps(scope, A, Y, options, sinkInto(x.data))) };
}

/**
 * {@link omp} for many signals and one A. Y and x hold a signal in each row. `iterations` is the
 * most atoms that any signal took, and `converged` is true if it is for all of them.
 */
export function ompBatch<A extends OperatorLike, Data extends Numbers>(
  A: A,
  Y: Matrix<Data>,
  options: PursuitSettings & RunOptions = {},
): OmpBatchResult<SolutionFor<A, Data>> {
  const result = runMethod(options, ['sparsity', 'sigma'], () =>
    stepsWithScope((scope) => ompBatchSteps(scope, A, Y, options)),
  );
  return result as OmpBatchResult<SolutionFor<A, Data>>;
}

/** {@link ompBatch} in slices, which leaves the thread responsive and takes a `signal`. */
export async function ompBatchAsync<A extends OperatorLike, Data extends Numbers>(
  A: A,
  Y: Matrix<Data>,
  options: PursuitSettings & AsyncRunOptions = {},
): Promise<OmpBatchResult<SolutionFor<A, Data>>> {
  const result = await runMethodAsync(options, ['sparsity', 'sigma'], () =>
    stepsWithScope((scope) => ompBatchSteps(scope, A, Y, options)),
  );
  return result as OmpBatchResult<SolutionFor<A, Data>>;
}
