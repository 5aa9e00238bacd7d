// From the coefficients that were read to a picture.
import { NumericalError } from '../../core/errors.js';
import { mapSteps, type Steps } from '../../core/iteration.js';
import { evenSampleOf, quantileOf } from '../../core/statistics.js';
import type { Raster } from '../../core/types.js';
import type { Job } from '../../imaging/job.js';
import { denoising, type Quality } from '../../imaging/qualities.js';
import { mean, normalise, rescale } from '../../linalg/vector.js';
import type { BoundOperator } from '../../operators/operator.js';
import type { Ints, Pixels } from '../../wasm/array.js';
import { affine, combine, findNonFinite, gather, scatterAdd } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import { tallyOf, type Coefficients } from './coefficients.js';
import type { PatchGrid } from './grid.js';

/**
 * What fills in the atoms that were not read: zeros, or a reconstruction of this quality.
 * @inline
 */
export type Estimate = 'zeros' | Quality;
export const ESTIMATES: readonly Estimate[] = ['zeros', 'fast', 'balanced', 'best'];

/** Takes a picture to its coefficients in `slots`. */
function bindReadings(scope: Scope, grid: PatchGrid, slots: Ints): BoundOperator {
  const plan = grid.bind(scope);
  const all = scope.allocate('f32', grid.slots);
  return {
    rows: slots.length,
    cols: grid.picture.width * grid.picture.height,
    // Overlaps spoil this, but their averaging keeps x += Aᵀ(y − A·x) from overshooting.
    orthonormalRows: true,
    apply(out, x) {
      plan.forward(all, x);
      gather(out, all, slots);
    },
    adjoint(out, y) {
      scatterAdd(y, slots, all.fill(0));
      plan.inverse(out, all);
    },
  };
}

/** Coefficients decay so that those not read hold about this many times count·median² of energy. */
const UNREAD_ENERGY = 0.7;

/** The most coefficients that are sorted to find that median. */
const SAMPLE = 2048;

/** A guess at the rms error of the picture that takes the unread coefficients for zeros. */
function errorOfZeros(grid: PatchGrid, y: Pixels): number {
  const pixels = grid.patches * grid.basis.width * grid.basis.height;
  if (y.length === pixels) return 0;
  const sample = y.length > SAMPLE ? evenSampleOf(y.view(), SAMPLE) : y.view();
  return quantileOf(sample.map(Math.abs), 0.5) * Math.sqrt((UNREAD_ENERGY * y.length) / pixels);
}

/** The rms of the coefficients' noise. */
function noiseOf(grid: PatchGrid, read: Coefficients, spreads: Float64Array): number {
  const { byNode } = tallyOf(grid, read);
  const energy = byNode.reduce((total, count, node) => total + count * spreads[node] ** 2, 0);
  return Math.sqrt(energy / read.slots.length);
}

function checkHeld(values: Pixels): void {
  if (findNonFinite(values) >= 0)
    throw new NumericalError('picture', 'values that Float32 can hold', 'larger ones');
}

/** Reconstructs x from y, which is of about unit size, as `error` and `noise` are. */
function* fillInSteps(
  scope: Scope,
  job: Job,
  error: number,
  noise: number,
  quality: Quality,
): Steps<void> {
  const { A, x, y } = job;
  A.adjoint(x, y);
  if (error + noise === 0) return;
  // The denoisers work on a picture without its level.
  const [level, flat] = [mean(x), scope.allocate('f32', y.length)];
  A.apply(flat, scope.allocate('f32', x.length).fill(level));
  combine(y, 1, y, -1, flat);
  affine(x, 1, x, -level);
  const findings = { errors: [Math.max(1e-6, Math.hypot(error, noise))], noise: [noise] };
  yield* denoising.choose({ quality }).run(scope, job, findings);
  affine(x, 1, x, level);
}

/** `spreads` has the standard deviation of the noise on each node's coefficient. */
export function* pictureSteps(
  scope: Scope,
  grid: PatchGrid,
  read: Coefficients,
  spreads: Float64Array,
  estimate: Estimate,
): Steps<Raster> {
  const { width, height } = grid.picture;
  if (read.slots.length === 0) return { width, height, data: new Float32Array(width * height) };
  const A = bindReadings(scope, grid, read.slots);
  const [x, y] = [scope.allocate('f32', width * height), scope.copy('f32', read.values)];
  checkHeld(y);
  if (estimate === 'zeros') A.adjoint(x, y);
  else {
    const unit = normalise(y);
    const noise = Math.min(1e3, noiseOf(grid, read, spreads) / unit);
    const job = { width, height, A, components: 1, x, y };
    const steps = fillInSteps(scope, job, errorOfZeros(grid, y), noise, estimate);
    yield* mapSteps(steps, (step) => ({ ...step, residual: unit * step.residual }));
    rescale(x, unit, x);
  }
  checkHeld(x);
  return { width, height, data: x.read() };
}
