// Gradient projection for sparse reconstruction (Figueiredo, Nowak and Wright, 2007), in its
// monotone Barzilai-Borwein form, with continuation. With x = u − v and u, v ≥ 0 the penalised
// problem is a quadratic programme with bounds.
import type { Steps } from '../../core/iteration.js';
import type { Floats } from '../../wasm/array.js';
import { clamp, combine, dot } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import { residualOf, type Problem } from '../problem.js';
import type { Attempt, Budget } from './attempt.js';
import type { Certificate, Point } from './certificate.js';
import { continued } from './continuation.js';

/** The residual is updated step by step, and computed afresh this often. */
const REFRESH = 32;

/** Solves the penalised problem from the estimate in x. */
export function* gpsrSteps(
  scope: Scope,
  problem: Problem,
  x: Floats,
  certificate: Certificate,
  { maxIterations }: Budget,
): Steps<Attempt> {
  const { A } = problem;
  const { penalty, goal } = certificate;
  const [c, direction, part, move, slopes] = [0, 1, 2, 3, 4].map(() =>
    scope.allocate(x.kind, A.cols),
  );
  const [r, image] = [0, 1].map(() => scope.allocate(x.kind, A.rows));
  const measure = (afresh: boolean): Point => {
    if (afresh) residualOf(r, problem, x);
    A.adjoint(c, r);
    return certificate.measure(x, c, dot(r, r));
  };

  let point = measure(true);
  let stepLength = point.misfit / dot(c, c) || 1;
  let lambda = Infinity;
  let iterations = 0;
  let stop = false;
  while (!stop && !certificate.holds(point) && iterations < maxIterations) {
    lambda = continued(lambda, goal.value, point.level);
    let [descent, squaredLength] = [0, 0];
    direction.fill(0);
    for (const sign of penalty.nonNegative ? [1] : [1, -1]) {
      // `part` is u or v, and `slopes` is minus the gradient in it.
      combine(part, sign, x, 0, x);
      clamp(part, part, 0, Infinity);
      combine(slopes, sign, c, -lambda, penalty.weights);
      combine(move, 1, part, stepLength, slopes);
      clamp(move, move, 0, Infinity);
      combine(move, 1, move, -1, part);
      combine(direction, 1, direction, sign, move);
      descent += dot(move, slopes);
      squaredLength += dot(move, move);
    }
    A.apply(image, direction);
    const curvature = dot(image, image);
    const share = curvature > 0 ? Math.min(1, descent / curvature) : 1;
    combine(x, 1, x, share, direction);
    combine(r, 1, r, -share, image);
    if (curvature > 0) stepLength = Math.min(squaredLength / curvature, 1e3 * stepLength);

    point = measure(++iterations % REFRESH === 0);
    if (certificate.holds(point)) point = measure(true);
    const residual = Math.sqrt(point.misfit);
    stop = yield { stage: 'gpsr', fraction: certificate.progress(point), residual };
  }
  return { iterations, point, end: certificate.holds(point) ? 'finished' : 'stopped' };
}
