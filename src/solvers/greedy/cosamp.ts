import { checkParents } from '../../core/check-arrays.js';
import { checkInteger, checkNotBoth, checkNumber } from '../../core/check.js';
import { ArgumentRangeError } from '../../core/errors.js';
import type { AsyncRunOptions, RunOptions, Steps } from '../../core/iteration.js';
import type { Numbers } from '../../core/types.js';
import { norm } from '../../linalg/vector.js';
import type { OperatorLike } from '../../operators/bind.js';
import type { Floats } from '../../wasm/array.js';
import { multiply } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import { inputLikeX, type Problem } from '../problem.js';
import {
  solve,
  solveAsync,
  type Outcome,
  type SolutionFor,
  type Solver,
  type SolverResult,
} from '../solve.js';
import { blockModel, PLAIN_MODEL, treeModel, type SparsityModel } from './models.js';
import { checkSparsity } from './omp.js';
import { SupportFit } from './support-fit.js';

/** The options of {@link cosamp}. */
export interface CosampOptions {
  /** The most non-zero entries of x, whatever the model. */
  sparsity: number;
  /** Stop once ‖y − A·x‖ is at most this. `converged` says that it was met, or without it that x fits y exactly. */
  sigma?: number;
  /** Block sparsity: the non-zeros fill whole runs of this many entries. */
  blockSize?: number;
  /** Tree sparsity: entry i is chosen only with entry parents[i], which is below i, or −1. */
  parents?: Numbers;
  /** An estimate of x to start from. */
  initial?: Numbers;
  /** 200 if left out. */
  maxIterations?: number;
}

export interface CosampSettings extends Pick<
  CosampOptions,
  'sparsity' | 'sigma' | 'maxIterations'
> {
  model?: SparsityModel;
}

/** A step counts as progress if it leaves less than this share of the best residual. */
const PROGRESS = 0.99;

/** Steps in a row without progress, each with half as many new atoms, before giving up. */
const PATIENCE = 4;

/** A residual below this share of ‖y‖ is an exact fit, even of data that has been through Float32. */
const EXACT_FIT = 2e-6;

/** In rising order. */
function union(a: Int32Array, b: Int32Array): Int32Array {
  const all = new Int32Array(a.length + b.length);
  all.set(a);
  all.set(b, a.length);
  all.sort();
  let count = 0;
  for (const index of all) if (count === 0 || index !== all[count - 1]) all[count++] = index;
  return all.subarray(0, count);
}

/** CoSaMP, from the estimate in x. The kept atoms are fitted again, as in subspace pursuit. */
export function* cosampSteps(
  scope: Scope,
  problem: Problem,
  x: Floats,
  { sparsity, sigma, model = PLAIN_MODEL, maxIterations = 200 }: CosampSettings,
): Steps<Outcome> {
  const { rows, cols } = problem.A;
  // The usual 2·sparsity new atoms would leave a fit with more unknowns than readings once
  // sparsity > rows/3. Half of the spare readings keeps it well conditioned.
  let extra = Math.max(model.grain, Math.min(2 * sparsity, Math.floor((rows - sparsity) / 2)));
  const fit = new SupportFit(scope, problem, Math.min(cols, sparsity + extra));
  const goal = Math.max(sigma ?? 0, fit.floor);
  const [scores, trial] = [0, 1].map(() => scope.copy(x.kind, x));
  const norms = scope.copy(
    x.kind,
    fit.scales.read().map((scale) => (scale > 0 ? 1 / scale : 0)),
  );
  const prune = (): Int32Array => {
    multiply(scores, trial, norms);
    return model.select(scores, sparsity);
  };

  let support = prune();
  let best = { support, residual: fit.roughly(trial, support) };
  x.set(trial);
  let iterations = 0;
  let idle = 0;
  let stop = false;
  while (!stop && best.residual > goal && idle < PATIENCE && iterations < maxIterations) {
    fit.correlate(scores);
    fit.widen(trial, union(support, model.select(scores, extra)), scores);
    support = prune();
    const residual = fit.roughly(trial, support);

    idle = residual < PROGRESS * best.residual ? 0 : idle + 1;
    if (idle > 0) extra = Math.max(model.grain, Math.ceil(extra / 2));
    if (residual < best.residual) {
      best = { support, residual };
      x.set(trial);
    }
    iterations++;
    const fraction = 1 - 0.8 ** iterations;
    stop = yield { stage: 'cosamp', fraction, residual: best.residual };
  }
  if (stop) return { iterations, converged: false };
  // A residual that has stopped falling proves nothing: a wrong support leaves one just as noise does.
  const enough = sigma === undefined ? EXACT_FIT * norm(problem.y) : goal;
  return { iterations, converged: fit.finely(x, best.support).residualNorm <= enough };
}

function checkModel(
  scope: Scope,
  cols: number,
  { sparsity, blockSize, parents }: CosampOptions,
): SparsityModel {
  checkNotBoth({ blockSize, parents });
  if (blockSize !== undefined) {
    checkInteger('blockSize', blockSize, { min: 1 });
    if (cols % blockSize !== 0 || sparsity % blockSize !== 0) {
      const expected = `a divisor of A.cols (${cols}) and of sparsity (${sparsity})`;
      const hint = 'sparsity counts entries, not blocks.';
      throw new ArgumentRangeError('blockSize', expected, String(blockSize), hint);
    }
    return blockModel(blockSize);
  }
  if (parents === undefined) return PLAIN_MODEL;
  return treeModel(scope, checkParents('parents', parents, cols));
}

const COSAMP: Solver<CosampOptions> = {
  options: ['sparsity', 'sigma', 'blockSize', 'parents', 'initial', 'maxIterations'],
  start(scope, problem, x, options) {
    const { sigma, initial, maxIterations } = options;
    if (maxIterations !== undefined) checkInteger('maxIterations', maxIterations, { min: 1 });
    if (initial !== undefined) x.set(inputLikeX(scope, problem, 'initial', initial));
    return cosampSteps(scope, problem, x, {
      sparsity: checkSparsity(problem.A, options.sparsity),
      sigma: sigma === undefined ? sigma : checkNumber('sigma', sigma, { min: 0 }) / problem.yUnit,
      model: checkModel(scope, problem.A.cols, options),
      maxIterations,
    });
  },
  atZero: () => ({}),
};

/**
 * Compressive sampling matching pursuit: the best fit to y that it can find with `sparsity`
 * non-zeros. Each step adds many atoms, fits y, and keeps the largest. `blockSize` or `parents`
 * restricts the support to blocks or to a tree, which takes fewer readings.
 */
export function cosamp<A extends OperatorLike, Y extends Numbers>(
  A: A,
  y: Y,
  options: CosampOptions & RunOptions,
): SolverResult<SolutionFor<A, Y>> {
  return solve(COSAMP, A, y, options);
}

/** {@link cosamp} in slices, which leaves the thread responsive and takes a `signal`. */
export function cosampAsync<A extends OperatorLike, Y extends Numbers>(
  A: A,
  y: Y,
  options: CosampOptions & AsyncRunOptions,
): Promise<SolverResult<SolutionFor<A, Y>>> {
  return solveAsync(COSAMP, A, y, options);
}
