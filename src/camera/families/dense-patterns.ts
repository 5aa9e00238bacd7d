import type { Matrix, Numbers, Precision } from '../../core/types.js';
import { bindMatrix } from '../../operators/dense.js';
import type { Floats } from '../../wasm/array.js';
import type { Scope } from '../../wasm/scope.js';
import { whitenDense } from '../dense-whitening.js';
import type { Patterns } from '../patterns.js';

/** Patterns that are stored as the rows of a matrix, which must never change. */
export function densePatterns(matrix: Matrix<Numbers>, peak: number | undefined): Patterns {
  const { rows, cols, data } = matrix;
  const resident = (scope: Scope, precision: Precision): Matrix<Floats> =>
    scope.resident([matrix, precision], (owner) => ({
      rows,
      cols,
      data: owner.copy(precision, data),
    }));
  return {
    peak,
    bind: (scope, precision) => bindMatrix(resident(scope, precision)),
    pattern: (k) => new Float32Array(data.slice(k * cols, (k + 1) * cols)),
    whiten: (scope, request) => whitenDense(scope, resident(scope, 'f32'), request),
  };
}
