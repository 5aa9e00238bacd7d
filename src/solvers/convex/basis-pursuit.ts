import { checkNumber } from '../../core/check.js';
import type { AsyncRunOptions, RunOptions } from '../../core/iteration.js';
import type { Numbers } from '../../core/types.js';
import type { OperatorLike } from '../../operators/bind.js';
import { solve, solveAsync, type SolutionFor } from '../solve.js';
import { l1Solver, type L1Options, type L1Result } from './options.js';

export interface BasisPursuitOptions extends L1Options {
  /** The bound on ‖A·x − y‖: the norm of the whole noise vector. 0 if left out. */
  sigma?: number;
  /** 'auto' solves exactly on a working set, and takes 'gradient' steps if that grows too large. */
  method?: 'auto' | 'gradient';
}

const BASIS_PURSUIT = /* @__PURE__ */ l1Solver<BasisPursuitOptions>(
  ['sigma'],
  ['auto', 'gradient'],
  ({ sigma = 0 }) => ({ form: 'sigma', value: checkNumber('sigma', sigma, { min: 0 }) }),
);

/**
 * The x of least ℓ1 norm with ‖A·x − y‖ ≤ `sigma`. If no x fits that well, the result is a
 * least-squares fit with `converged: false`.
 */
export function basisPursuit<A extends OperatorLike, Y extends Numbers>(
  A: A,
  y: Y,
  options: BasisPursuitOptions & RunOptions = {},
): L1Result<SolutionFor<A, Y>> {
  return solve(BASIS_PURSUIT, A, y, options);
}

/** {@link basisPursuit} in slices, which leaves the thread responsive and takes a `signal`. */
export function basisPursuitAsync<A extends OperatorLike, Y extends Numbers>(
  A: A,
  y: Y,
  options: BasisPursuitOptions & AsyncRunOptions = {},
): Promise<L1Result<SolutionFor<A, Y>>> {
  return solveAsync(BASIS_PURSUIT, A, y, options);
}
