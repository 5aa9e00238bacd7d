// Accelerated proximal gradient steps, for supports too large to factor. A step costs one product
// each way, and memory is a few vectors. `lambda` is reached by continuation and `radius` by
// projection. `sigma` is SPGL1's root finding (van den Berg and Friedlander, 2008): the radius
// follows Newton's method on the Pareto curve, in its inexact form, which is the dual bound.
import type { Steps } from '../../core/iteration.js';
import { norm } from '../../linalg/vector.js';
import type { Floats } from '../../wasm/array.js';
import { combine, dot } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import { epsilonOf, residualOf, type Problem } from '../problem.js';
import type { Attempt } from './active-set.js';
import type { Certificate, Point } from './certificate.js';

/** x, its residual r and c = Aᵀr. All three are affine in x, so they extrapolate together. */
interface Iterate {
  x: Floats;
  r: Floats;
  c: Floats;
}

const E = process.env;
/** The curvature that sets the step length is lowered by this each step, and raised when too low. */
const RELAX = +(E.RELAX ?? 0.9);

/** The next λ on the way down to `target`. It falls once the present one is roughly solved. */
export function continued(lambda: number, target: number, level: number): number {
  return level > +(E.C1 ?? 1.3) * lambda ? lambda : Math.max(target, +(E.C2 ?? 0.4) * Math.min(lambda, level));
}

/** Solves from the estimate in x. */
export function* gradientSteps(
  scope: Scope,
  problem: Problem,
  x: Floats,
  certificate: Certificate,
  maxIterations: number,
): Steps<Attempt> {
  const { A, y } = problem;
  const { penalty, goal, tolerance } = certificate;
  const wide = (): Floats => scope.copy(x.kind, x);
  const iterate = (): Iterate => ({ x: wide(), r: scope.zeros(x.kind, A.rows), c: wide() });
  let [current, next] = [iterate(), iterate()];
  const ahead = iterate();
  const measure = ({ x, r, c }: Iterate): Point => {
    A.adjoint(c, r);
    return certificate.measure(x, c, dot(r, r));
  };
  const move = wide();
  const image = scope.allocate(x.kind, A.rows);
  const noise = 4 * epsilonOf(x) * norm(y);

  residualOf(current.r, problem, current.x);
  let point = measure(current);
  // |Aᵀr|²/|r|² is a curvature that A really has. The first steps correct it.
  let curvature = dot(current.c, current.c) / point.misfit || 1;
  let [lambda, radius, threshold] = [Infinity, goal.form === 'radius' ? goal.value : 0, 0];
  let momentum = 1;
  let weight = 0;
  let iterations = 0;
  let stop = false;

  for (; !stop && !certificate.holds(point) && iterations < maxIterations; iterations++) {
    if (goal.form === 'lambda') lambda = continued(lambda, goal.value, point.level);
    if (goal.form === 'sigma') {
      const sub = radius * point.level - point.overlap;
      const gain = point.misfit - goal.value * Math.sqrt(point.misfit);
      if (!E.ETA || sub <= +E.ETA * gain) radius = certificate.bound * (1 + 0.9 * tolerance);
    }

    // `next` still holds the iterate before the current one.
    for (const part of ['x', 'r', 'c'] as const) {
      combine(ahead[part], 1 + weight, current[part], -weight, next[part]);
    }
    curvature *= RELAX;
    for (;;) {
      combine(next.x, 1, ahead.x, 1 / curvature, ahead.c);
      threshold =
        goal.form === 'lambda' ? lambda / curvature : penalty.thresholdFor(next.x, radius, threshold);
      penalty.shrink(next.x, next.x, threshold);
      residualOf(next.r, problem, next.x);
      combine(move, 1, next.x, -1, ahead.x);
      combine(image, 1, next.r, -1, ahead.r);
      const [length, change] = [norm(move), norm(image) - noise];
      if (length === 0 && change <= 0) curvature /= RELAX;
      if (!(length > 0 && change > Math.sqrt(curvature) * length)) break;
      curvature = Math.max(1.5 * curvature, (change / length) ** 2);
    }
    // Momentum that has turned uphill is dropped (O'Donoghue and Candès, 2015).
    combine(ahead.x, 1, next.x, -1, current.x);
    if (dot(move, ahead.x) < 0) momentum = 1;
    const following = (1 + Math.sqrt(1 + 4 * momentum ** 2)) / 2;
    [weight, momentum] = [(momentum - 1) / following, following];

    [current, next] = [next, current];
    point = measure(current);
    const residual = Math.sqrt(point.misfit);
    stop = yield { stage: 'gradient', fraction: certificate.progress(point), residual };
  }
  x.set(current.x);
  return { iterations, point, end: certificate.holds(point) ? 'finished' : 'stopped' };
}
