// What the classic methods share: each component's coefficients are found by a solver, from zero.
// The survey's estimate informs the solver's settings, but is no part of the answer.
import { ArgumentTypeError } from '../../core/errors.js';
import { asPart, type Steps } from '../../core/iteration.js';
import { norm } from '../../linalg/vector.js';
import type { Problem } from '../../solvers/problem.js';
import type { Floats } from '../../wasm/array.js';
import { combine } from '../../wasm/kernels.js';
import { stepsWithScope, type Scope } from '../../wasm/scope.js';
import { fitReadings } from '../fit-readings.js';
import type { Method } from '../job.js';
import { chooseBasis, onCoefficients, type BasisOptions, type Subbands } from './basis.js';

/** y ≈ A·coefficients, for one component. */
export interface SparseProblem extends Problem {
  /** The standard deviation of the noise on y. */
  noise: number;
  /** The rms error with which the survey predicted y. */
  error: number;
  /** The coefficients of the survey's estimate. */
  surveyed: Floats;
  subbands: () => Subbands;
}

type Solve = (scope: Scope, problem: SparseProblem, coefficients: Floats) => Steps<unknown>;

/** Runs `steps`, and returns whether they were asked to stop. */
function* untilStopped(steps: Steps<unknown>): Steps<boolean> {
  let stopped = false;
  try {
    for (let next = steps.next(false); !next.done; next = steps.next(stopped))
      stopped = yield next.value;
    return stopped;
  } finally {
    steps.return(undefined);
  }
}

const RUNAWAY =
  "The method filled the picture with patterns that the masks cannot see. It needs masks that look random in its basis: use method 'l1' or 'denoising'.";

/** Whether the answer outweighs the survey's, and lies much further from it than Aᵀy does. */
function hasRunAway(scope: Scope, { A, y, surveyed }: SparseProblem, answer: Floats): boolean {
  const work = scope.allocate('f32', A.cols);
  const distance = (from: Floats): number => {
    combine(work, 1, from, -1, surveyed);
    return norm(work);
  };
  A.adjoint(work, y);
  const allowed = Math.max(1.5 * distance(work), 0.5 * norm(surveyed));
  return distance(answer) > allowed && norm(answer) > 1.05 * norm(surveyed);
}

/** `fit` is for a solver whose answer fits the readings only in the limit: it closes what is left. */
export function sparseMethod(
  options: BasisOptions & { nonNegative?: boolean },
  { cost, fit }: { cost: number; fit: boolean },
  solve: Solve,
): Method {
  const basis = chooseBasis(options);
  if (options.nonNegative) {
    const hint = "This method finds coefficients, not pixels. Use method 'tv' or 'denoising'.";
    throw new ArgumentTypeError('nonNegative', 'none with a classic method', 'true', hint);
  }
  const warnings: string[] = [];
  return {
    cost,
    warnings,
    *run(scope, job, { noise, errors }) {
      const plan = basis.plan(scope, job);
      const A = onCoefficients(scope, job.A, plan);
      const [surveyed, coefficients] = [0, 1].map(() => scope.allocate('f32', A.cols));
      let stopped = false;
      for (let index = 0; index < job.components && !stopped; index++) {
        const plane = job.x.part(index, A.cols);
        plan.forward(surveyed, plane);
        const y = job.y.part(index, A.rows);
        const problem = {
          A,
          y,
          noise: noise[index],
          error: errors[index],
          surveyed,
          subbands: () => basis.subbands(job),
        };
        const steps = stepsWithScope((own) => solve(own, problem, coefficients.fill(0)));
        const [from, to] = [index / job.components, (index + 1) / job.components];
        stopped = yield* asPart(untilStopped(steps), from, to);
        if (index === 0 && hasRunAway(scope, problem, coefficients)) warnings.push(RUNAWAY);
        plan.inverse(plane, coefficients);
      }
      if (fit) fitReadings(job, noise);
      return stopped;
    },
  };
}
