// Chooses the method for an ℓ1 problem.
import type { Steps } from '../../core/iteration.js';
import type { Floats } from '../../wasm/array.js';
import { countAbove } from '../../wasm/kernels.js';
import { stepsWithScope, type Scope } from '../../wasm/scope.js';
import { STORED_VALUES } from '../columns.js';
import type { Problem } from '../problem.js';
import type { Outcome } from '../solve.js';
import { activeSetSteps, type Attempt } from './active-set.js';
import { Certificate, type Goal } from './certificate.js';
import { gpsrSteps } from './gpsr.js';
import { gradientSteps } from './gradient.js';
import { Penalty } from './penalty.js';

export interface L1Settings {
  goal: Goal;
  weights?: Floats;
  nonNegative?: boolean;
  /** 'gpsr' is for the form `lambda` only. */
  method?: 'auto' | 'gradient' | 'gpsr';
  tolerance?: number;
  maxIterations?: number;
}

/** The value of an ℓ1 problem at x, and the proof of how good that is. */
export interface L1Details {
  /** What the problem minimises, at x. */
  objective: number;
  /** No x that meets the constraints has an objective below `objective − dualityGap`. */
  dualityGap: number;
}

/** The most non-zeros for which the active set is the quicker method, or fits in memory. */
function activeCapacity({ A }: Problem): number {
  return Math.floor(Math.min(2049, (A.entries ? 2 ** 25 : 2 * STORED_VALUES) / A.rows));
}

/** Solves an ℓ1 problem from the estimate in x. */
export function* l1Steps(
  scope: Scope,
  problem: Problem,
  x: Floats,
  { goal, weights, nonNegative, method = 'auto', tolerance = 1e-4, maxIterations = 10_000 }: L1Settings,
): Steps<Outcome & L1Details> {
  const penalty = new Penalty(scope, x.kind, x.length, nonNegative, weights);
  const unlimited = goal.form === 'lambda' && goal.value === 0;
  const posed: Goal = unlimited ? { form: 'radius', value: Infinity } : goal;
  const certificate = new Certificate(problem, penalty, posed, tolerance);
  penalty.shrink(x, x, 0);

  const capacity = activeCapacity(problem);
  let attempt: Attempt | undefined;
  if (method === 'auto' && Math.min(countAbove(x, 0), problem.A.rows) < capacity) {
    attempt = yield* stepsWithScope((own) =>
      activeSetSteps(own, problem, x, certificate, { capacity, maxIterations }),
    );
  }
  let iterations = attempt?.iterations ?? 0;
  if (!attempt || attempt.end === 'crowded') {
    const steps = method === 'gpsr' && !unlimited ? gpsrSteps : gradientSteps;
    attempt = yield* steps(scope, problem, x, certificate, maxIterations - iterations);
    iterations += attempt.iterations;
  }
  return {
    iterations,
    converged: attempt.end === 'finished' && certificate.holds(attempt.point),
    objective: certificate.objective(attempt.point),
    dualityGap: certificate.gap(attempt.point),
  };
}
