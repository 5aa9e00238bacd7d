import type { Matrix } from '../../core/types.js';
import { allocateMatrix, rowOf } from '../../linalg/block.js';
import { gramOfRows } from '../../linalg/product.js';
import { makeUnit, mean } from '../../linalg/vector.js';
import type { Floats } from '../../wasm/array.js';
import { affine, clamp, combine, multiply } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';
import type { AtomStatistics } from '../dictionary.js';

/** An affinity is a correlation to this power, so that the most alike atoms count most. */
const SHARPNESS = 6;
const LEAST_AFFINITY = 0.01;
const LEAST_MAGNITUDE = 1e-6;

/** `coefficients` has a row for each atom and a column for each patch. It is overwritten. */
export function atomStatistics(coefficients: Matrix<Floats>): AtomStatistics {
  const { rows, cols } = coefficients;
  return withScope((scope) => {
    const negative = scope.allocate('f32', cols);
    const means = new Float32Array(rows).map((_, atom) => {
      const row = rowOf(coefficients, atom);
      clamp(negative, row, -Infinity, 0);
      combine(row, 1, row, -2, negative);
      const level = mean(row);
      affine(row, 1, row, -level);
      makeUnit(row);
      return level;
    });
    const largest = Math.max(...means) || 1;
    const correlations = allocateMatrix(scope, 'f32', rows, rows);
    gramOfRows(correlations, coefficients);
    // The floor adds nothing to the least affinity, and keeps the powers out of the denormals.
    clamp(correlations.data, correlations.data, 1e-3, 1);
    const affinities = scope.copy('f32', correlations.data);
    for (let power = 1; power < SHARPNESS; power++)
      multiply(affinities, affinities, correlations.data);
    affine(affinities, 1, affinities, LEAST_AFFINITY);
    clamp(affinities, affinities, 0, 1);
    return {
      magnitudes: means.map((level) => Math.max(LEAST_MAGNITUDE, level / largest)),
      affinities: affinities.read(),
    };
  });
}
