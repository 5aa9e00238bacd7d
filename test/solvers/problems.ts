import { Random } from '../../src/core/random.js';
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
