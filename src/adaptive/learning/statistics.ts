import type { Matrix } from '../../core/types.js';
import { allocateMatrix, rowOf } from '../../linalg/block.js';
import { gramOfRows } from '../../linalg/product.js';
import { makeUnit, mean } from '../../linalg/vector.js';
import type { Floats } from '../../wasm/array.js';
import { affine } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';
import type { AtomStatistics } from '../dictionary.js';

/** An affinity is a correlation to this power, so that the most alike atoms count most. */
const SHARPNESS = 6;
const LEAST_AFFINITY = 0.01;
const LEAST_MAGNITUDE = 1e-6;

/** `coefficients` has a row for each atom and a column for each patch. It is overwritten. */
export function atomStatistics(coefficients: Matrix<Floats>): AtomStatistics {
  const { rows, data } = coefficients;
  const values = data.view();
  for (let i = 0; i < values.length; i++) values[i] = Math.abs(values[i]);
  const means = new Float32Array(rows).map((_, atom) => {
    const row = rowOf(coefficients, atom);
    const level = mean(row);
    affine(row, 1, row, -level);
    makeUnit(row);
    return level;
  });
  const largest = Math.max(...means) || 1;
  return withScope((scope) => {
    const correlations = allocateMatrix(scope, 'f32', rows, rows);
    gramOfRows(correlations, coefficients);
    return {
      magnitudes: means.map((level) => Math.max(LEAST_MAGNITUDE, level / largest)),
      affinities: new Float32Array(correlations.data.view()).map((correlation) =>
        Math.min(1, LEAST_AFFINITY + Math.max(0, correlation) ** SHARPNESS),
      ),
    };
  });
}
