// Random signals and problems for experiments.
import {
  checkChoice,
  checkEither,
  checkInteger,
  checkNumber,
  checkOptions,
} from '../core/check.js';
import { checkLimit, LIMITS } from '../core/limits.js';
import { checkSeed, Random } from '../linalg/random.js';
import type { Matrix } from '../core/types.js';
import { fillNormal, fillUniform, makeUnit } from '../linalg/vector.js';
import { bindMatrix } from '../operators/dense.js';
import type { Doubles } from '../wasm/array.js';
import {
  affine,
  combine,
  exponential,
  maxAbs,
  multiply,
  uniformToLogStable,
} from '../wasm/kernels.js';
import { withScope, type Scope } from '../wasm/scope.js';

const STREAMS = { matrix: 1, signal: 2, noise: 3 };

function uniforms(scope: Scope, length: number, random: Random): Doubles {
  return fillUniform(scope.allocate('f64', length), random, 0);
}

/** Values that are `low` or `high` with equal chances. */
function tosses(scope: Scope, length: number, random: Random, low: number, high: number): Doubles {
  const out = scope.allocate('f64', length);
  const [values, sides] = [out.view(), Float64Array.of(low, high)];
  for (let i = 0, bits = 0; i < length; i++, bits >>= 1) {
    if (i % 32 === 0) bits = random.bits();
    values[i] = sides[bits & 1];
  }
  return out;
}

/** Each gives so many values, times `scale`. */
const DRAWS = {
  gaussian: (scope, length, random, scale) =>
    fillNormal(scope.allocate('f64', length), random, scale),
  signs: (scope, length, random, scale) => tosses(scope, length, random, scale, -scale),
  masks: (scope, length, random, scale) => tosses(scope, length, random, scale, 0),
} satisfies Record<
  string,
  (scope: Scope, length: number, random: Random, scale: number) => Doubles
>;

export interface Ensemble {
  /** A's entries, before they are divided by √rows: 'masks' are 0 or 1. Default 'gaussian'. */
  entries?: 'gaussian' | 'signs' | 'masks';
  /** The non-zeros of a sparse x: standard normal, or ±1. Default 'gaussian'. */
  values?: 'gaussian' | 'signs';
}

/** Give `sparsity` or `alpha`. */
export interface ProblemOptions extends Ensemble {
  /** The number of readings. */
  rows: number;
  /** The length of x. */
  cols: number;
  /** The number of non-zeros in x. */
  sparsity?: number;
  /** Makes x a `stableSignal`. */
  alpha?: number;
  /** The standard deviation of the Gaussian noise on each reading. Default 0. */
  noise?: number;
  /** Chooses A, x and the noise. */
  seed?: number;
}

/** y = A·x + noise */
export interface RandomProblem {
  /** The sensing matrix. */
  A: Matrix<Float64Array>;
  /** The true signal. */
  x: Float64Array;
  /** The readings. */
  y: Float64Array;
}

export const ALPHAS = { min: 0.01, max: 2 };

/** Squares of the noise, and their sums, stay finite. */
export const LOUDEST = 1e100;

/**
 * Independent symmetric α-stable values, scaled to norm 1. At α = 2 they are Gaussian, and at 1
 * Cauchy; the lower `alpha`, the fewer values hold the energy. `seed` chooses them.
 */
export function stableSignal(
  length: number,
  options: { alpha: number; seed?: number },
): Float64Array {
  checkLimit('length', checkInteger('length', length, { min: 1 }), LIMITS.values, 'values');
  const alpha = checkNumber('alpha', checkOptions(options, ['alpha', 'seed']).alpha, ALPHAS);
  const random = new Random(checkSeed(options.seed), STREAMS.signal);
  return withScope((scope) => {
    const [values, others] = [0, 1].map(() => uniforms(scope, length, random));
    uniformToLogStable(values, others, alpha);
    // The largest is brought to 1 while they are still logarithms.
    const shift = maxAbs(values);
    affine(others, 1, values, shift);
    affine(values, 1, values, shift - maxAbs(others));
    exponential(values, values);
    makeUnit(values);
    multiply(values, values, DRAWS.signs(scope, length, random, 1));
    return values.read();
  });
}

/** Checks everything that `randomProblem` would, without drawing it, and fills in the defaults. */
export function checkProblem(
  options: ProblemOptions,
): ProblemOptions & Required<Omit<ProblemOptions, 'sparsity' | 'alpha'>> {
  checkOptions(options, [
    'rows',
    'cols',
    'sparsity',
    'alpha',
    'noise',
    'seed',
    'entries',
    'values',
  ]);
  const {
    rows,
    cols,
    sparsity,
    alpha,
    noise = 0,
    entries = 'gaussian',
    values = 'gaussian',
  } = options;
  const size = checkInteger('rows', rows, { min: 1 }) * checkInteger('cols', cols, { min: 1 });
  checkLimit('rows x cols', size, Math.floor(LIMITS.blockBytes / 8), 'values');
  checkEither({ sparsity, alpha });
  if (alpha === undefined) checkInteger('sparsity', sparsity, { min: 0, max: cols });
  else checkNumber('alpha', alpha, ALPHAS);
  checkNumber('noise', noise, { min: 0, max: LOUDEST });
  checkChoice('entries', entries, Object.keys(DRAWS));
  checkChoice('values', values, ['gaussian', 'signs']);
  return { rows, cols, sparsity, alpha, noise, entries, values, seed: checkSeed(options.seed) };
}

/** A random matrix, a random sparse or compressible signal, and its readings. */
export function randomProblem(options: ProblemOptions): RandomProblem {
  const { rows, cols, sparsity = 0, alpha, noise, entries, values, seed } = checkProblem(options);
  const [forMatrix, forSignal, forNoise] = Object.values(STREAMS).map(
    (stream) => new Random(seed, stream),
  );
  const x = alpha === undefined ? new Float64Array(cols) : stableSignal(cols, { alpha, seed });
  for (const index of forSignal.sample(cols, sparsity))
    x[index] = values === 'signs' ? forSignal.sign() : forSignal.normal();
  return withScope((scope) => {
    const data = DRAWS[entries](scope, rows * cols, forMatrix, 1 / Math.sqrt(rows));
    const y = scope.allocate('f64', rows);
    bindMatrix({ rows, cols, data }).apply(y, scope.copy('f64', x));
    combine(y, 1, y, 1, DRAWS.gaussian(scope, rows, forNoise, noise));
    return { A: { rows, cols, data: data.read() }, x, y: y.read() };
  });
}
