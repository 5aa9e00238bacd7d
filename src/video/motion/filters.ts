import type { Size } from '../../core/types.js';
import { gaussianTaps } from '../../imaging/gaussian-taps.js';
import type { Pixels } from '../../wasm/array.js';
import { filterPlane, medianOfFive } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';

/** A Gaussian blur of planes of one size, with a `sigma` of at most 4. Its `out` may be its input. */
export function bindBlur(
  scope: Scope,
  { width, height }: Size,
  sigma: number,
): (out: Pixels, x: Pixels) => void {
  const radius = Math.ceil(2 * sigma);
  const taps = scope.copy('f32', gaussianTaps(2 * radius + 1, sigma));
  const between = scope.allocate('f32', width * height);
  return (out, x) => {
    filterPlane(between, x, taps, radius, width, false);
    filterPlane(out, between, taps, radius, width, true);
  };
}

/** Medians of five along rows, then columns, in place. Pixels too near the edge skip that pass. */
export function bindMedian(scope: Scope, { width, height }: Size): (plane: Pixels) => void {
  const copy = scope.allocate('f32', width * height);
  return (plane) => {
    copy.set(plane);
    for (let start = 0; width > 4 && start < plane.length; start += width)
      medianOfFive(plane.subarray(start + 2, start + width - 2), copy.subarray(start), 1);
    copy.set(plane);
    if (height > 4) medianOfFive(plane.subarray(2 * width, (height - 2) * width), copy, width);
  };
}
