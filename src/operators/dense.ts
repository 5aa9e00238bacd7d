import { checkMatrix } from '../core/check-arrays.js';
import type { Matrix, Numbers } from '../core/types.js';
import type { Floats } from '../wasm/array.js';
import { matrixTimesVector, transposeTimesVector } from '../wasm/kernels.js';
import { defineOperator, type BoundMaps, type BoundOperator, type Operator } from './operator.js';
import { keepValues } from './values.js';

// Keyed by the function, so that an operator which wraps another does not inherit its matrix.
const matrices = new WeakMap<BoundMaps['apply'], Matrix<Floats>>();

/** The operator of a matrix that is already in WASM memory. */
export function bindMatrix(matrix: Matrix<Floats>): BoundOperator {
  const { rows, cols, data } = matrix;
  const bound: BoundOperator = {
    rows,
    cols,
    entries: data,
    apply: (out, x) => matrixTimesVector(out, data, rows, cols, x),
    adjoint: (out, y) => transposeTimesVector(out, data, rows, cols, y),
  };
  matrices.set(bound.apply, matrix);
  return bound;
}

/** The matrix behind an operator, if there is one. It may be resident: never change it. */
export function matrixOf(A: BoundMaps): Matrix<Floats> | undefined {
  return matrices.get(A.apply);
}

/** `denseOperator` for the argument `name`. */
export function defineDense(name: string, matrix: Matrix<Numbers>): Operator {
  const { rows, cols, data } = checkMatrix(name, matrix);
  const values = keepValues(`${name}.data`, data);
  return defineOperator({ rows, cols }, (scope, precision) =>
    bindMatrix({ rows, cols, data: values(scope, precision) }),
  );
}

/** The operator of a copy of `matrix`. Unlike a bare Matrix, it is not copied again for each use. */
export function denseOperator(matrix: Matrix<Numbers>): Operator {
  return defineDense('matrix', matrix);
}
