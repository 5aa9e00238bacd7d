// The Kalman filter, for q ← F·q + B·u + w and y = H·q + v with Gaussian w and v.
import { checkFinite, checkMatrix, checkNumbers } from '../core/check-arrays.js';
import { checkInteger, checkOptions } from '../core/check.js';
import { ArgumentRangeError, ArgumentTypeError, NumericalError } from '../core/errors.js';
import { maxAbsOf } from '../core/statistics.js';
import type { Matrix, Numbers } from '../core/types.js';
import { allocateMatrix, copyMatrix, identityMatrix } from '../linalg/block.js';
import { readMatrix, readResult } from '../linalg/boundary.js';
import { factorCholesky, solveFactoredMany } from '../linalg/cholesky.js';
import { matrixProduct, productOf } from '../linalg/product.js';
import type { Floats } from '../wasm/array.js';
import { withScope, type Scope } from '../wasm/scope.js';

/** @inline */
type Exact = Matrix<Float64Array>;

/** The linear system q ← F·q + B·u + w, which is seen as y = H·q + v. */
export interface KalmanModel {
  /** F, n x n. */
  transition: Matrix<Numbers>;
  /** The covariance of w, n x n. */
  processNoise: Matrix<Numbers>;
  /** H, m x n. */
  observation: Matrix<Numbers>;
  /** The covariance of v, m x m. */
  observationNoise: Matrix<Numbers>;
  /** B, n x k, if there is a known input u. */
  control?: Matrix<Numbers>;
}

/** The options of {@link createKalmanFilter}. */
export interface KalmanOptions extends KalmanModel {
  /** The mean of the state before the first step. */
  mean: Numbers;
  /** The covariance of the state before the first step, n x n. */
  covariance: Matrix<Numbers>;
}

/** What a Kalman filter believes of the state. */
export interface KalmanState {
  /** The estimate, of n values. */
  mean: Float64Array;
  /** The covariance of its error, n x n. */
  covariance: Exact;
}

/** Each call may bring its own matrices, for a model that changes with time. */
export interface KalmanFilter {
  /** Moves the state on by one step, with u as `input` if the model has a `control`. */
  predict(
    options?: { input?: Numbers } & Partial<
      Pick<KalmanModel, 'transition' | 'processNoise' | 'control'>
    >,
  ): KalmanState;
  /** Corrects the state with a measurement. */
  update(
    measurement: Numbers,
    options?: Partial<Pick<KalmanModel, 'observation' | 'observationNoise'>>,
  ): KalmanState;
}

function matrixOf(name: string, given: Matrix<Numbers>, rows?: number, cols?: number): Exact {
  const matrix = checkMatrix(name, given);
  const shape = `${rows ?? matrix.rows} x ${cols ?? matrix.cols}`;
  if (shape !== `${matrix.rows} x ${matrix.cols}`)
    throw new ArgumentRangeError(name, `a ${shape} matrix`, `${matrix.rows} x ${matrix.cols}`);
  checkFinite(`${name}.data`, matrix.data);
  return { ...matrix, data: new Float64Array(matrix.data) };
}

function columnOf(name: string, values: Numbers, length?: number): Exact {
  checkFinite(name, checkNumbers(name, values, length));
  return { rows: values.length, cols: 1, data: new Float64Array(values) };
}

/** Rounding may leave a covariance this far from symmetric and positive, against its largest value. */
const ROUNDING = 1e-5;

function covarianceOf(name: string, given: Matrix<Numbers>, n: number): Exact {
  const matrix = matrixOf(name, given, n, n);
  const { data } = matrix;
  const largest = maxAbsOf(data);
  const wrong = data.findIndex((value, at) => {
    const [i, j] = [Math.floor(at / n), at % n];
    return (i === j ? -value : Math.abs(value - data[j * n + i])) > ROUNDING * largest;
  });
  if (wrong < 0) return matrix;
  const expected = 'a symmetric, positive definite or semidefinite covariance';
  throw new ArgumentRangeError(name, expected, `${data[wrong]} at index ${wrong}`);
}

function bind(scope: Scope, matrix: Exact): Matrix<Floats> {
  return copyMatrix(scope, 'f64', matrix);
}

