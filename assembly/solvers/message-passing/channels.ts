// Given z ~ N(p, tau) and a reading y of z, a channel gives the slope of ln P(y) in p, and minus its
// second derivative: score = (E[z|y] − p)/tau and curvature = (1 − Var[z|y]/tau)/tau.
import { all, exp, expm1 } from '../../wasm/math';
import { bytes, loadUpTo, mulAdd, splatAt, storeUpTo } from '../../wasm/simd';
import { Length, Ptr } from '../../wasm/types';
import { EXCESS, HAZARD, normalTail } from './normal-tail';

/** For y = the sign of z + noise. `signs` holds ±1. */
export function oneBitScore<T>(
  score: Ptr<T>,
  curvature: Ptr<T>,
  signs: Ptr<T>,
  p: Ptr<T>,
  tau: Ptr<T>,
  noiseVariance: T,
  length: Length,
): void {
  const end = bytes<T>(length);
  for (let at: usize = 0; at < end; at += 16) {
    const left = end - at;
    const spread = v128.add<T>(loadUpTo(tau + at, left), v128.splat<T>(noiseVariance));
    const factor = v128.div<T>(loadUpTo(signs + at, left), v128.sqrt<T>(spread));
    normalTail<T>(v128.neg<T>(v128.mul<T>(factor, loadUpTo(p + at, left))));
    const slope = v128.mul<T>(factor, v128.load(HAZARD));
    storeUpTo(score + at, left, slope);
    storeUpTo(curvature + at, left, v128.mul<T>(v128.mul<T>(slope, factor), v128.load(EXCESS)));
  }
}

/**
 * For y ~ Poisson(z), z > 0. With z = peak·eᵗ and d = eᵗ − 1, the posterior density of t is
 * exp((y + 1)(t − d) − q·d²/2), where q = peak²/tau. `nodes` holds `nodeCount` pairs of a place, in
 * widths of that peak, and a weight.
 */
export function poissonScore<T>(
  score: Ptr<T>,
  curvature: Ptr<T>,
  counts: Ptr<T>,
  p: Ptr<T>,
  tau: Ptr<T>,
  nodes: Ptr<T>,
  nodeCount: i32,
  length: Length,
): void {
  const end = bytes<T>(length);
  const one = all<T>(1);
  const half = all<T>(0.5);
  for (let at: usize = 0; at < end; at += 16) {
    const left = end - at;
    const y = loadUpTo(counts + at, left);
    const spread = loadUpTo(tau + at, left);
    const power = v128.add<T>(y, one);

    // The peak is the positive root of z² − 2bz − c.
    const b = v128.mul<T>(half, v128.sub<T>(loadUpTo(p + at, left), spread));
    const c = v128.mul<T>(power, spread);
    const far = v128.add<T>(v128.abs<T>(b), v128.sqrt<T>(mulAdd<T>(b, b, c)));
    const peak = v128.bitselect(far, v128.div<T>(c, far), v128.gt<T>(b, all<T>(0)));
    const q = v128.div<T>(v128.mul<T>(peak, peak), spread);
    const sharpness = v128.add<T>(power, q);
    const width = v128.div<T>(one, v128.sqrt<T>(sharpness));

    let mass = all<T>(0);
    let moment = mass;
    for (let node = nodes; node < nodes + bytes<T>(2 * nodeCount); node += bytes<T>(2)) {
      const t = v128.mul<T>(width, v128.load_splat<T>(node));
      const d = expm1<T>(t);
      const square = v128.mul<T>(d, d);
      const fall = v128.mul<T>(v128.mul<T>(half, q), square);
      const exponent = v128.sub<T>(v128.mul<T>(power, v128.sub<T>(t, d)), fall);
      const height = exp<T>(v128.pmax<T>(exponent, all<T>(-40)));
      const weight = v128.mul<T>(height, splatAt<T>(node, 1));
      mass = v128.add<T>(mass, weight);
      moment = mulAdd<T>(weight, square, moment);
    }

    // Integration by parts gives E[d] = −q·E[d²]/(y + 1 + q), which does not cancel.
    const second = v128.div<T>(v128.mul<T>(q, moment), mass);
    const drop = v128.div<T>(second, sharpness);
    const atPeak = v128.div<T>(v128.sub<T>(power, peak), peak);
    storeUpTo(score + at, left, v128.sub<T>(atPeak, v128.div<T>(v128.mul<T>(peak, drop), spread)));

    // Where the count adds almost nothing, 1 − Var/tau cancels, and its limit is more accurate.
    const exact = mulAdd<T>(q, v128.mul<T>(drop, drop), v128.sub<T>(one, second));
    const weak = v128.gt<T>(q, v128.mul<T>(power, all<T>(300)));
    const gained = v128.bitselect(v128.div<T>(y, v128.add<T>(y, q)), exact, weak);
    storeUpTo(curvature + at, left, v128.div<T>(v128.pmax<T>(gained, all<T>(0)), spread));
  }
}
