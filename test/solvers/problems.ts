import { Random } from '../../src/linalg/random.js';
import { compose, dctOperator, diagonalOperator, selectionOperator } from '../../src/index.js';
import { defineOperator } from '../../src/operators/operator.js';
import { bindMatrix } from '../../src/operators/dense.js';
import { normals, slowProduct, transposed } from '../support/arrays.js';

/** A Gaussian matrix whose columns have norms near 1. */
export function gaussianMatrix(rows, cols, seed, Floats = Float64Array) {
  const data = normals(rows * cols, seed, Floats).map((value) => value / Math.sqrt(rows));
  return { rows, cols, data };
}

/** Non-zeros of either sign, none smaller than 0.5. */
export function sparseVector(length, sparsity, seed, Floats = Float64Array) {
  const random = new Random(seed, 1);
  const x = new Floats(length);
  for (const index of random.sample(length, sparsity)) {
    x[index] = random.sign() * (0.5 + Math.abs(random.normal()));
  }
  return x;
}

/** y = A·x, without noise. */
export function sparseProblem(rows, cols, sparsity, seed, Floats = Float64Array) {
  const A = gaussianMatrix(rows, cols, seed, Floats);
  const x = sparseVector(cols, sparsity, seed, Floats);
  return { A, x, y: Floats.from(slowProduct(A, x)), sparsity };
}

/** The matrix as two plain functions. */
export function usersOperator(A) {
  const At = transposed(A);
  return {
    rows: A.rows,
    cols: A.cols,
    apply: (x) => slowProduct(A, x),
    adjoint: (y) => slowProduct(At, y),
  };
}

/** The matrix as a built-in operator that does not show its entries. */
export function builtInOperator(A) {
  return defineOperator({ rows: A.rows, cols: A.cols }, (scope, precision) => {
    const { apply, adjoint } = bindMatrix({ ...A, data: scope.copy(precision, A.data) });
    return { apply, adjoint };
  });
}

export function residual(A, y, x) {
  return slowProduct(A, x).map((value, i) => y[i] - value);
}

export const oneNorm = (x) => x.reduce((sum, value) => sum + Math.abs(value), 0);

export const supportOf = (x) => [...x.keys()].filter((index) => x[index] !== 0);

/** Aᵀ·(y − A·x) */
export function correlations(A, y, x) {
  return slowProduct(transposed(A), residual(A, y, x));
}

/** The least λ at which the lasso gives zero. */
export function largestLambda({ A, y }) {
  return Math.max(...slowProduct(transposed(A), y).map(Math.abs));
}

/** The problem with Gaussian noise of this standard deviation on y. */
export function withNoise(problem, deviation, seed = 5) {
  const noise = normals(problem.y.length, seed);
  return { ...problem, y: problem.y.map((value, i) => value + deviation * noise[i]) };
}

/** A matrix-free problem: rows of a DCT of a signal with random signs. */
export function largeProblem(rows, cols, sparsity, Floats) {
  const random = new Random(4);
  const A = compose([
    selectionOperator(random.sample(cols, rows), { length: cols }),
    dctOperator({ length: cols }),
    diagonalOperator(Floats.from({ length: cols }, () => random.sign())),
  ]);
  const x = sparseVector(cols, sparsity, 4, Floats);
  return { A, x, y: A.apply(x), sparsity };
}
