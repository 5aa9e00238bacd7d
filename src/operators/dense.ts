import { checkMatrix } from '../core/check-arrays.js';
import type { Matrix, Numbers } from '../core/types.js';
import type { Floats } from '../wasm/array.js';
import { matrixTimesVector, transposeTimesVector } from '../wasm/kernels.js';
import { defineOperator, type BoundOperator, type Operator } from './operator.js';
import { keepValues } from './values.js';

/** The operator of a matrix that is already in WASM memory. */
export function bindMatrix({ rows, cols, data }: Matrix<Floats>): BoundOperator {
  return {
    rows,
    cols,
    entries: data,
    apply: (out, x) => matrixTimesVector(out, data, rows, cols, x),
    adjoint: (out, y) => transposeTimesVector(out, data, rows, cols, y),
  };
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
