// A still camera's clip as a background plus a sparse foreground, with neither known beforehand.
import type { RawReadings } from '../../camera/readings.js';
import { checkChoice, checkInteger } from '../../core/check.js';
import { ArgumentRangeError, ArgumentTypeError } from '../../core/errors.js';
import {
  asPart,
  runMethod,
  runMethodAsync,
  runSteps,
  type AsyncRunOptions,
  type RunOptions,
  type Steps,
} from '../../core/iteration.js';
import { Random } from '../../linalg/random.js';
import type { Raster } from '../../core/types.js';
import { readResult } from '../../linalg/boundary.js';
import { fillNormal, norm } from '../../linalg/vector.js';
import { leastSquaresSteps } from '../../operators/least-squares.js';
import { sparcsSteps } from '../../solvers/low-rank/sparcs.js';
import { residualOf } from '../../solvers/problem.js';
import { combine } from '../../wasm/kernels.js';
import { stepsWithScope, withScope, type Scope } from '../../wasm/scope.js';
import { bindClip, type ClipProblem } from '../joint/clip-problem.js';
import { checkClip, type Cameras, type ClipReadingOptions } from '../clip-readings.js';
import type { Exposed } from '../frame.js';
import { bindModel } from '../joint/model.js';
import { stillScene } from '../joint/scene.js';
import { MODEL_OPTIONS, solveModel, type Report } from '../joint/solve-model.js';

/** The options of {@link separateBackground}. */
export interface SeparationOptions extends ClipReadingOptions {
  /**
   * `'denoising'`, the default, takes the background for one natural picture. `'sparcs'` takes it
   * for a matrix of low rank, so its light may change, but it fails unless only a few percent of the
   * pixels move.
   */
  method?: 'denoising' | 'sparcs';
  /** For `'sparcs'`: the background's rank. 1 if left out. */
  rank?: number;
  /** For `'sparcs'`: the foreground's pixels in all the frames. An eighth of the spare readings if left out. */
  sparsity?: number;
}

/** Each frame is its background plus its foreground. */
export interface Separation extends Report {
  /** The whole pictures, in the scene's units. */
  frames: Raster[];
  /** For each frame, what stands still. */
  backgrounds: Raster[];
  /** For each frame, what moves. */
  foregrounds: Raster[];
}

type Parts = Omit<Separation, 'backgrounds'>;

const OPTIONS = [...MODEL_OPTIONS, 'rank', 'sparsity'] as const;

/** SpaRCS has no prior on the background's pixels, so it needs this many readings for each. */
const READINGS_PER_UNKNOWN = 2;
const MOST_UNEXPLAINED = 0.15;
const MOST_UNSEEN = 0.05;
const MOST_SPARCS_STEPS = 60;

function* byDenoising(scope: Scope, clip: ClipProblem, sample: Exposed): Steps<Parts> {
  const model = bindModel(scope, clip, stillScene(clip, clip.count), clip.count);
  const { warnings, stopped } = yield* solveModel(scope, model, sample, 'denoising');
  model.render('residual');
  const foregrounds = clip.parts();
  model.render();
  return { frames: clip.frames(), foregrounds, warnings, stopped };
}

/** Refuses readings that cannot fix the background: too few, or through nearly the same masks. */
function checkCoverage(scope: Scope, clip: ClipProblem, unknowns: number): void {
  const hint = "Use more frames, other masks in each frame, or the method 'denoising'.";
  const { rows } = clip.job.A;
  const needed = READINGS_PER_UNKNOWN * unknowns;
  if (rows < needed)
    throw new ArgumentRangeError(
      'readings',
      `at least ${needed} patterns in all for 'sparcs'`,
      String(rows),
      hint,
    );
  // The share of a random still picture that the clip cannot see.
  const A = bindModel(scope, clip, stillScene(clip, clip.count), 0).sceneOperator(1);
  const [probe, found] = [
    fillNormal(scope.allocate('f32', A.cols), new Random(0)),
    scope.allocate('f32', A.cols),
  ];
  const seen = scope.allocate('f32', rows);
  A.apply(seen, probe);
  runSteps(leastSquaresSteps(found, A, seen, { maxIterations: 12 }));
  combine(found, 1, probe, -1, found);
  const unseen = (norm(found) / norm(probe)) ** 2;
  if (unseen > MOST_UNSEEN)
    throw new ArgumentRangeError(
      'cameras',
      "masks that together see the whole background for 'sparcs'",
      `masks that miss ${Math.round(100 * unseen)}% of it`,
      hint,
    );
}

