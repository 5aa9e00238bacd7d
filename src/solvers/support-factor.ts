import type { Doubles } from '../wasm/array.js';
import {
  dot,
  extendFactor,
  removeFromFactor,
  substituteBackward,
  substituteForward,
} from '../wasm/kernels.js';
import type { Scope } from '../wasm/scope.js';
import type { Columns } from './columns.js';

/** The Cholesky factor L of A_Sᵀ·A_S, kept up to date as columns come and go. */
export class SupportFactor {
  /** The last column's distance from the span of those before it, when it came. */
  lastPivot = 0;
  private room = 0;
  private stride = 0;
  private rows: Doubles;
  private readonly scratch: Doubles;

  constructor(
    private readonly scope: Scope,
    private readonly columns: Columns,
  ) {
    this.rows = this.scratch = scope.allocate('f64', 2 * columns.capacity);
  }

  private grow(): void {
    const { rows, stride, room, columns } = this;
    this.room = Math.min(Math.max(64, 2 * room), columns.capacity);
    // Rows a power of two apart would compete for the same cache lines.
    this.stride = this.room + 2;
    this.rows = this.scope.allocate('f64', this.room * this.stride);
    for (let row = 0; row < room; row++) this.rows.set(rows.part(row, stride), row * this.stride);
  }

  /**
   * Appends a column to the support. Returns false if, to within rounding, it depends on those
   * before it. Its pivot is then raised to that rounding level, so that L stays invertible.
   * `overlaps` are its products with the columns before it, if those are known.
   */
  push(index: number, column: Doubles, energy = dot(column, column), overlaps?: Doubles): boolean {
    const { columns, scratch } = this;
    const { size } = columns;
    if (size === this.room) this.grow();
    if (size > 0 && !overlaps) columns.adjoint(scratch, column);
    const floor = 64 * columns.epsilon * energy;
    const pivot = extendFactor(this.rows, this.stride, size, overlaps ?? scratch, energy, floor);
    this.lastPivot = Math.sqrt(pivot);
    columns.push(index, column);
    return pivot > floor && size < column.length;
  }

  remove(position: number): void {
    removeFromFactor(this.rows, this.stride, this.columns.size, position, this.scratch);
    this.columns.remove(position);
  }

  /** Multiplies the first `size` values by L⁻ᵀ. */
  solveBackward(values: Doubles): void {
    substituteBackward(values, this.rows, this.stride, this.columns.size);
  }

  /** Multiplies the first `size` values by (A_Sᵀ·A_S)⁻¹. */
  solve(values: Doubles): void {
    substituteForward(values, this.rows, this.stride, this.columns.size);
    this.solveBackward(values);
  }
}
