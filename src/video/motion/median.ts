import type { Size } from '../../transforms/shape.js';
import type { Pixels } from '../../wasm/array.js';
import { medianOfFive } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';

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
