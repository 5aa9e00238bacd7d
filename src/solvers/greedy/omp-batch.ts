import { checkMatrix } from '../../core/check-arrays.js';
import { checkOptions } from '../../core/check.js';
import { ArgumentRangeError } from '../../core/errors.js';
import {
  ASYNC_RUN_OPTIONS,
  RUN_OPTIONS,
  runSteps,
  runStepsAsync,
  type AsyncRunOptions,
  type RunOptions,
  type Steps,
} from '../../core/iteration.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import type { FloatArray, Matrix, Numbers, Precision } from '../../core/types.js';
import { allocateMatrix, transposeInto } from '../../linalg/block.js';
import { gramOfRows, matrixProduct } from '../../linalg/product.js';
import { norm, normalise } from '../../linalg/vector.js';
import type { OperatorLike } from '../../operators/bind.js';
import type { BoundOperator } from '../../operators/operator.js';
import type { Floats } from '../../wasm/array.js';
import { gramPursuit } from '../../wasm/kernels.js';
import { stepsWithScope, type Scope } from '../../wasm/scope.js';
import { bindScaled, epsilonOf, precisionFor, residualOf, restoreUnit } from '../problem.js';
import type { Outcome, SolutionFor, SolverResult } from '../solve.js';
import { checkPursuit } from './omp.js';
import { atomLimit, AtomSearch, metGoal, ompSteps, type PursuitSettings } from './pursuit.js';

export interface OmpBatchResult<Data = FloatArray> extends SolverResult<Matrix<Data>> {
  /** Each signal's ‖y − A·x‖. `residualNorm` is the norm of these. */
  residualNorms: Float64Array;
}

/** Codes the rows of Y, whose values are near 1, into the rows of X, `chunk` rows at a time. */
interface Coder {
  chunk: number;
  prepare?: (X: Matrix<Floats>, Y: Matrix<Floats>) => void;
  code: (x: Floats, y: Floats, settings: PursuitSettings) => Outcome & { residualNorm: number };
}

/** The most values in a Gram matrix, or in a stored copy of an operator. */
const MOST_GRAM_VALUES = 2 ** 25;

/** Rows of X that are held at once stay in the cache. */
const CHUNK_VALUES = 2 ** 16;

/** Batch OMP proper (Rubinstein, Zibulevsky and Elad, 2008): AᵀA is made once for all signals. */
function gramCoder(scope: Scope, A: BoundOperator, precision: Precision, limit: number): Coder {
  const { rows, cols, entries } = A;
  const atoms = allocateMatrix(scope, precision, cols, rows);
  if (entries) {
    transposeInto(atoms, { rows, cols, data: entries });
  } else {
    const unit = scope.allocate(precision, cols);
    for (let col = 0; col < cols; col++) {
      unit.fill(0).view()[col] = 1;
      A.apply(atoms.data.part(col, rows), unit);
    }
  }
  const gram = allocateMatrix(scope, precision, cols, cols);
  gramOfRows(gram, atoms);
  const squares = gram.data.view();
  const scales = scope.copy(
    precision,
    Array.from({ length: cols }, (_, j) => 1 / Math.sqrt(squares[j * cols + j] || Infinity)),
  );
  const scratch = scope.allocate(precision, limit * (cols + 3) + rows);
  const support = scope.allocate('i32', limit);
  const report = scope.allocate('f64', 3);
  return {
    chunk: Math.max(16, Math.floor(CHUNK_VALUES / Math.max(rows, cols, 64))),
    prepare: (X, Y) => matrixProduct(X, Y, atoms, { transposeB: true }),
    code(x, y, settings) {
      const { sigma = 0 } = settings;
      gramPursuit(
        x,
        y,
        rows,
        atoms.data,
        gram.data,
        scales,
        limit,
        sigma,
        scratch,
        support,
        report,
      );
      const figures = report.view();
      const [residualNorm, iterations, stuck] = [figures[0], figures[1], figures[2]];
      const fitted = residualNorm <= Math.max(sigma, 64 * epsilonOf(y) * norm(y));
      return { residualNorm, iterations, converged: metGoal(settings, iterations, fitted, !stuck) };
    },
  };
}

