import { checkRaster } from '../../core/check-arrays.js';
import { precisionOf, type Numbers, type Raster } from '../../core/types.js';
import type { Floats } from '../../wasm/array.js';
import { findRanked } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';
import type { Range } from './pixels.js';

/** The share of the values that is given up at each end. */
const CLIPPED = 0.005;

/** More values than this add nothing to the estimate of a quantile. */
const SAMPLES = 2 ** 16;

const coprime = (a: number, b: number): boolean => (b === 0 ? a === 1 : coprime(b, a % b));

/** Of `count` values, those that have `rank` others below and above them. */
function ranked(values: Floats, count: number, rank: number): Range {
  // Steps near the golden section come to no place twice, and fall in with no period of a picture.
  let step = Math.ceil(0.6180339887498949 * values.length);
  while (!coprime(values.length, step)) step--;
  const search = (bounds: Range): Range =>
    withScope((scope) => {
      const [low, high] = [0, 1].map(() => scope.allocate(values.kind, rank + 3));
      findRanked(values, count, step, rank, low, high, ...bounds);
      return [low.view()[1], -high.view()[1]];
    });
  if (rank >= 64) {
    // Twice the share of a few values gives bounds that nearly always hold, and spare most of the work.
    const bounds = ranked(values, count >> 4, rank >> 3);
    const found = search(bounds);
    if (found[0] < bounds[0] && found[1] > bounds[1]) return found;
  }
  return search([Infinity, -Infinity]);
}

/**
 * The values to show as black and white when a picture's units are arbitrary, as those of a real
 * capture are. A few outlying pixels do not change it, and all channels share it.
 *
 * @example
 * const png = encodePng(image, { range: visibleRange(image) });
 */
export function visibleRange(image: Raster<Numbers>): Range {
  const { data } = checkRaster('image', image);
  return withScope((scope) => {
    const values = scope.input('image.data', precisionOf(data), data);
    const count = Math.min(values.length, SAMPLES);
    let [low, high] = ranked(values, count, Math.floor(CLIPPED * count));
    if (low < high) return [low, high];

    // All that there is to see is in the outliers. A flat picture becomes mid-grey.
    [low, high] = ranked(values, values.length, 0);
    const margin = low < high ? 0 : Math.abs(low) || 1;
    return [Math.max(low - margin, -Number.MAX_VALUE), Math.min(high + margin, Number.MAX_VALUE)];
  });
}
