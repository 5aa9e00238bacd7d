// The Haar transform with values of 0 and ±1, in the usual nested rectangles. Each level pairs the
// cells that are whole squares. One that has no partner stays as it is, so any size is orthogonal.
import type { Precision, Size } from '../../core/types.js';
import type { BoundMaps } from '../../operators/operator.js';
import type { Floats } from '../../wasm/array.js';
import { gather, haarAcross, haarDown, scatterAdd } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';

/** A level's rectangle of cells, and the part of it that the next level takes. */
export interface Level extends Size {
  coarse: Size;
}

export interface Pyramid extends Size {
  /** The finest first. */
  levels: Level[];
}

export function mostLevels({ width, height }: Size): number {
  return 31 - Math.clz32(Math.max(width, height));
}

export function pyramidOf({ width, height }: Size, count: number): Pyramid {
  const levels: Level[] = [];
  for (
    let cells = { width, height };
    levels.length < count;
    cells = levels[levels.length - 1].coarse
  ) {
    const shift = levels.length + 1;
    levels.push({
      ...cells,
      coarse: { width: cells.width - (width >> shift), height: cells.height - (height >> shift) },
    });
  }
  return { width, height, levels };
}

/** The level whose details hold this place; `levels.length` for the sums that are left at the end. */
export function levelAt({ levels }: Pyramid, row: number, column: number): number {
  let level = 0;
  while (
    level < levels.length &&
    row < levels[level].coarse.height &&
    column < levels[level].coarse.width
  )
    level++;
  return level;
}

/** What a level does to each pair of cells: see assembly/camera/haar.ts. */
interface Step {
  sign: number;
  gain: number;
  adjoint: boolean;
}

/** One level, in place unless `from` is given. All three are whole pictures with rows of `stride`. */
export function stepLevel(
  table: Floats,
  scratch: Floats,
  stride: number,
  { width, height, coarse }: Level,
  { sign, gain, adjoint }: Step,
  from = table,
): void {
  haarAcross(scratch, from, stride, width, height, width - coarse.width, sign, gain, adjoint);
  haarDown(table, scratch, stride, width, height, height - coarse.height, sign, gain, adjoint);
}

/** Products with the patterns at `indices` if `sign` is −1, and with their supports if it is 1. */
export function bindHaar(
  scope: Scope,
  precision: Precision,
  { width, height, levels }: Pyramid,
  indices: Int32Array,
  sign: number,
): BoundMaps {
  const places = scope.copy('i32', indices);
  const [table, scratch] = [0, 1].map(() => scope.allocate(precision, width * height));
  return {
    apply(out, x) {
      const coefficients = levels.reduce((from, level) => {
        stepLevel(table, scratch, width, level, { sign, gain: 1, adjoint: false }, from);
        return table;
      }, x);
      gather(out, coefficients, places);
    },
    adjoint(out, y) {
      scatterAdd(y, places, out.fill(0));
      for (const level of [...levels].reverse())
        stepLevel(out, scratch, width, level, { sign, gain: 1, adjoint: true });
    },
  };
}
