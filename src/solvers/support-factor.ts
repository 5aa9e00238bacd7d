import { blockOf, type Block } from '../linalg/block.js';
import { solveFactored } from '../linalg/cholesky.js';
import { solveLower } from '../linalg/triangular.js';
import { dot, removeFromFactor } from '../wasm/kernels.js';
import type { Scope } from '../wasm/scope.js';
import type { Columns, Doubles } from './columns.js';

interface Storage extends Block {
  data: Doubles;
}

/** The Cholesky factor L of A_Sᵀ·A_S, kept up to date as columns come and go. */
export class SupportFactor {
  private storage: Storage;
  private readonly rotations: Doubles;

  constructor(
    private readonly scope: Scope,
    private readonly columns: Columns,
  ) {
    this.storage = this.allocate(32);
    this.rotations = scope.allocate('f64', 2 * columns.capacity);
  }

  private allocate(wanted: number): Storage {
    const room = Math.min(wanted, this.columns.capacity);
    // Rows a power of two apart would compete for the same cache lines.
    const stride = room + 2;
    return { rows: room, cols: room, stride, data: this.scope.allocate('f64', room * stride) };
  }

  private row(index: number, { data, rows } = this.storage): Doubles {
    return data.part(index, data.length / rows).subarray(0, index + 1);
  }

  get L(): Block {
    return blockOf(this.storage, 0, 0, this.columns.size, this.columns.size);
  }

  /** The last column's distance from the span of those before it. */
  get lastPivot(): number {
    const last = this.columns.size - 1;
    return this.row(last).view()[last];
  }

  /**
   * Appends a column to the support. Returns false if, to within rounding, it depends on those
   * before it. Its pivot is then raised to that rounding level, so that L stays invertible.
   */
  push(index: number, column: Doubles): boolean {
    const { columns, storage } = this;
    const { size } = columns;
    if (size === storage.rows) {
      this.storage = this.allocate(2 * size);
      for (let row = 0; row < size; row++) this.row(row).set(this.row(row, storage));
    }
    const row = this.row(size);
    const overlaps = row.subarray(0, size);
    if (size > 0) {
      columns.adjoint(overlaps, column);
      solveLower(this.L, overlaps);
    }
    const energy = dot(column, column);
    const pivot = energy - dot(overlaps, overlaps);
    const floor = 64 * columns.epsilon * energy;
    row.view()[size] = Math.sqrt(Math.max(pivot, floor));
    columns.push(index, column);
    return pivot > floor && size < column.length;
  }

  remove(position: number): void {
    const { data, rows } = this.storage;
    removeFromFactor(data, data.length / rows, this.columns.size, position, this.rotations);
    this.columns.remove(position);
  }

  /** Multiplies the first `size` values by (A_Sᵀ·A_S)⁻¹. */
  solve(values: Doubles): void {
    solveFactored(this.L, values);
  }
}
