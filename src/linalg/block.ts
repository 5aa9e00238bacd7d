// Matrices in WASM memory, and parts of them that share that memory.
import type { Matrix, Precision } from '../core/types.js';
import type { Floats, Pixels, WasmArray } from '../wasm/array.js';
import { affine, findPeakColumns, transposeBlock, transposeTimesVector } from '../wasm/kernels.js';
import { withScope, type Scope } from '../wasm/scope.js';

/** A matrix, or a rectangle within one. `data` starts at its first value. */
export interface Block extends Matrix<Floats> {
  /** Values from the start of one row to the start of the next; `cols` if left out. */
  stride?: number;
}

export function strideOf(A: Block): number {
  return A.stride ?? A.cols;
}

/** A matrix with arbitrary contents. */
export function allocateMatrix<P extends Precision>(
  scope: Scope,
  precision: P,
  rows: number,
  cols: number,
): Matrix<WasmArray<P>> {
  return { rows, cols, data: scope.allocate(precision, rows * cols) };
}

export function zeroMatrix<P extends Precision>(
  scope: Scope,
  precision: P,
  rows: number,
  cols: number,
): Matrix<WasmArray<P>> {
  return { rows, cols, data: scope.zeros(precision, rows * cols) };
}

export function identityMatrix(scope: Scope, precision: Precision, size: number): Matrix<Floats> {
  const identity = zeroMatrix(scope, precision, size, size);
  fillDiagonal(identity, () => 1);
  return identity;
}

/** A copy of a whole matrix, in new memory. */
export function copyMatrix<P extends Precision>(
  scope: Scope,
  precision: P,
  { rows, cols, data }: Matrix<ArrayLike<number> | WasmArray>,
): Matrix<WasmArray<P>> {
  return { rows, cols, data: scope.copy(precision, data) };
}

/** The same values as a matrix with rows of `cols`. */
export function asRows(data: Floats, cols: number): Matrix<Floats> {
  return { rows: data.length / cols, cols, data };
}

/** The values of A from (row, col) on. */
export function dataAt(A: Block, row: number, col: number): Floats {
  return A.data.subarray(Math.min(row * strideOf(A) + col, A.data.length));
}

/** The `rows` x `cols` rectangle of A whose first value is at (row, col). */
export function blockOf(A: Block, row: number, col: number, rows: number, cols: number): Block {
  return { rows, cols, data: dataAt(A, row, col), stride: strideOf(A) };
}

export function rowOf(A: Block, row: number): Floats {
  const start = row * strideOf(A);
  return A.data.subarray(start, start + A.cols);
}

/** out = Aᵀ. They must not overlap. */
export function transposeInto(out: Block, A: Block): void {
  transposeBlock(out.data, strideOf(out), A.data, strideOf(A), A.rows, A.cols);
}

/** Aᵀ, in new memory. */
export function transposeOf(scope: Scope, A: Block): Matrix<Floats> {
  const out = allocateMatrix(scope, A.data.kind, A.cols, A.rows);
  transposeInto(out, A);
  return out;
}

/** A = factor·A. A factor of 0 clears even NaN. */
export function scaleBlock(A: Block, factor: number): void {
  if (factor === 1 || A.cols === 0) return;
  const runs = strideOf(A) === A.cols ? { rows: 1, cols: A.rows * A.cols, data: A.data } : A;
  for (let i = 0; i < runs.rows; i++) {
    const run = rowOf(runs, i);
    if (factor === 0) run.fill(0);
    else affine(run, factor, run, 0);
  }
}

/** `rows` rows of a matrix, from row `first` on. */
export function someRows<Data extends Floats>(
  { cols, data }: Matrix<Data>,
  rows: number,
  first = 0,
): Matrix<Data> {
  return { rows, cols, data: data.subarray(first * cols, (first + rows) * cols) as Data };
}

export function diagonalOf(A: Block): Float64Array {
  const values = A.data.view();
  const diagonal = new Float64Array(Math.min(A.rows, A.cols));
  for (let i = 0; i < diagonal.length; i++) diagonal[i] = values[i * (strideOf(A) + 1)];
  return diagonal;
}

export function fillDiagonal(A: Block, valueAt: (index: number) => number): void {
  const values = A.data.view();
  for (let i = 0; i < Math.min(A.rows, A.cols); i++) values[i * (strideOf(A) + 1)] = valueAt(i);
}

/** out = factor times the sum of the rows of A */
export function sumRows<Out extends Floats>(out: Out, A: Matrix<Floats>, factor = 1): Out {
  withScope((scope) => {
    const weights = scope.allocate(out.kind, A.rows).fill(factor);
    transposeTimesVector(out, A.data, A.rows, A.cols, weights);
  });
  return out;
}

/** For each row, the first column that holds its largest value. */
export function peakColumns({ rows, cols, data }: Matrix<Pixels>): Int32Array {
  return withScope((scope) => {
    const columns = scope.allocate('i32', rows);
    findPeakColumns(columns, data, cols);
    return columns.read();
  });
}
