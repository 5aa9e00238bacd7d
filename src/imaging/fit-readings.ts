import { leastChange } from '../camera/least-change.js';
import { rms } from '../linalg/vector.js';
import { residualOf } from '../solvers/problem.js';
import { combine } from '../wasm/kernels.js';
import { withScope } from '../wasm/scope.js';
import { trustIn } from './denoising-loop.js';
import type { Job } from './job.js';

/** Each further step reaches directions that the masks see less, and so amplifies more noise. */
const EFFORT = { tolerance: 1e-3, maxIterations: 12 };

/** Adds to an estimate the least change that explains the part of its residual that is not noise. */
export function fitReadings({ A, x, y }: Job, noise: number[]): void {
  withScope((scope) => {
    const residual = scope.allocate('f32', A.rows);
    const change = scope.allocate('f32', A.cols);
    noise.forEach((sigma, component) => {
      const plane = x.part(component, A.cols);
      residualOf(residual, { A, y: y.part(component, A.rows) }, plane);
      const trust = trustIn(rms(residual), sigma);
      if (trust === 0) return;
      if (trust > 0.99) leastChange(change, A, residual, EFFORT);
      else A.adjoint(change, residual);
      combine(plane, 1, plane, trust, change);
    });
  });
}
