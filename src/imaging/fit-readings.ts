import { conjugateGradients } from '../linalg/conjugate-gradients.js';
import { rms } from '../linalg/vector.js';
import type { Floats } from '../wasm/array.js';
import { combine } from '../wasm/kernels.js';
import { withScope } from '../wasm/scope.js';
import { trustIn } from './denoising-loop.js';
import type { Job } from './job.js';

/** Each further step reaches directions that the masks see less, and so amplifies more noise. */
const MAX_STEPS = 12;

/** Adds to an estimate the least change that explains the part of its residual that is not noise. */
export function fitReadings({ A, x, y }: Job, noise: number[]): void {
  withScope((scope) => {
    const [residual, weights] = [0, 1].map(() => scope.allocate('f32', A.rows));
    const change = scope.allocate('f32', A.cols);
    noise.forEach((sigma, component) => {
      const plane = x.part(component, A.cols);
      A.apply(residual, plane);
      combine(residual, 1, y.part(component, A.rows), -1, residual);
      const trust = trustIn(rms(residual), sigma);
      if (trust === 0) return;
      A.adjoint(change, residual);
      if (!A.orthonormalRows && trust > 0.99) {
        // Conjugate gradients on Aᵀ·A·change = Aᵀ·residual, from zero, find the least such change.
        const normal = (out: Floats, input: Floats): void => {
          A.apply(weights, input);
          A.adjoint(out, weights);
        };
        conjugateGradients(change, normal, scope.copy('f32', change), {
          tolerance: 1e-3,
          maxIterations: MAX_STEPS,
        });
      }
      combine(plane, 1, plane, trust, change);
    });
  });
}
