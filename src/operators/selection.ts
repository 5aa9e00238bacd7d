import { checkIndices } from '../core/check-arrays.js';
import { checkInteger, checkOptions } from '../core/check.js';
import { checkLimit, LIMITS } from '../core/limits.js';
import type { Numbers } from '../core/types.js';
import { gather, mostRepeats, scatterAdd } from '../wasm/kernels.js';
import { withScope } from '../wasm/scope.js';
import { defineOperator, type Operator } from './operator.js';

/** (A·x)[i] = x[indices[i]], for an x of `length` values. Indices may repeat. */
export function selectionOperator(indices: Numbers, options: { length: number }): Operator {
  const cols = checkInteger('length', checkOptions(options, ['length']).length, { min: 1 });
  checkLimit('length', cols, LIMITS.values, 'values');
  const own = checkIndices('indices', indices, cols);
  const rows = checkInteger('indices.length', own.length, { min: 1 });
  // Aᵀ·A is diagonal, and counts how often each value is taken.
  const repeats = withScope((scope) =>
    mostRepeats(scope.copy('i32', own), scope.allocate('i32', cols)),
  );
  const norm = Math.sqrt(repeats);
  return defineOperator({ rows, cols, orthonormalRows: norm === 1, norm }, (scope) => {
    const table = scope.resident([own], (owner) => owner.copy('i32', own));
    return {
      apply: (out, x) => gather(out, x, table),
      adjoint: (out, y) => scatterAdd(y, table, out.fill(0)),
    };
  });
}
