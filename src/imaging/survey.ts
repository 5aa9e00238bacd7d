// A short first reconstruction that never sees a few of the readings. How well it predicts them tells
// how hard the scene is, how noisy the readings are, and whether they belong to the masks at all.
import type { Steps } from '../core/iteration.js';
import { covarianceOf, meanOf, varianceOf } from '../core/statistics.js';
import { rms, standardDeviation } from '../linalg/vector.js';
import { affine, gather, scatterAdd } from '../wasm/kernels.js';
import type { Scope } from '../wasm/scope.js';
import { dctDenoiser } from './denoisers/dct.js';
import { denoisingStage } from './denoising-loop.js';
import type { Findings, Job } from './job.js';

export const SURVEY_STEPS = 14;

/** The last threshold, against the picture's standard deviation. */
const LAST_THRESHOLD = 0.15;

/** A relative rise of the held-out error below this, or below its own standard error, is no sign of noise. */
const LEAST_RISE = 0.005;

/** The share of the error that is put down to noise nears the greatest over a rise of this size. */
const RISE_SCALE = 0.05;
const GREATEST_NOISE_SHARE = 0.7;

/** More held-out readings than this would tell nothing new; fewer than the least tell nothing. */
const [LEAST_HELD_OUT, MOST_HELD_OUT] = [4, 4096];

/** The usual error of a picture from few readings, against its standard deviation. */
const USUAL_ERROR = 0.25;

/** How well a capture predicts readings that were held out from its reconstruction. */
export interface Validation {
  /** Near 1 for a good capture. Near 0 if the readings do not belong to the masks, or are noise. */
  correlation: number;
  /** The number of readings held out. */
  count: number;
}

export interface Survey extends Findings {
  /** Undefined if there are too few readings to spare any. */
  validation: Validation | undefined;
  stopped: boolean;
}

/** Evenly spread over the second half, since an ordered family puts its coarse patterns first. */
function heldOutRows(rows: number): Int32Array {
  const count = Math.min(MOST_HELD_OUT, Math.floor(Math.max(rows / 20, Math.min(rows / 8, 128))));
  return Int32Array.from(
    { length: count < LEAST_HELD_OUT ? 0 : count },
    (_, i) => rows - 1 - Math.floor((i * rows) / (2 * count)),
  );
}

const meanSquare = (values: Float32Array): number => varianceOf(values) + meanOf(values) ** 2;

/**
 * The error and the noise, from the held-out residuals of each step. As the threshold falls the
 * estimate starts to fit the noise, so the held-out error rises again from its least value. The
 * further it rises, the more of that least error is noise.
 */
function readCurve(residuals: Float32Array[]): { error: number; noise: number } {
  const squares = residuals.map(meanSquare);
  const least = Math.min(...squares);
  if (least === 0) return { error: 0, noise: 0 };
  const [best, last] = [residuals[squares.indexOf(least)], residuals[residuals.length - 1]];
  const changes = last.map((value, i) => (value ** 2 - best[i] ** 2) / (2 * least));
  const rise = meanOf(changes) - Math.sqrt(varianceOf(changes) / changes.length) - LEAST_RISE;
  const noiseShare = GREATEST_NOISE_SHARE * (1 - Math.exp(-Math.max(0, rise) / RISE_SCALE));
  return { error: Math.sqrt(least), noise: Math.sqrt(noiseShare * least) };
}

/** Leaves its estimate in `job.x`, which must hold zeros. `noise` is in the units of y, if it is known. */
export function* survey(scope: Scope, job: Job, noise: number | undefined): Steps<Survey> {
  const { A, y, x, components } = job;
  const each = <Value>(make: (component: number) => Value): Value[] =>
    Array.from({ length: components }, (_, component) => make(component));
  const rows = scope.copy('i32', heldOutRows(A.rows));
  const held = scope.allocate('f32', rows.length);
  const curves = each((): Float32Array[] => []);
  const starts = each((component) => rms(y.part(component, A.rows)));
  const deviation = (component: number): number => standardDeviation(x.part(component, A.cols));

  const stopped = yield* denoisingStage(job, {
    name: 'survey',
    steps: SURVEY_STEPS,
    noise: each(() => noise ?? 0),
    denoise: dctDenoiser(scope, job),
    // Until x has taken shape, its standard deviation is at least that of Aᵀy.
    thresholds: (component) => [
      2 * starts[component],
      LAST_THRESHOLD *
        Math.max(deviation(component), starts[component] * Math.sqrt(A.rows / A.cols)),
    ],
    inspect(residual, component) {
      gather(held, residual, rows);
      curves[component].push(held.read());
      affine(held, -1, held, 0);
      scatterAdd(held, rows, residual);
    },
  });

  if (rows.length === 0) {
    const errors = each((component) => Math.hypot(USUAL_ERROR * deviation(component), noise ?? 0));
    return { errors, noise: each(() => noise ?? 0), validation: undefined, stopped };
  }
  // x started at zero, so the first residual is y itself.
  const [readings] = curves[0];
  const predicted = curves[0][curves[0].length - 1].map((residual, i) => readings[i] - residual);
  const correlation =
    covarianceOf(readings, predicted) /
    (Math.sqrt(varianceOf(readings) * varianceOf(predicted)) || 1);
  const found = curves.map(readCurve);
  return {
    errors: found.map(({ error }) => error),
    noise: found.map((component) => noise ?? component.noise),
    validation: { correlation, count: rows.length },
    stopped,
  };
}
