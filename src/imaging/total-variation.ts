// The picture of least isotropic total variation that fits the readings to within their noise, by
// over-relaxed Chambolle-Pock:
//
//   x̃ = project(x + τ·div p);   p̃ = clip(p + ∇(2x̃ − x)/(8τ));   (x, p) += 1.8·((x̃, p̃) − (x, p))
//
// The projection is u + Aᵀλ, and λ takes one warm-started step each time. That is exact where A has
// orthonormal rows, and converges along with the rest where it does not.
import { norm, standardDeviation } from '../linalg/vector.js';
import type { Pixels } from '../wasm/array.js';
import { addDivergence, affine, combine, relaxTotalVariation } from '../wasm/kernels.js';
import { RESIDUAL_GOAL } from './denoising-loop.js';
import { fitReadings } from './fit-readings.js';
import type { Method } from './job.js';

const RELAXATION = 1.8;

/** τ, against the picture's standard deviation. */
const STEP = 0.12;

/** It ends when a step moves the picture by less than this share of the survey's error. */
const TOLERANCE = 0.015;
const MAX_STEPS = 500;

/** The time that it usually takes, in steps of the survey. */
export const TV_COST = 25;

export const totalVariation: Method = function* (scope, job, { noise, errors }) {
  const { A, y, x, width, components, constrain } = job;
  const pixels = A.cols;
  // The kernels read one value past the planes, and one row before the dual field.
  const [current, next] = [0, 1].map(() =>
    scope
      .zeros('f32', x.length + 1)
      .subarray(0, x.length)
      .set(x),
  );
  const dualPlane = (): Pixels => scope.zeros('f32', width + pixels).subarray(width);
  const parts = Array.from({ length: components }, (_, component) => ({
    current: current.part(component, pixels),
    next: next.part(component, pixels),
    px: dualPlane(),
    py: dualPlane(),
    lambda: scope.zeros('f32', A.rows),
    /** Aᵀλ */
    pull: scope.zeros('f32', pixels),
    deviation: standardDeviation(x.part(component, pixels)) || 1,
  }));
  const residual = scope.allocate('f32', A.rows);
  const push = constrain && scope.zeros('f32', x.length);

  const size = Math.hypot(...parts.map(({ deviation }) => deviation));
  const tolerance = TOLERANCE * Math.min(0.25, Math.hypot(...errors) / size || 0.25);
  let stopped = false;
  for (
    let step = 1, change = Infinity;
    step <= MAX_STEPS && change > tolerance && !stopped;
    step++
  ) {
    parts.forEach((part, component) => {
      const { lambda, pull } = part;
      addDivergence(part.next, part.current, STEP * part.deviation, part.px, part.py, width);
      if (push) combine(part.next, 1, part.next, 1, push.part(component, pixels));
      if (A.orthonormalRows) lambda.fill(0);
      else combine(pull, 1, pull, 1, part.next);
      A.apply(residual, A.orthonormalRows ? part.next : pull);
      combine(residual, 1, y.part(component, A.rows), -1, residual);
      combine(lambda, 1, lambda, 1, residual);
      const radius = RESIDUAL_GOAL * noise[component] * Math.sqrt(A.rows);
      affine(lambda, Math.max(0, 1 - radius / (norm(lambda) || 1)), lambda, 0);
      A.adjoint(pull, lambda);
      combine(part.next, 1, part.next, 1, pull);
    });
    if (push) {
      // The constraint's own multiplier, as in Dykstra's projection onto two sets.
      combine(push, 1, next, -1, push);
      constrain(next.set(push));
      combine(push, 1, next, -1, push);
    }
    let squares = 0;
    for (const part of parts) {
      squares += relaxTotalVariation(
        part.current,
        part.next,
        part.px,
        part.py,
        width,
        1 / (8 * STEP * part.deviation),
        RELAXATION,
      );
    }
    change = step === 1 ? 1 : Math.sqrt(squares / pixels) / size;
    stopped = yield {
      stage: 'tv',
      fraction: Math.log(change || tolerance) / Math.log(tolerance),
      residual: change,
    };
  }
  x.set(next);
  if (!A.orthonormalRows) fitReadings(job, noise);
  return stopped;
};
