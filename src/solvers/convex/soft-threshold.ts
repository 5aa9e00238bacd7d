import { checkNumbers } from '../../core/check-arrays.js';
import { checkBoolean, checkNumber, checkOptions } from '../../core/check.js';
import { precisionOf, type FloatsFor, type Numbers } from '../../core/types.js';
import { shrink } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';
import { inputWeights, type PenaltyOptions } from './options.js';

const FLOAT32_MAX = 3.4028234663852886e38;

/** Moves each value towards zero by `threshold`, times its weight, and stops there. */
export function softThreshold<Input extends Numbers>(
  x: Input,
  threshold: number,
  options: PenaltyOptions = {},
): FloatsFor<Input> {
  const { weights, nonNegative = false } = checkOptions(options, ['weights', 'nonNegative']);
  const precision = precisionOf(checkNumbers('x', x));
  checkNumber('threshold', threshold, {
    min: 0,
    max: precision === 'f32' ? FLOAT32_MAX : undefined,
  });
  checkBoolean('nonNegative', nonNegative);
  return withScope((scope) => {
    const values = scope.input('x', precision, x);
    const weighted = weights !== undefined;
    const factors = weighted ? inputWeights(scope, precision, weights, x.length) : values;
    shrink(values, values, factors, weighted, threshold, nonNegative);
    return values.read() as FloatsFor<Input>;
  });
}
