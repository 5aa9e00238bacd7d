// Float32 matrices in WASM memory that hold a row for each example.
import type { Matrix } from '../../core/types.js';
import { allocateMatrix, copyMatrix, someRows, sumRows } from '../../linalg/block.js';
import { rescale } from '../../linalg/vector.js';
import type { Pixels } from '../../wasm/array.js';
import {
  addColumnMoments,
  affine,
  gatherRows,
  multiply,
  rectifyUnits,
} from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';

export type Rows = Matrix<Pixels>;

export function allocateRows(scope: Scope, rows: number, cols: number): Rows {
  return allocateMatrix(scope, 'f32', rows, cols);
}

export function copyRows(scope: Scope, matrix: Matrix<ArrayLike<number>>): Rows {
  return copyMatrix(scope, 'f32', matrix);
}

export function readRows({ rows, cols, data }: Rows): Matrix<Float32Array> {
  return { rows, cols, data: data.read() };
}

/** Copies the listed rows of A to the top of `out`, which may be A if the list rises. */
export function pickRows(out: Rows, A: Rows, list: ArrayLike<number>): Rows {
  withScope((scope) => gatherRows(scope.copy('i32', list), out.data, A.data, A.cols));
  return someRows(out, list.length);
}

/** Each column's mean and variance, and how many of its values are not 0. */
export function columnMoments(A: Rows): Record<'mean' | 'variance' | 'nonZeros', Float64Array> {
  return withScope((scope) => {
    const totals = [0, 1, 2].map(() => scope.zeros('f64', A.cols));
    addColumnMoments(A.data, A.cols, totals[0], totals[1], totals[2]);
    const [sums, squares, nonZeros] = totals.map((total) => total.read());
    const first = A.data.view();
    return {
      mean: sums.map((sum, i) => first[i] + sum / A.rows),
      variance: squares.map((sum, i) => Math.max(0, sum / A.rows - (sums[i] / A.rows) ** 2)),
      nonZeros,
    };
  });
}

/** A list in the fewest runs of at most `size`, all as nearly equal as they can be. */
export function batchesOf(list: Int32Array, size: number): Int32Array[] {
  const length = Math.ceil(list.length / size);
  const start = (batch: number): number => Math.ceil((batch * list.length) / length);
  return Array.from({ length }, (_, batch) => list.subarray(start(batch), start(batch + 1)));
}

/** Adds `bias` to each row. */
export function addBias({ cols, data }: Rows, bias: Pixels): void {
  rectifyUnits(data, bias, cols, -Infinity);
}

/** Subtracts the mean row from every row, and returns it. */
export function centre(scope: Scope, A: Rows): Pixels {
  const mean = sumRows(scope.allocate('f32', A.cols), A, -1 / A.rows);
  addBias(A, mean);
  affine(mean, -1, mean, 0);
  return mean;
}

/** Multiplies each row by its own factor. */
export function scaleRows({ rows, cols, data }: Rows, factors: ArrayLike<number>): void {
  for (let i = 0; i < rows; i++) rescale(data.part(i, cols), factors[i], data.part(i, cols));
}

/** Multiplies each column by its own factor. */
export function scaleColumns({ rows, cols, data }: Rows, factors: Pixels): void {
  for (let i = 0; i < rows; i++) multiply(data.part(i, cols), data.part(i, cols), factors);
}

/** The same values with a row for each channel of each example. */
export function planesOf({ rows, cols, data }: Rows, channels: number): Rows {
  return { rows: rows * channels, cols: cols / channels, data };
}

export function asRow<Data extends { length: number }>(data: Data): Matrix<Data> {
  return { rows: 1, cols: data.length, data };
}
