// Sparse problems, for the areas of the solvers.
import { matvec, type FloatArray, type LinearOperator, type Matrix } from 'sparsight';
import { Random } from '../../src/linalg/random.js';
import type { Work } from './entry.js';
import { gaussianMatrix, normals, type FloatArrayType } from './inputs.js';

export type Shape = [rows: number, cols: number, sparsity: number, Values: FloatArrayType];

export interface SparseProblem {
  A: Matrix;
  y: FloatArray;
  sparsity: number;
}

export const labelled = (shapes: Shape[]): [string, Shape][] =>
  shapes.map((shape) => {
    const [rows, cols, sparsity, Values] = shape;
    return [`${rows}x${cols}, ${sparsity} non-zeros, ${Values.name.slice(0, 7)}`, shape];
  });

export const SHAPES: Shape[] = [
  [11, 23, 2, Float64Array],
  [211, 809, 23, Float64Array],
  [677, 2551, 71, Float32Array],
];

export function sparseVector(length: number, sparsity: number, seed = 1): Float64Array {
  const [x, random] = [new Float64Array(length), new Random(seed, 1)];
  for (const index of random.sample(length, sparsity)) x[index] = random.normal();
  return x;
}

/** Columns of norm 1, and noise of this standard deviation on each reading. */
export function sparseProblem([rows, cols, sparsity, Values]: Shape, noise = 0): SparseProblem {
  const A = gaussianMatrix(rows, cols, 1, Values);
  const squares = new Float64Array(cols);
  A.data.forEach((value, i) => (squares[i % cols] += value * value));
  A.data.forEach((value, i) => (A.data[i] = value / Math.sqrt(squares[i % cols])));
  const errors = normals(rows, 2);
  const y = new Values(
    matvec(A, sparseVector(cols, sparsity)).map((z, i) => z + noise * errors[i]),
  );
  return { A, y, sparsity };
}

/** So many products with a matrix, after one pass that brings it in. */
export function products({ data }: Matrix, count: number, steps: number): Work {
  const double = data instanceof Float64Array;
  return { flops: 2 * data.length * count, double, bytes: data.byteLength * (count + 2), steps };
}

export const ENTRIES_PER_COLUMN = 8;

/** A user's own sparse matrix, as two plain functions. It is cheap, so the solver's own work shows. */
export function usersOperator(rows: number, cols: number): LinearOperator {
  const random = new Random(3);
  const count = ENTRIES_PER_COLUMN * cols;
  const places = Int32Array.from({ length: count }, () => random.below(rows));
  const values = Float64Array.from(places, () => random.sign() / Math.sqrt(ENTRIES_PER_COLUMN));
  return {
    rows,
    cols,
    apply(x) {
      const y = new Float64Array(rows);
      for (let i = 0; i < count; i++) y[places[i]] += values[i] * x[i >> 3];
      return y;
    },
    adjoint(y) {
      const x = new Float64Array(cols);
      for (let i = 0; i < count; i++) x[i >> 3] += values[i] * y[places[i]];
      return x;
    },
  };
}
