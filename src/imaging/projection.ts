// Projection onto the pictures that fit the readings, |y − A·x| ≤ 0.7·σ·√M, for use inside a loop.
//
// The projection of u is u + Aᵀλ, and each call takes one step towards λ from the last call's. That
// is exact where A has orthonormal rows, and otherwise converges along with the caller's loop. A
// constraint on the pixels keeps a multiplier in the same way, as in Dykstra's method.
import { norm } from '../linalg/vector.js';
import type { Pixels } from '../wasm/array.js';
import { affine, combine } from '../wasm/kernels.js';
import type { Scope } from '../wasm/scope.js';
import { RESIDUAL_GOAL } from './denoising-loop.js';
import type { Job } from './job.js';

/** The function projects all the planes in place. */
export function bindProjection(
  scope: Scope,
  { A, y, x, constrain }: Job,
  noise: number[],
): (planes: Pixels) => void {
  const residual = scope.allocate('f32', A.rows);
  const parts = noise.map((sigma, component) => ({
    y: y.part(component, A.rows),
    radius: RESIDUAL_GOAL * sigma * Math.sqrt(A.rows),
    lambda: scope.zeros('f32', A.rows),
    /** Aᵀλ */
    pull: scope.zeros('f32', A.cols),
  }));

  function ontoReadings(planes: Pixels): void {
    parts.forEach(({ y, radius, lambda, pull }, component) => {
      const plane = planes.part(component, A.cols);
      if (A.orthonormalRows) lambda.fill(0);
      else combine(pull, 1, pull, 1, plane);
      A.apply(residual, A.orthonormalRows ? plane : pull);
      combine(residual, 1, y, -1, residual);
      combine(lambda, 1, lambda, 1, residual);
      affine(lambda, Math.max(0, 1 - radius / (norm(lambda) || 1)), lambda, 0);
      A.adjoint(pull, lambda);
      combine(plane, 1, plane, 1, pull);
    });
  }
  if (!constrain) return ontoReadings;

  const push = scope.zeros('f32', x.length);
  return (planes) => {
    combine(planes, 1, planes, 1, push);
    ontoReadings(planes);
    combine(push, 1, planes, -1, push);
    constrain(planes.set(push));
    combine(push, 1, planes, -1, push);
  };
}
