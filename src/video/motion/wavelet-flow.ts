// Shen and Wu's flow (2010): a blend of two sparse estimates, one in wavelets and one in the
// gradient. A sparse flow needs only some of its equations, so RANSAC can leave out the false ones.
import { Random } from '../../linalg/random.js';
import { rms } from '../../linalg/vector.js';
import type { Pixels } from '../../wasm/array.js';
import {
  combine,
  markWithin,
  multiply,
  reciprocalSlope,
  sum,
  weightedNorm,
} from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import { bindConstraint, paddedPlane } from './constraint.js';
import { componentsOf } from './field.js';
import { bindMedian } from './filters.js';
import type { PicturePair } from './pyramid.js';
import { bindGradientEstimator, bindWaveletEstimator, predict } from './sparse-estimators.js';
import { LEAST_ERROR, warpsAt } from './sparse-flow.js';

/** The wavelet estimate's share of the blend (3.9). */
const WAVELET_SHARE = 1 / 3;

/** Equations are divided by their slope, with this share of the usual slope as a floor. */
const LEAST_SLOPE = 0.7;

/** Each of RANSAC's trials fits a `share` of the equations. An inlier is `within` so many mean errors. */
const RANSAC = { trials: 3, share: 0.5, within: 3 };

/** Improves `flow` at one level, and returns the last mismatch. */
export function refineWaveletFlow(
  scope: Scope,
  pair: PicturePair,
  flow: Pixels,
  finest: boolean,
): number {
  const pixels = pair.first.length;
  const all = bindConstraint(scope, pair, flow);
  const [gx, gy, rest, chosen, errors, balance, work] = Array.from({ length: 7 }, () =>
    paddedPlane(scope, pixels),
  );
  const [trial, best, other] = [0, 1, 2].map(() => scope.allocate('f32', 2 * pixels));
  const used = { gx, gy, rest };
  const byWavelets = bindWaveletEstimator(scope, pair, used);
  const byGradient = bindGradientEstimator(scope, pair, used);
  const median = bindMedian(scope, pair);
  const random = new Random(0);

  /** Fits an estimate to the chosen equations, in place. */
  function fit(estimate: Pixels, scale: number): void {
    multiply(work, chosen, balance);
    for (const part of ['gx', 'gy', 'rest'] as const) multiply(used[part], all[part], work);
    byGradient(other.set(estimate), scale);
    byWavelets(estimate, scale);
    combine(estimate, WAVELET_SHARE, estimate, 1 - WAVELET_SHARE, other);
  }

  /** Each equation's error, as a misplacement in pixels. */
  function errorsOf(estimate: Pixels): Pixels {
    const [u, v] = componentsOf(estimate);
    predict(errors, all, u, work.set(v));
    combine(errors, 1, errors, 1, all.rest);
    multiply(errors, errors, balance);
    return errors;
  }

  /** Chooses the equations that agree with an estimate, and counts them. */
  function chooseInliers(estimate: Pixels, scale: number): number {
    markWithin(chosen, errorsOf(estimate), RANSAC.within * scale);
    return sum(chosen);
  }

  /** Of several fits to random equations, the one with which most of all the equations agree. */
  function bestSample(scale: number): Pixels {
    let most = -1;
    for (let k = 0; k < RANSAC.trials; k++) {
      const marks = chosen.view();
      for (let i = 0; i < pixels; i++) marks[i] = Number(random.uniform() < RANSAC.share);
      fit(trial.set(flow), scale);
      const count = chooseInliers(trial, scale);
      if (count > most) best.set(trial);
      most = Math.max(most, count);
    }
    return best;
  }

  let mismatch = 0;
  for (let warp = 0; warp < warpsAt(finest); warp++) {
    mismatch = all.update();
    const slope = Math.hypot(rms(all.gx), rms(all.gy));
    if (mismatch === 0 || slope === 0) break;
    reciprocalSlope(balance, all.gx, all.gy, (LEAST_SLOPE * slope) ** 2 + 1e-12);
    const scale = LEAST_ERROR + weightedNorm(errorsOf(flow), chosen.fill(1)) / pixels;
    // Later linearisations go on from the consensus that the first has found.
    if (warp === 0) flow.set(bestSample(scale));
    chooseInliers(flow, scale);
    fit(flow, scale);
    componentsOf(flow).forEach(median);
  }
  return mismatch;
}
