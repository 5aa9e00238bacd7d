import { checkOptions } from '../core/check.js';
import { checkSeed, Random } from '../linalg/random.js';
import { fillUniform, norm, normalise } from '../linalg/vector.js';
import { dot } from '../wasm/kernels.js';
import { withScope } from '../wasm/scope.js';
import { bindOperator, type OperatorLike } from './bind.js';

/** The verdict of {@link dotTest}. */
export interface DotTestResult {
  /** Whether `adjoint` is the transpose of `apply`, to within rounding. */
  passed: boolean;
  /** The mismatch of the two inner products, relative to their usual size. */
  error: number;
}

const TRIALS = 4;

/** Loose enough for an operator that computes in Float32. */
const TOLERANCE = 1e-4;

/**
 * Checks that `adjoint` is the transpose of `apply`: ⟨A·x, y⟩ = ⟨x, Aᵀ·y⟩ for random x and y,
 * which `seed` chooses.
 */
export function dotTest(operator: OperatorLike, options: { seed?: number } = {}): DotTestResult {
  const random = new Random(checkSeed(checkOptions(options, ['seed']).seed));
  return withScope((scope) => {
    const A = bindOperator(scope, 'f64', operator, 'operator');
    const [x, back] = [0, 1].map(() => scope.allocate('f64', A.cols));
    const [y, forward] = [0, 1].map(() => scope.allocate('f64', A.rows));
    let mismatch = 0;
    let size = 0;
    for (let trial = 0; trial < TRIALS; trial++) {
      for (const probe of [x, y]) fillUniform(probe, random);
      A.apply(forward, x);
      A.adjoint(back, y);
      const forwardUnit = normalise(forward);
      const backUnit = normalise(back);
      mismatch += Math.abs(forwardUnit * dot(forward, y) - backUnit * dot(x, back));
      // With y uniform, ⟨A·x, y⟩ has the standard deviation |A·x|/√12.
      size += Math.max(forwardUnit * norm(forward), backUnit * norm(back));
    }
    const error = size === 0 ? 0 : (Math.sqrt(12) * mismatch) / size;
    return { passed: error <= TOLERANCE, error };
  });
}