function* bySparcs(
  scope: Scope,
  clip: ClipProblem,
  { rank = 1, sparsity }: SeparationOptions,
): Steps<Parts> {
  const { A, x, y, components } = clip.job;
  const shape = { rows: clip.count, cols: clip.width * clip.height };
  checkInteger('rank', rank, { min: 1, max: Math.min(shape.rows, shape.cols) });
  withScope((inner) => checkCoverage(inner, clip, rank * shape.cols));
  const spare = Math.min(A.rows, A.cols) - rank * shape.cols;
  const settings = {
    ...shape,
    rank,
    sparsity: checkInteger('sparsity', sparsity ?? Math.floor(spare / 8), { min: 0, max: spare }),
    maxIterations: MOST_SPARCS_STEPS,
  };
  const lowRank = scope.zeros('f32', x.length);
  let stopped = false;
  for (let c = 0; c < components && !stopped; c++) {
    const parts = { lowRank: lowRank.part(c, A.cols), sparse: x.part(c, A.cols) };
    const steps = stepsWithScope((own) =>
      sparcsSteps(own, { A, y: y.part(c, A.rows) }, parts, settings),
    );
    const { converged, iterations } = yield* asPart(steps, c / components, (c + 1) / components);
    stopped = !converged && iterations < MOST_SPARCS_STEPS;
  }
  const foregrounds = clip.parts();
  combine(x, 1, x, 1, lowRank);
  const unexplained =
    residualOf(scope.allocate('f32', A.rows), { A, y: y.part(0, A.rows) }, x.part(0, A.cols)) /
    norm(y.part(0, A.rows));
  const doubt = `SpaRCS leaves ${Math.round(100 * unexplained)}% of the readings unexplained: the foreground is too large, or the readings too noisy. Try the method 'denoising'.`;
  const warnings = !stopped && unexplained > MOST_UNEXPLAINED ? [doubt] : [];
  return { frames: clip.frames(), foregrounds, warnings, stopped };
}

function separateSteps(
  cameras: Cameras,
  readings: readonly RawReadings[],
  options: SeparationOptions,
): Steps<Separation> {
  const exposures = checkClip(cameras, readings, options);
  checkInteger('readings.length', exposures.length, { min: 2 });
  const method = checkChoice('method', options.method ?? 'denoising', ['denoising', 'sparcs']);
  for (const name of ['rank', 'sparsity'] as const) {
    if (method !== 'sparcs' && options[name] !== undefined)
      throw new ArgumentTypeError(name, "method: 'sparcs' beside it", `'${method}'`);
  }
  return stepsWithScope(function* (scope) {
    const clip = bindClip(scope, exposures);
    const parts = yield* method === 'sparcs'
      ? bySparcs(scope, clip, options)
      : byDenoising(scope, clip, exposures[0]);
    const [whole, moving] = [0, 1].map(() => scope.allocate('f32', parts.frames[0].data.length));
    const backgrounds = parts.frames.map((frame, t) => {
      combine(whole, 1, whole.set(frame.data), -1, moving.set(parts.foregrounds[t].data));
      return { ...frame, data: readResult<Float32Array>(whole) };
    });
    return { ...parts, backgrounds };
  });
}

/**
 * Splits the clip of a still camera into its background and what moves before it. Other masks in
 * each frame give a far sharper background.
 *
 * @example
 * const { backgrounds, foregrounds } = separateBackground(cameras, readingsPerFrame);
 */
export function separateBackground(
  cameras: Cameras,
  readings: readonly RawReadings[],
  options: SeparationOptions & RunOptions = {},
): Separation {
  return runMethod(options, OPTIONS, () => separateSteps(cameras, readings, options));
}

/** `separateBackground`, in slices that leave the event loop free. It can be aborted. */
export async function separateBackgroundAsync(
  cameras: Cameras,
  readings: readonly RawReadings[],
  options: SeparationOptions & AsyncRunOptions = {},
): Promise<Separation> {
  return runMethodAsync(options, OPTIONS, () => separateSteps(cameras, readings, options));
}