/**
 * A Kalman filter, in Float64.
 *
 * @example
 * const filter = createKalmanFilter({ ...model, mean, covariance });
 * filter.predict();
 * const { mean } = filter.update([2.5]);
 */
export function createKalmanFilter(options: KalmanOptions): KalmanFilter {
  const moves = ['transition', 'processNoise', 'control'] as const;
  const sees = ['observation', 'observationNoise'] as const;
  checkOptions(options, [...moves, ...sees, 'mean', 'covariance']);
  const q = columnOf('mean', options.mean);
  const n = checkInteger('mean.length', q.rows, { min: 1 });
  const P = covarianceOf('covariance', options.covariance, n);
  const observation = matrixOf('observation', options.observation, undefined, n);
  const model = {
    transition: matrixOf('transition', options.transition, n, n),
    processNoise: covarianceOf('processNoise', options.processNoise, n),
    observationNoise: covarianceOf('observationNoise', options.observationNoise, observation.rows),
    control: options.control && matrixOf('control', options.control, n),
  };
  function become(mean: Matrix<Floats>, covariance: Matrix<Floats>): KalmanState {
    const state: KalmanState = { mean: readResult(mean.data), covariance: readMatrix(covariance) };
    q.data.set(state.mean);
    P.data.set(state.covariance.data);
    return state;
  }

  return {
    predict: (now = {}) =>
      withScope((scope) => {
        const { input, transition, processNoise, control } = checkOptions(now, ['input', ...moves]);
        const F = bind(
          scope,
          transition === undefined ? model.transition : matrixOf('transition', transition, n, n),
        );
        const next = bind(
          scope,
          processNoise === undefined
            ? model.processNoise
            : covarianceOf('processNoise', processNoise, n),
        );
        const mean = productOf(scope, F, bind(scope, q));
        if (input !== undefined) {
          const B = control === undefined ? model.control : matrixOf('control', control, n);
          if (!B) throw new ArgumentTypeError('control', 'a matrix for the input', 'none');
          matrixProduct(mean, bind(scope, B), bind(scope, columnOf('input', input, B.cols)), {
            beta: 1,
          });
        }
        matrixProduct(next, productOf(scope, F, bind(scope, P)), F, { transposeB: true, beta: 1 });
        return become(mean, next);
      }),

    update: (measurement, now = {}) =>
      withScope((scope) => {
        const { observationNoise = model.observationNoise } = checkOptions(now, sees);
        const H = bind(
          scope,
          now.observation === undefined
            ? observation
            : matrixOf('observation', now.observation, undefined, n),
        );
        const checked = observationNoise === model.observationNoise && H.rows === observation.rows;
        const noise = checked
          ? model.observationNoise
          : covarianceOf('observationNoise', observationNoise, H.rows);
        const surprise = bind(scope, columnOf('measurement', measurement, H.rows));
        const [mean, before, R, S] = [q, P, noise, noise].map((matrix) => bind(scope, matrix));
        matrixProduct(surprise, H, mean, { alpha: -1, beta: 1 });

        // The gain's transpose is Kᵀ = S⁻¹·H·P, with S = H·P·Hᵀ + R.
        const Kt = productOf(scope, H, before);
        matrixProduct(S, Kt, H, { transposeB: true, beta: 1 });
        if (!factorCholesky(S))
          throw new NumericalError(
            'observationNoise',
            'a positive definite covariance',
            'one that is not',
          );
        solveFactoredMany(S, Kt);
        matrixProduct(mean, Kt, surprise, { transposeA: true, beta: 1 });

        // Joseph's form, (I − K·H)·P·(I − K·H)ᵀ + K·R·Kᵀ, stays positive under rounding.
        const rest = identityMatrix(scope, 'f64', n);
        matrixProduct(rest, Kt, H, { transposeA: true, alpha: -1, beta: 1 });
        const next = allocateMatrix(scope, 'f64', n, n);
        matrixProduct(next, productOf(scope, rest, before), rest, { transposeB: true });
        matrixProduct(next, Kt, productOf(scope, R, Kt), { transposeA: true, beta: 1 });
        return become(mean, next);
      }),
  };
}
