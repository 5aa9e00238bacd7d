import type { Matrix, Precision } from '../../core/types.js';
import { bindMatrix } from '../../operators/dense.js';
import type { Floats } from '../../wasm/array.js';
import type { Scope } from '../../wasm/scope.js';
import type { Patterns, Rows } from '../patterns.js';
import { whitenDense } from '../whitening/dense.js';

/** Patterns with no fast transform. `write` fills its array with the patterns from the kth on. */
export function densePatterns(rows: number, cols: number, write: Rows['write']): Patterns {
  const identity = {};
  const resident = (scope: Scope, precision: Precision): Matrix<Floats> =>
    scope.resident([identity, precision], (owner) => {
      if (precision === 'f64')
        return { rows, cols, data: owner.copy('f64', resident(scope, 'f32').data) };
      const data = owner.allocate('f32', rows * cols);
      write(data, 0);
      return { rows, cols, data };
    });
  return {
    bind: (scope, precision) => bindMatrix(resident(scope, precision)),
    write,
    // Costly, so that the next capture through large masks need not factor them again.
    whiten: (scope, request) =>
      scope.resident(
        [identity, request.kept ?? 'all', Number(request.shifted), request.noiseShare ?? 'usual'],
        (owner) => whitenDense(owner, resident(owner, 'f32'), request),
        { costly: true },
      ),
  };
}
