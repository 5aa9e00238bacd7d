// Templates live on a grid of cells that is stretched over a box and a margin around it.
import type { Box, Size } from '../../core/types.js';
import type { Pixels } from '../../wasm/array.js';
import { affine, cellSums, correlateCells, paintCells, summedAreas } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';

export interface Grid {
  /** Cells across, margins included. */
  cols: number;
  /** Cells down, margins included. */
  rows: number;
  /** Cells beyond the box on each side. */
  margin: number;
}

/** A picture in WASM memory. */
export interface Plane extends Size {
  data: Pixels;
}

/** The rectangle that the grid covers when it is laid over `box`. */
export function windowOf({ cols, rows, margin }: Grid, box: Box): Box {
  const [across, down] = [box.width / (cols - 2 * margin), box.height / (rows - 2 * margin)];
  const [x, y] = [box.x - margin * across, box.y - margin * down];
  return { x, y, width: cols * across, height: rows * down };
}

export function cellAreaOf({ cols, rows, margin }: Grid, box: Size): number {
  return (box.width * box.height) / ((cols - 2 * margin) * (rows - 2 * margin));
}

/** Adds `gain` times the cells to the picture, over `box`. */
export function paint(plane: Plane, grid: Grid, cells: Pixels, box: Box, gain = 1): void {
  const { x, y, width, height } = windowOf(grid, box);
  const { cols, rows } = grid;
  const [across, down] = [width / cols, height / rows];
  paintCells(plane.data, plane.width, plane.height, cells, gain, x, y, across, down, cols, rows);
}

/** The first and the number of the pixels that an interval touches on a side of `size`: at least one. */
export function spanOf(start: number, length: number, size: number): [number, number] {
  const first = Math.min(size - 1, Math.max(0, Math.floor(start)));
  return [first, Math.max(1, Math.min(size, Math.ceil(start + length)) - first)];
}

/** Sums over rectangles within one region of a picture, as it was. All else counts as zero. */
export class Sums {
  private readonly left: number;
  private readonly top: number;
  private readonly width: number;
  private readonly height: number;
  private readonly table: Pixels;

  constructor(
    private readonly scope: Scope,
    plane: Plane,
    region: Box = { x: 0, y: 0, width: plane.width, height: plane.height },
  ) {
    [this.left, this.width] = spanOf(region.x, region.width, plane.width);
    [this.top, this.height] = spanOf(region.y, region.height, plane.height);
    this.table = scope.allocate('f32', 2 * (this.width + 1) * (this.height + 1));
    const corner = plane.data.subarray(this.top * plane.width + this.left);
    summedAreas(this.table, corner, plane.width, this.width, this.height);
  }

  /** The picture's mean on each cell of the grid over `box`. */
  cellMeans(grid: Grid, box: Box, out = this.scope.allocate('f32', grid.cols * grid.rows)): Pixels {
    const { x, y, width, height } = windowOf(grid, box);
    const { cols, rows } = grid;
    const lines = this.scope.allocate('f32', 8 * (cols + rows + 12));
    const [left, top, across, down] = [x - this.left, y - this.top, width / cols, height / rows];
    cellSums(out, this.table, this.width, this.height, left, top, across, down, cols, rows, lines);
    affine(out, 1 / (across * down), out, 0);
    return out;
  }

  /** The picture's product with `cells` laid over each box: centre x, centre y, width, height. */
  correlate({ cols, rows, margin }: Grid, cells: Pixels, boxes: Pixels): Pixels {
    const { scope, table, left, top, width, height } = this;
    const [out, weights, lines] = [
      boxes.length / 4,
      4 * (cols + 1) * (rows + 3),
      8 * (cols + rows + 12),
    ].map((length) => scope.allocate('f32', length));
    correlateCells(
      out,
      boxes,
      table,
      left,
      top,
      width,
      height,
      cells,
      cols,
      rows,
      margin,
      weights,
      lines,
    );
    return out;
  }
}

/** Σ a[i]·b[i], for the few hundred cells of a template. */
export function cellProduct(a: Float32Array, b: Float32Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

/** A copy of length 1, unless the cells are all zero. */
export function unitCells(cells: Float32Array): Float32Array {
  const length = Math.sqrt(cellProduct(cells, cells)) || 1;
  const unit = new Float32Array(cells.length);
  for (let i = 0; i < unit.length; i++) unit[i] = cells[i] / length;
  return unit;
}
