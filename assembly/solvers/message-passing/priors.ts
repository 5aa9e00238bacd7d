// The posterior mean and variance of x, given r = x + Gaussian noise of variance tau > 0.
import { all } from '../../wasm/math';
import { bytes, loadUpTo, mulAdd, storeUpTo } from '../../wasm/simd';
import { Length, Ptr } from '../../wasm/types';
import { EXCESS, HAZARD, normalTail, SPREAD } from './normal-tail';

/** For the density exp(−|x|/scale)/(2·scale). The posterior is a cut Gaussian on each side of 0. */
export function laplacePosterior<T>(
  mean: Ptr<T>,
  variance: Ptr<T>,
  r: Ptr<T>,
  tau: Ptr<T>,
  scale: T,
  length: Length,
): void {
  const end = bytes<T>(length);
  for (let at: usize = 0; at < end; at += 16) {
    const left = end - at;
    const noise = loadUpTo(tau + at, left);
    const deviation = v128.sqrt<T>(noise);
    const score = v128.div<T>(loadUpTo(r + at, left), deviation);
    const slope = v128.div<T>(deviation, v128.splat<T>(scale));
    normalTail<T>(v128.sub<T>(slope, score));
    const hazardAbove = v128.load(HAZARD);
    const meanAbove = v128.load(EXCESS);
    const spreadAbove = v128.load(SPREAD);
    normalTail<T>(v128.add<T>(slope, score));
    // Each side's mass is inverse to its hazard.
    const hazards = v128.add<T>(hazardAbove, v128.load(HAZARD));
    const above = v128.div<T>(v128.load(HAZARD), hazards);
    const below = v128.div<T>(hazardAbove, hazards);
    const meanBelow = v128.load(EXCESS);
    const gap = v128.add<T>(meanAbove, meanBelow);
    const centre = v128.sub<T>(v128.mul<T>(above, meanAbove), v128.mul<T>(below, meanBelow));
    const within = mulAdd<T>(above, spreadAbove, v128.mul<T>(below, v128.load(SPREAD)));
    const spread = mulAdd<T>(v128.mul<T>(above, gap), v128.mul<T>(below, gap), within);
    storeUpTo(mean + at, left, v128.mul<T>(deviation, centre));
    storeUpTo(variance + at, left, v128.mul<T>(noise, spread));
  }
}

/**
 * AMP's stand-in for a posterior: r shrunk by `threshold` deviations, and tau times the slope. The
 * slope rises over a third of a deviation, since a jump would keep the iteration from settling.
 */
export function thresholdPosterior<T>(
  mean: Ptr<T>,
  variance: Ptr<T>,
  r: Ptr<T>,
  tau: Ptr<T>,
  threshold: T,
  length: Length,
): void {
  const end = bytes<T>(length);
  for (let at: usize = 0; at < end; at += 16) {
    const left = end - at;
    const value = loadUpTo(r + at, left);
    const noise = loadUpTo(tau + at, left);
    const deviation = v128.sqrt<T>(noise);
    const bound = v128.mul<T>(v128.splat<T>(threshold), deviation);
    const cut = v128.pmin<T>(v128.pmax<T>(value, v128.neg<T>(bound)), bound);
    storeUpTo(mean + at, left, v128.sub<T>(value, cut));
    const beyond = v128.div<T>(v128.sub<T>(v128.abs<T>(value), bound), deviation);
    const ramp = mulAdd<T>(beyond, all<T>(3), all<T>(0.5));
    const slope = v128.pmin<T>(v128.pmax<T>(ramp, all<T>(0)), all<T>(1));
    storeUpTo(variance + at, left, v128.mul<T>(noise, slope));
  }
}
