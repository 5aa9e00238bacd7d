// Brings rows and columns to like sizes. Otherwise the largest would drown the rest, or pass for
// outliers from the start and so never be fitted.
import { rescale, unitFor } from '../../linalg/vector.js';
import type { Floats } from '../../wasm/array.js';
import { clamp, countAbove, multiply, reciprocal, saturateSquares } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { nodeSums, scaleByNodes, type Entries } from './entries.js';

const PASSES = 10;

/** Sizes may stay this factor from the usual one. Few entries tell them no better, and false gains do harm. */
const LEEWAY = 2;

/** A gain stays within this factor of 1, so that an entry's, to the fourth power, fits Float32. */
const WIDEST = 2 ** 15;

/** The power of two below the median size of the values that are not 0, which outliers cannot move far. */
function typicalSize(y: Floats): number {
  const half = countAbove(y, 0) / 2;
  let [low, high] = [-1022, 1024];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (countAbove(y, (1 - 1e-7) * 2 ** middle) >= half) low = middle;
    else high = middle;
  }
  return half && 2 ** low;
}

/**
 * Divides the entries by `unit`, and multiplies each by the `gains` of its row and its column. Those make
 * y²/(1 + y²) average ½ over each node's entries that are not 0: like a median, that heeds outliers little.
 */
export function equilibrate(
  scope: Scope,
  entries: Entries,
  leastUnit = 0,
): { unit: number; gains: Floats } {
  const { y, nodes } = entries;
  const unit = unitFor(Math.max(typicalSize(y), leastUnit));
  rescale(y, 1 / unit, y);
  const gains = scope.allocate(y.kind, nodes).fill(1);
  withScope((inner) => {
    const [work, sums] = [y.length, nodes].map((length) => inner.allocate(y.kind, length));
    saturateSquares(work, y, 0);
    const counts = nodeSums(sums, entries, work).read();
    for (let pass = 0; pass < PASSES; pass++) {
      saturateSquares(work, scaleByNodes(work, entries, y, gains), 1);
      const large = nodeSums(sums, entries, work).view();
      // Both sides move at once, so each goes half the way.
      for (let node = 0; node < nodes; node++)
        large[node] = Math.sqrt(Math.sqrt((counts[node] - large[node] + 1) / (large[node] + 1)));
      multiply(gains, gains, sums);
      clamp(gains, gains, 1 / WIDEST, WIDEST);
    }
    clamp(sums, gains, 1 / LEEWAY, LEEWAY);
    reciprocal(sums, 1, sums, 0);
    multiply(gains, gains, sums);
  });
  scaleByNodes(y, entries, y, gains);
  return { unit, gains };
}