/** Plain OMP for each signal, where a Gram matrix would be too large or would not pay. */
function singleCoder(scope: Scope, A: BoundOperator, precision: Precision, atoms: number): Coder {
  const residual = scope.allocate(precision, A.rows);
  const search = new AtomSearch(scope, { A, y: residual }, atoms);
  return {
    chunk: 1,
    code: (x, y, settings) => ({
      ...runSteps(stepsWithScope((own) => ompSteps(own, { A, y }, x, settings, search))),
      residualNorm: residualOf(residual, { A, y }, x),
    }),
  };
}

function* batchSteps(
  scope: Scope,
  operator: OperatorLike,
  signals: Matrix<Numbers>,
  options: PursuitSettings,
): Steps<OmpBatchResult> {
  const { rows: count, cols: length, data } = checkMatrix('Y', signals);
  const precision = precisionFor(operator, data);
  const { rows, cols } = operator;
  if (length !== rows) {
    const hint = 'Y holds a signal in each row, with a value for each row of A.';
    throw new ArgumentRangeError('Y.cols', String(rows), String(length), hint);
  }
  checkLimit('Y.rows x A.cols', count * cols, LIMITS.values, 'values');
  const { sparsity, sigma } = checkPursuit(operator, 1, options);
  const all = scope.input('Y.data', precision, data);
  const { A, unit } = bindScaled(scope, precision, operator);

  const limit = atomLimit({ A }, options);
  // A Gram matrix costs about as much as one search for every eight columns.
  const pays = 8 * count * limit >= cols && cols * Math.max(rows, cols) <= MOST_GRAM_VALUES;
  const coder = pays
    ? gramCoder(scope, A, precision, limit)
    : singleCoder(scope, A, precision, count * limit);
  const codes = scope.allocate(precision, Math.min(count, coder.chunk) * cols);
  const x = new (precision === 'f32' ? Float32Array : Float64Array)(count * cols);
  const residualNorms = new Float64Array(count);
  const result = { iterations: 0, converged: true, residualNorm: 0, residualNorms };

  let stop = false;
  for (let first = 0; first < count; first += coder.chunk) {
    const size = Math.min(coder.chunk, count - first);
    const Y = { rows: size, cols: rows, data: all.subarray(first * rows, (first + size) * rows) };
    const X = { rows: size, cols, data: codes.subarray(0, size * cols) };
    // Signals may differ in scale as much as they like.
    const units = Array.from({ length: size }, (_, row) => normalise(Y.data.part(row, rows)));
    if (stop) {
      result.converged = false;
      units.forEach(
        (yUnit, row) => (residualNorms[first + row] = yUnit * norm(Y.data.part(row, rows))),
      );
    } else {
      coder.prepare?.(X, Y);
      units.forEach((yUnit, row) => {
        const code = X.data.part(row, cols);
        const settings = { sparsity, sigma: sigma === undefined ? undefined : sigma / yUnit };
        const outcome = coder.code(code, Y.data.part(row, rows), settings);
        restoreUnit(code, yUnit / unit);
        residualNorms[first + row] = yUnit * outcome.residualNorm;
        result.iterations = Math.max(result.iterations, outcome.iterations);
        result.converged &&= outcome.converged;
      });
      x.set(X.data.view(), first * cols);
    }
    const residual = Math.hypot(
      result.residualNorm,
      ...residualNorms.subarray(first, first + size),
    );
    result.residualNorm = residual;
    stop ||= yield { stage: 'omp', fraction: (first + size) / count, residual };
  }
  return { x: { rows: count, cols, data: x }, ...result };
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
  checkOptions(options, ['sparsity', 'sigma', ...RUN_OPTIONS]);
  const steps = stepsWithScope((scope) => batchSteps(scope, A, Y, options));
  return runSteps(steps, options) as OmpBatchResult<SolutionFor<A, Data>>;
}

/** {@link ompBatch} in slices, which leaves the thread responsive and takes a `signal`. */
export async function ompBatchAsync<A extends OperatorLike, Data extends Numbers>(
  A: A,
  Y: Matrix<Data>,
  options: PursuitSettings & AsyncRunOptions = {},
): Promise<OmpBatchResult<SolutionFor<A, Data>>> {
  checkOptions(options, ['sparsity', 'sigma', ...ASYNC_RUN_OPTIONS]);
  const steps = stepsWithScope((scope) => batchSteps(scope, A, Y, options));
  return (await runStepsAsync(steps, options)) as OmpBatchResult<SolutionFor<A, Data>>;
}
