// Groups each patch of a grid with the patches near it that look most like it.
import type { Pixels, Ints } from '../../wasm/array.js';
import { matchPatchRow, maxAbs, pairPixels } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';
import type { Size } from '../../transforms/shape.js';

export const PATCH_SIDE = 6;

/** The greatest rounded pixel for which a patch's squared distance fits in 31 bits. */
const PEAK = 3800;

export interface Grouping {
  /** Patches in a group: a multiple of 4, at most 32. */
  groupSize: number;
  /** The side of the search window: a multiple of 8, at most 40. */
  window: number;
}

/** The search window must fit in the picture at least as one tile of 8x4 candidates. */
export function canMatchPatches({ width, height }: Size): boolean {
  return width >= PATCH_SIDE + 7 && height >= PATCH_SIDE + 3;
}

/** Where patches start along one side, so that they cover it: a grid, and both borders. */
function gridAlong(length: number, shift: number): number[] {
  const last = length - PATCH_SIDE;
  const starts = [0];
  for (let start = shift || PATCH_SIDE; start < last; start += PATCH_SIDE) starts.push(start);
  return [...starts, last];
}

/** The most values that `matchPatches` can write. */
export function matchCapacity({ width, height }: Size, { groupSize }: Grouping): number {
  return gridAlong(width, 1).length * gridAlong(height, 1).length * groupSize;
}

/**
 * Fills `table` with the top-left pixel of each group's patches, and returns the part that it used.
 * Each `round` moves the grid by a low-discrepancy step.
 */
export function matchPatches(
  table: Ints,
  guide: Pixels,
  { width, height }: Size,
  { groupSize, window }: Grouping,
  round: number,
): Ints {
  const [tops, lefts] = [
    gridAlong(height, Math.floor(PATCH_SIDE * ((round * 0.7549) % 1))),
    gridAlong(width, Math.floor(PATCH_SIDE * ((round * 0.5698) % 1))),
  ];
  const fitted = (length: number, tile: number): number =>
    Math.min(window, tile * Math.floor((length - PATCH_SIDE + 1) / tile));
  const rowLength = lefts.length * groupSize;
  withScope((scope) => {
    const pairs = scope.allocate('i32', width * height);
    pairPixels(pairs, guide, width, PEAK / Math.max(maxAbs(guide), 1e-9));
    const columns = scope.copy('i32', lefts);
    tops.forEach((top, row) => {
      matchPatchRow(
        columns,
        top,
        pairs,
        width,
        height,
        fitted(width, 8),
        fitted(height, 4),
        groupSize,
        table.part(row, rowLength),
      );
    });
  });
  return table.subarray(0, tops.length * rowLength);
}
