// The squared norms of the rows of a map that shows only its products.
import { Random } from '../linalg/random.js';
import { mean } from '../linalg/vector.js';
import type { BoundMaps } from '../operators/operator.js';
import type { Floats } from '../wasm/array.js';
import { affine, clamp, combine, dot, logarithm, maxAbs, multiply } from '../wasm/kernels.js';
import { withScope } from '../wasm/scope.js';

/** Columns `start` to `end`, the last excluded. */
export interface Span {
  start: number;
  end: number;
}

export const FIRST_PROBES = 16;
export const MOST_PROBES = 256;

/**
 * After k probes, equal sums scatter as χ²ₖ/k. For two values of k, these are the variance of its
 * logarithm, and bounds that it passes less than once in 10⁷ times.
 */
const FIRST_TEST = { probes: FIRST_PROBES, logVariance: 0.133, lowest: 0.03, highest: 5 };
const QUICK_TEST = { probes: 4, logVariance: 0.645, lowest: 2e-4, highest: 10 };

/** The quick test needs this many sums to see a real scatter of a third. */
const QUICK_LENGTH = 1024;

/** The variance that the logarithms of sums may have, and still count as equal. */
const HARMLESS = 0.0266;

/** If chance explains the scatter of all but a few estimates, sets the rest to their mean. */
function poolIfEqual(
  estimates: Floats,
  scratch: Floats,
  { logVariance, lowest, highest }: typeof FIRST_TEST,
): boolean {
  const level = mean(estimates);
  clamp(scratch, estimates, lowest * level, highest * level);
  const typical = mean(scratch);
  logarithm(scratch, scratch);
  affine(scratch, 1, scratch, -mean(scratch));
  const { length } = estimates;
  const allowed = HARMLESS + logVariance * (1 + 5 / Math.sqrt(length));
  if (dot(scratch, scratch) > allowed * length || typical < 0.8 * level) return false;
  const values = estimates.view();
  for (let i = 0; i < length; i++) {
    if (values[i] > lowest * typical && values[i] < highest * typical) values[i] = typical;
  }
  return true;
}

/** out[i] = Σⱼ weights[j]·B[i, j]² over a span, with one product for each of its columns. */
export function exactSquares(
  out: Floats,
  map: BoundMaps['apply'],
  weights: ArrayLike<number>,
  { start, end }: Span,
): void {
  withScope((scope) => {
    const input = scope.allocate(out.kind, weights.length);
    const product = scope.allocate(out.kind, out.length);
    out.fill(0);
    for (let j = start; j < end; j++) {
      input.fill(0).view()[j] = 1;
      map(product, input);
      multiply(product, product, product);
      combine(out, 1, out, weights[j], product);
    }
  });
}

/**
 * The same from at most `budget` products, as the mean square of B times random signs. On a reduced
 * budget, many sums of which none stands out may be found equal after only a few.
 */
export function probeSquares(
  out: Floats,
  map: BoundMaps['apply'],
  weights: ArrayLike<number>,
  span: Span,
  budget = MOST_PROBES,
): void {
  const { start, end } = span;
  const width = end - start;
  const wide = width > 4 * FIRST_PROBES;
  const quick = budget < MOST_PROBES && out.length >= QUICK_LENGTH;
  if (!wide && width <= budget) return exactSquares(out, map, weights, span);
  withScope((scope) => {
    const random = new Random(0, start);
    const input = scope.zeros(out.kind, weights.length);
    const inside = input.subarray(start, end);
    const product = scope.allocate(out.kind, out.length);
    // Fixed signs times a sliding window of others make new signs without new random numbers.
    const amplitudes = scope.allocate(out.kind, width);
    const signs = scope.allocate(out.kind, width + budget);
    const [amplitudeValues, signValues] = [amplitudes.view(), signs.view()];
    for (let j = 0; j < width; j++)
      amplitudeValues[j] = random.sign() * Math.sqrt(weights[start + j]);
    for (let j = 0; j < width + budget; j++) signValues[j] = random.sign();

    out.fill(0);
    for (let k = 0; k < budget; k++) {
      multiply(inside, amplitudes, signs.subarray(k, k + width));
      map(product, input);
      multiply(product, product, product);
      combine(out, k / (k + 1), out, 1 / (k + 1), product);
      if (quick && k + 1 === QUICK_TEST.probes && maxAbs(out) < QUICK_TEST.highest * mean(out)) {
        if (poolIfEqual(out, product, QUICK_TEST)) return;
      }
      if (k + 1 !== FIRST_PROBES) continue;
      if (wide && poolIfEqual(out, product, FIRST_TEST)) return;
      if (width <= budget) return exactSquares(out, map, weights, span);
    }
  });
}
