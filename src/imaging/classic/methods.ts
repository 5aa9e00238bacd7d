// The classic methods: the library's sparse solvers on A·Ψᵀ, with settings that follow from the survey.
import { checkInteger } from '../../core/check.js';
import { ArgumentRangeError } from '../../core/errors.js';
import type { Steps } from '../../core/iteration.js';
import { rms } from '../../linalg/vector.js';
import { Certificate } from '../../solvers/convex/certificate.js';
import { gradientSteps } from '../../solvers/convex/gradient.js';
import { Penalty } from '../../solvers/convex/penalty.js';
import { cosampSteps } from '../../solvers/greedy/cosamp.js';
import { stagewiseOmpSteps } from '../../solvers/greedy/pursuit.js';
import { emGampSteps } from '../../solvers/message-passing/em-steps.js';
import type { Problem } from '../../solvers/problem.js';
import type { Floats } from '../../wasm/array.js';
import { countAbove, gather } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import type { MethodKind } from '../job.js';
import type { BasisOptions, Subbands } from './basis.js';
import { sparseMethod, type SparseProblem } from './sparse-method.js';

export interface SparseOptions extends BasisOptions {
  /** For `'omp'` and `'cosamp'`: the most coefficients to keep. Chosen from the readings if left out. */
  sparsity?: number;
}

/** A picture's coefficients grow with their scale, so each octave down costs this share of the last. */
const OCTAVE_WEIGHT = Math.SQRT1_2;

/** The greedy methods' steps. OMP shares its atoms out evenly among its own. */
const [OMP_STEPS, MOST_COSAMP_STEPS] = [40, 20];

/** A picture leaves a large residual. Greedy fits end once they could change it by only this share. */
const FIT_SLACK = 0.08;

/** What a coefficient's relatives say of it changes slowly, and costs more than the rest of a step. */
const TREE_PERIOD = 3;

/** An easy scene repays a more exact solution, and a small one can afford it. */
function stoppingFor(
  { A, y, error }: SparseProblem,
  effort: number,
): { tolerance: number; maxIterations: number } {
  const share = Math.min(0.12, Math.max(0.01, error / rms(y) || 0));
  const cheapness = Math.max(1, Math.min(8, 256 / Math.sqrt(A.cols)));
  return { tolerance: share ** 2 / 10, maxIterations: Math.ceil((cheapness * effort) / share) };
}

/** About as many coefficients as the readings can determine, but none that the noise would hide. */
function usualSparsity({ A, noise, surveyed }: SparseProblem): number {
  const rate = Math.min(1, A.rows / A.cols);
  const determined = rate * A.cols * (0.05 + 0.3 * rate + 0.65 * rate ** 7);
  const visible = noise > 0 ? countAbove(surveyed, (2 * noise) / Math.sqrt(rate)) : Infinity;
  return Math.max(1, Math.round(Math.min(determined, visible)));
}

function greedy(
  steps: (scope: Scope, problem: Problem, x: Floats, sparsity: number) => Steps<unknown>,
): MethodKind<SparseOptions> {
  return {
    options: ['basis', 'levels', 'sparsity'],
    choose(options) {
      const { sparsity } = options;
      if (sparsity !== undefined) checkInteger('sparsity', sparsity, { min: 1 });
      return sparseMethod(options, { cost: 100, fit: false }, (scope, problem, x) => {
        const { A, y } = problem;
        const max = Math.min(A.rows, A.cols);
        const atoms = checkInteger('sparsity', sparsity ?? usualSparsity(problem), { max });
        // Columns that the masks barely see would win with huge coefficients if they were normalised.
        const scales = scope.allocate('f32', A.cols).fill(1);
        const slack = FIT_SLACK * Math.sqrt(A.rows / A.cols);
        return steps(scope, { A, y, scales, slack }, x, atoms);
      });
    },
  };
}

export const omp = greedy((scope, problem, x, sparsity) =>
  stagewiseOmpSteps(scope, problem, x, { sparsity, atomsPerStep: Math.ceil(sparsity / OMP_STEPS) }),
);

export const cosamp = greedy((scope, problem, x, sparsity) => {
  // The first support is that of the largest correlations, as in subspace pursuit.
  problem.A.adjoint(x, problem.y);
  return cosampSteps(scope, problem, x, { sparsity, maxIterations: MOST_COSAMP_STEPS });
});

/** Basis pursuit, with the noise as its bound. `l1Steps` would bring its other methods into every bundle. */
export const l1: MethodKind<BasisOptions> = {
  options: ['basis', 'levels'],
  choose: (options) =>
    sparseMethod(options, { cost: 40, fit: true }, (scope, problem, x) => {
      const { index, octaves } = problem.subbands();
      const weights = octaves.map((octave) => OCTAVE_WEIGHT ** octave);
      const costs = scope.allocate('f32', x.length);
      gather(costs, scope.copy('f32', weights), scope.copy('i32', index));
      const penalty = new Penalty(scope, x.kind, x.length, false, costs);
      const goal = { form: 'sigma', value: problem.noise * Math.sqrt(problem.A.rows) } as const;
      const { tolerance, maxIterations } = stoppingFor(problem, 8);
      const certificate = new Certificate(problem, penalty, goal, tolerance);
      return gradientSteps(scope, problem, x, certificate, { capacity: Infinity, maxIterations });
    }),
};

/** The mean square of each subband in the survey's estimate. None is 0, from which EM could not rise. */
function powersOf({ index, octaves }: Subbands, { surveyed, y }: SparseProblem): number[] {
  const least = (1e-3 * rms(y)) ** 2;
  const [sums, counts] = [0, 1].map(() => new Float64Array(octaves.length));
  const values = surveyed.view();
  for (let i = 0; i < values.length; i++) {
    sums[index[i]] += values[i] ** 2;
    counts[index[i]]++;
  }
  return Array.from(sums, (sum, subband) => least + (sum / counts[subband] || 0));
}

/** EM-GAMP with a mixture for each subband. A `tree` ties each coefficient's component to its parent's. */
function learned(tree: boolean): MethodKind<BasisOptions> {
  return {
    options: ['basis', 'levels'],
    choose(options) {
      if (tree && options.basis === 'dct')
        throw new ArgumentRangeError('basis', "a wavelet with method 'tree-gamp'", '"dct"');
      return sparseMethod(options, { cost: tree ? 200 : 100, fit: true }, (scope, problem, x) => {
        const subbands = problem.subbands();
        return emGampSteps(scope, problem, x, {
          groups: subbands.index,
          parents: tree ? subbands.parents?.() : undefined,
          treePeriod: TREE_PERIOD,
          powers: powersOf(subbands, problem),
          noiseVariance: problem.noise ** 2,
          ...stoppingFor(problem, tree ? 3 : 4),
        });
      });
    },
  };
}

export const emGamp = learned(false);
export const treeGamp = learned(true);
