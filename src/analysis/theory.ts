// What theory predicts for large random matrices. delta is rows/cols, and rho is non-zeros/rows.
import { checkNumber } from '../core/check.js';
import { minimaxThreshold, transitionAt } from '../solvers/message-passing/minimax.js';

/** The Donoho-Tanner curve: the largest rho at which basis pursuit recovers a typical signal. */
export function donohoTanner(delta: number): number {
  checkNumber('delta', delta, { above: 0, max: 1 });
  return transitionAt(minimaxThreshold(delta)).rho;
}

/** The best threshold for signals with this share of non-zeros, its worst-case risk, and the share of the zeros that pass it. */
export function minimaxRisk(density: number): {
  threshold: number;
  risk: number;
  falseAlarms: number;
} {
  // The threshold z has density/(1 − density) = 2·φ(z)·rho(z)/z. The logarithm of that is concave in
  // ln z, with the slope −1/rho, so Newton's method closes in from above.
  const target = Math.max(-745, Math.min(700, Math.log(density / (1 - density))));
  let threshold = Math.sqrt(Math.max(1, -2 * target));
  for (let step = Infinity; Math.abs(step) > 1e-9; threshold *= Math.exp(step)) {
    const { rho } = transitionAt(threshold);
    step =
      rho * (Math.log((Math.sqrt(2 / Math.PI) * rho) / threshold) - threshold ** 2 / 2 - target);
  }
  // The transition lies exactly where the risk equals delta.
  const { delta, tail } = transitionAt(threshold);
  return { threshold, risk: delta, falseAlarms: 2 * tail };
}

/**
 * The best-tuned lasso's mean squared error per value of x, over the noise's variance, for the worst
 * signal and columns of norm 1. It is infinite from the Donoho-Tanner curve on.
 */
export function noiseSensitivityBound(delta: number, rho: number): number {
  checkNumber('delta', delta, { above: 0, max: 1 });
  checkNumber('rho', rho, { min: 0, max: 1 });
  const { risk } = minimaxRisk(delta * rho);
  return risk < delta ? risk / (1 - risk / delta) : Infinity;
}
