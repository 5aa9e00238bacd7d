// The coefficients that a sensor has read, and what they tell without a picture.
import type { Raster } from '../../core/types.js';
import type { Doubles, Ints } from '../../wasm/array.js';
import { affine, listSupport, tallySlots } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';
import type { PatchGrid } from './grid.js';

/** In the order in which they were read. */
export interface Coefficients {
  slots: Ints;
  values: Doubles;
}

/** One pixel for each patch: the atoms read there, for each of its pixels. And each node's reads. */
export function tallyOf(
  { across, down, patches, nodes, basis }: PatchGrid,
  { slots }: Coefficients,
): { rateMap: Raster; byNode: Float64Array } {
  return withScope((scope) => {
    const [byPatch, byNode] = [patches, nodes].map((length) => scope.zeros('f64', length));
    tallySlots(slots, byPatch, byNode, nodes);
    affine(byPatch, 1 / (basis.width * basis.height), byPatch, 0);
    const data = new Float32Array(byPatch.view());
    return { rateMap: { width: across, height: down, data }, byNode: byNode.read() };
  });
}

/** The slots whose coefficients reach `least` in magnitude, in order. */
export function supportOf(
  grid: PatchGrid,
  { slots, values }: Coefficients,
  least: number,
): Int32Array {
  return withScope((scope) => {
    const list = scope.copy('i32', slots);
    return list.subarray(0, listSupport(list, values, least, scope.zeros('u8', grid.slots))).read();
  });
}
