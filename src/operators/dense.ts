import type { Matrix } from '../core/types.js';
import type { Floats } from '../wasm/array.js';
import { matrixTimesVector, transposeTimesVector } from '../wasm/kernels.js';
import type { BoundOperator } from './operator.js';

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
