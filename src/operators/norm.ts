import { checkInteger, checkNumber, checkOptions } from '../core/check.js';
import { describe, NumericalError } from '../core/errors.js';
import { checkSeed, DEFAULT_SEED, Random } from '../linalg/random.js';
import { precisionOf, type Precision } from '../core/types.js';
import { EPSILON, fillNormal } from '../linalg/vector.js';
import { withScope } from '../wasm/scope.js';
import { Bidiagonalisation } from './bidiagonalise.js';
import { bindOperator, checkOperator, isMatrix, type OperatorLike } from './bind.js';
import type { BoundOperator } from './operator.js';

/** The options of {@link operatorNorm}. */
export interface OperatorNormOptions {
  /** The relative error to aim for. Default 1e-3. */
  tolerance?: number;
  /** Each iteration costs one product and one adjoint. Default 300. */
  maxIterations?: number;
  /** Chooses the vector from which it starts. */
  seed?: number;
}

/** Its own stream, so that the start is unrelated to a matrix drawn from the same seed. */
const NORM_STREAM = 0x6e6f726d;

/** Steps before which a steady estimate is not yet trusted. */
const LEAST_ITERATIONS = 6;

/** The norm of the bidiagonal matrix α₁, β₂, α₂, …, by bisection on the signs of its pivots. */
function bidiagonalNorm(entries: number[]): number {
  const unit = entries.reduce((most, entry) => Math.max(most, entry));
  let [low, high] = [1, 2];
  while (high - low > EPSILON.f64) {
    const middle = (low + high) / 2;
    let pivot = middle;
    for (let i = 0; i < entries.length && pivot > 0; i++)
      pivot = middle - (entries[i] / unit) ** 2 / pivot;
    if (pivot > 0) high = middle;
    else low = middle;
  }
  return unit * low;
}

/**
 * The largest singular value of A, approached from below by Lanczos' method. It ignores declared
 * facts: for a step size, use `A.norm ?? (1 + 2·tolerance)·estimateNorm(A, …)`.
 */
export function estimateNorm(
  A: BoundOperator,
  precision: Precision,
  { tolerance = 1e-3, maxIterations = 300, seed = DEFAULT_SEED }: OperatorNormOptions = {},
): number {
  return withScope((scope) => {
    const start = fillNormal(scope.allocate(precision, A.rows), new Random(seed, NORM_STREAM));
    const process = new Bidiagonalisation(scope, A, start);
    const entries = [process.alpha];
    const estimates = [process.alpha];
    for (let step = 1; ; step++) {
      const estimate = estimates[step - 1];
      if (!Number.isFinite(process.alpha))
        throw new NumericalError('the norm of A', 'a finite number', describe(process.alpha));
      // The error falls at least like 1/step², so it is less than the gain since half the steps.
      const steady =
        step >= LEAST_ITERATIONS && estimate - estimates[(step >> 1) - 1] <= tolerance * estimate;
      const exhausted = process.alpha <= EPSILON[precision] * estimate;
      if (steady || exhausted || step > maxIterations) return estimate;
      process.advance();
      entries.push(process.beta, process.alpha);
      estimates.push(bidiagonalNorm(entries));
    }
  });
}

/** Estimates the largest singular value of A, from below, with products alone. */
export function operatorNorm(A: OperatorLike, options: OperatorNormOptions = {}): number {
  const { tolerance, maxIterations, seed } = checkOptions(options, [
    'tolerance',
    'maxIterations',
    'seed',
  ]);
  if (tolerance !== undefined) checkNumber('tolerance', tolerance, { min: 0 });
  if (maxIterations !== undefined) checkInteger('maxIterations', maxIterations, { min: 1 });
  checkSeed(seed);
  if (checkOperator('A', A).orthonormalRows) return 1;
  const precision = isMatrix(A) ? precisionOf(A.data) : 'f64';
  return withScope((scope) => estimateNorm(bindOperator(scope, precision, A), precision, options));
}
