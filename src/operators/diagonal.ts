import { checkNumbers } from '../core/check-arrays.js';
import { checkInteger } from '../core/check.js';
import type { Numbers } from '../core/types.js';
import type { Floats } from '../wasm/array.js';
import { multiply } from '../wasm/kernels.js';
import { defineOperator, type Operator } from './operator.js';
import { keepValues } from './values.js';

/** (A·x)[i] = weights[i]·x[i] */
export function diagonalOperator(weights: Numbers): Operator {
  const size = checkInteger('weights.length', checkNumbers('weights', weights).length, { min: 1 });
  const values = keepValues('weights', weights);
  let [least, norm] = [Infinity, 0];
  for (let i = 0; i < size; i++) {
    least = Math.min(least, Math.abs(weights[i]));
    norm = Math.max(norm, Math.abs(weights[i]));
  }
  const orthonormalRows = least === 1 && norm === 1;
  return defineOperator({ rows: size, cols: size, orthonormalRows, norm }, (scope, precision) => {
    const diagonal = values(scope, precision);
    const apply = (out: Floats, x: Floats): void => multiply(out, diagonal, x);
    return { apply, adjoint: apply };
  });
}
