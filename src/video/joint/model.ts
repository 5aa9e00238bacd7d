// frame t = sceneGain·view t(scene) + residualGain·η t, with x = (scene, η 0, η 1, …).
import { estimateNorm } from '../../operators/norm.js';
import type { BoundMaps, BoundOperator } from '../../operators/operator.js';
import type { Floats, Pixels } from '../../wasm/array.js';
import { affine, combine } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import type { ClipProblem } from './clip-problem.js';
import type { Scene } from './scene.js';

export interface Gains {
  scene: number;
  residual: number;
}

export interface Model {
  readonly clip: ClipProblem;
  readonly scene: Scene | undefined;
  readonly scenePixels: number;
  /** How many frames, from the first, have an η. */
  readonly residuals: number;
  /** They give `A` a norm of about 1, and `sceneAlone` does so for `sceneOperator`. */
  readonly gains: Gains & { sceneAlone: number };
  /** From one component of x to the clip's readings. */
  readonly A: BoundOperator;
  /** The unknowns of each component in turn. They start at zero. */
  readonly x: Pixels;
  /** From the scene's part of x alone to the readings, with this gain. */
  sceneOperator(gain: number): BoundOperator;
  /** Writes the frames for x into the clip's job, or only one of their two terms. */
  render(only?: keyof Gains): void;
}

/** The norms of the two terms, where there are both. The denoising loop diverges past a total of 1. */
const SHARED_GAINS: Gains = { scene: 0.645, residual: 0.76 };

export function bindModel(
  scope: Scope,
  clip: ClipProblem,
  scene: Scene | undefined,
  residuals: number,
): Model {
  const { job } = clip;
  const pixels = clip.width * clip.height;
  const scenePixels = scene ? scene.width * scene.height : 0;
  const cols = scenePixels + residuals * pixels;
  const [frames, term] = [job.A.cols, scenePixels].map((length) => scope.allocate('f32', length));
  const split = (x: Floats): Floats[] => [x.subarray(0, scenePixels), x.subarray(scenePixels)];

  const synthesis = (gains: Gains): BoundMaps => ({
    apply(out, x) {
      const [picture, etas] = split(x);
      if (scene) affine(term, gains.scene, picture, 0);
      else out.fill(0);
      scene?.views.forEach((view, t) => view.apply(out.part(t, pixels), term));
      const changed = out.subarray(0, etas.length);
      combine(changed, 1, changed, gains.residual, etas);
    },
    adjoint(out, y) {
      const [picture, etas] = split(out);
      picture.fill(0);
      scene?.views.forEach((view, t) => {
        view.adjoint(term, y.part(t, pixels));
        combine(picture, 1, picture, gains.scene, term);
      });
      affine(etas, gains.residual, y, 0);
    },
  });
  const operatorWith = (gains: Gains, length: number): BoundOperator => {
    const { apply, adjoint } = synthesis(gains);
    return {
      rows: job.A.rows,
      cols: length,
      apply(out, x) {
        apply(frames, x);
        job.A.apply(out, frames);
      },
      adjoint(out, y) {
        job.A.adjoint(frames, y);
        adjoint(out, frames);
      },
    };
  };

  const sceneOperator = (gain: number): BoundOperator =>
    operatorWith({ scene: gain, residual: 0 }, scenePixels);
  const sceneNorm = scene ? estimateNorm(sceneOperator(1), 'f32', { tolerance: 0.01 }) : 0;
  const sceneAlone = 1 / Math.max(1, 1.02 * sceneNorm);
  const gains = {
    sceneAlone,
    scene: (residuals > 0 ? SHARED_GAINS.scene : 1) * sceneAlone,
    residual: scene ? SHARED_GAINS.residual : 1,
  };
  const x = scope.zeros('f32', job.components * cols);
  return {
    clip,
    scene,
    scenePixels,
    residuals,
    gains,
    A: operatorWith(gains, cols),
    x,
    sceneOperator,
    render(only) {
      const { apply } = synthesis(only ? { scene: 0, residual: 0, [only]: gains[only] } : gains);
      for (let c = 0; c < job.components; c++) apply(job.x.part(c, job.A.cols), x.part(c, cols));
    },
  };
}
