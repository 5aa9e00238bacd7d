// The worst case of soft thresholding, which sets AMP's threshold and ℓ1's phase transition.
// Everything is a function of the threshold z, in deviations of the noise.
import { normalHazard } from '../../wasm/kernels.js';

/** The point on the Donoho-Tanner curve at which z is the best threshold, and Φ(−z). */
export function transitionAt(z: number): { delta: number; rho: number; tail: number } {
  const density = Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
  const hazard = normalHazard(z);
  const rho = 1 - z / hazard;
  return { delta: (2 * density) / (z + 2 * density * rho), rho, tail: density / hazard };
}

/** The threshold at which `falling`, a falling function of it, passes through `value`. */
export function thresholdWhere(falling: (z: number) => number, value: number): number {
  let [low, high] = [0, 40];
  for (let step = 0; step < 60; step++) {
    const middle = (low + high) / 2;
    if (falling(middle) > value) low = middle;
    else high = middle;
  }
  return low;
}

/** The threshold that recovers the most non-zeros at delta = rows/cols. */
export function minimaxThreshold(delta: number): number {
  return thresholdWhere((z) => transitionAt(z).delta, delta);
}
