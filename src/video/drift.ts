// Half of a 0/1 mask is always on, so each reading holds half of the scene's total light. A small
// change of that within a window dwarfs the detail. It is slow, while the detail that consecutive
// STOne masks see is white: so it shows as low frequencies in time that stand out from the rest.
import { meanOf, varianceOf } from '../core/statistics.js';

/** Cosines of up to this many half-cycles in the window are examined, and one for each 16 readings at most. */
const MOST_WAVES = 32;

/** A wave stays unless it is this many standard deviations strong. */
const SIGNIFICANT = 3;

/** A copy of each run of `length` readings, with its mean but without its drift. NaN stays NaN. */
export function withoutDrift(values: Float64Array, length: number): Float64Array {
  const steady = values.slice();
  for (let first = 0; first < values.length; first += length) {
    const run = steady.subarray(first, first + length);
    const known = Int32Array.from(run.keys()).filter((k) => !Number.isNaN(run[k]));
    const present = Float64Array.from(known, (k) => run[k]);
    const mean = meanOf(present);
    // Differences of neighbours hold twice the white variance, and none of the drift.
    const white = varianceOf(present.subarray(1).map((value, i) => value - present[i])) / 2;
    for (let wave = 1; wave <= Math.min(MOST_WAVES, known.length / 16); wave++) {
      const shape = present.map((_, i) => Math.cos((Math.PI * wave * (known[i] + 0.5)) / length));
      const centre = meanOf(shape);
      const energy = varianceOf(shape) * known.length;
      const size =
        shape.reduce((sum, value, i) => sum + (value - centre) * (run[known[i]] - mean), 0) /
        energy;
      if (!(size * size * energy > SIGNIFICANT ** 2 * white)) continue;
      known.forEach((k, i) => (run[k] -= size * (shape[i] - centre)));
    }
  }
  return steady;
}
