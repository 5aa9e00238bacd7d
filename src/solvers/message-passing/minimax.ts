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

/** The threshold that recovers the most non-zeros at delta = rows/cols, which falls as it rises. */
export function minimaxThreshold(delta: number): number {
  let [low, high] = [0, 40];
  for (let step = 0; step < 60; step++) {
    const middle = (low + high) / 2;
    if (transitionAt(middle).delta > delta) low = middle;
    else high = middle;
  }
  return low;
}
