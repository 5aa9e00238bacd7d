// Gradient steps, for supports too large to store. A step costs one product each way, and memory is
// a few vectors. `lambda` is reached by continuation and `radius` by projection. `sigma` is SPGL1's
// root finding (van den Berg and Friedlander, 2008): the radius follows Newton's method on the
// Pareto curve, in its inexact form, which is the dual bound.
import type { Steps } from '../../core/iteration.js';
import { norm } from '../../linalg/vector.js';
import type { Floats } from '../../wasm/array.js';
import { combine, dot } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import type { Problem } from '../problem.js';
import type { Attempt, Budget } from './attempt.js';
import type { Certificate, Point } from './certificate.js';
import { continued } from './continuation.js';
import { Descent } from './descent.js';

/** Root finding hands over to multipliers at this share of ‖y‖, if sigma is well below it. */
const SMALL_RESIDUAL = 0.05;

/** Steps before the first update of the multiplier, and how many more each later one gets. */
const INTERVAL = { first: 10, growth: 3 };

/** Takes one step towards the goal, from x with these figures, and returns the new figures. */
type Stepper = (point: Point) => Point;

/**
 * The method of multipliers for ‖y − A·x‖ ≤ sigma: the penalised problem at a fixed λ, for a y that
 * is shifted until the constraint holds. The residual that gives the bound then stays large, where
 * a vanishing one would drown in rounding.
 */
function multiplierStepper(
  scope: Scope,
  { y }: Problem,
  descent: Descent,
  certificate: Certificate,
  lambda: number,
): Stepper {
  const [multiplier, shift, residual] = [0, 1, 2].map(() => scope.zeros(y.kind, y.length));
  let [interval, steps] = [INTERVAL.first, 0];
  return () => {
    if (++steps >= interval) {
      [interval, steps] = [interval + INTERVAL.growth, 0];
      // Of multiplier + residual, the constraint allows a length sigma; the rest is the new multiplier.
      combine(shift, 1, multiplier, 1, residual);
      const allowed = Math.min(1, certificate.goal.value / norm(shift) || 0);
      combine(multiplier, 1 - allowed, shift, 0, shift);
      combine(shift, 1, multiplier, -allowed, shift);
      combine(residual, 1, y, 1, shift);
      descent.retarget(residual);
    }
    descent.stepWithLambda(lambda);
    const { x, r, c } = descent.current;
    combine(residual, 1, r, -1, shift);
    return { ...certificate.measure(x, c, dot(r, r), dot(y, r)), misfit: dot(residual, residual) };
  };
}

/** Solves from the estimate in x. */
export function* gradientSteps(
  scope: Scope,
  problem: Problem,
  x: Floats,
  certificate: Certificate,
  { maxIterations }: Budget,
): Steps<Attempt> {
  const { goal, tolerance } = certificate;
  const descent = new Descent(scope, problem, certificate.penalty, x);
  const measure = (): Point => {
    const { x, r, c } = descent.current;
    return certificate.measure(x, c, dot(r, r));
  };
  const small = SMALL_RESIDUAL * norm(problem.y);
  let lambda = Infinity;
  let step: Stepper = ({ level, misfit }) => {
    if (goal.form === 'lambda') {
      descent.stepWithLambda((lambda = continued(lambda, goal.value, level)));
    } else if (goal.form === 'radius') {
      descent.stepWithinRadius(goal.value);
    } else {
      descent.stepWithinRadius(certificate.roughBound * (1 + tolerance / 2));
      if (goal.value < small / 4 && misfit < small ** 2 && descent.lambda > 0) {
        step = multiplierStepper(scope, problem, descent, certificate, descent.lambda);
      }
    }
    return measure();
  };

  let point = measure();
  let iterations = 0;
  for (
    let stop = false;
    !stop && !certificate.holds(point) && iterations < maxIterations;
    iterations++
  ) {
    point = step(point);
    const residual = Math.sqrt(point.misfit);
    stop = yield { stage: 'gradient', fraction: certificate.progress(point), residual };
  }
  x.set(descent.current.x);
  return { iterations, point, end: certificate.holds(point) ? 'finished' : 'stopped' };
}
