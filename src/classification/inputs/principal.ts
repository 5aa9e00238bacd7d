// Principal axes, as exactly as the statistics of a sample deserve.
import type { Precision } from '../../core/types.js';
import { copyMatrix, rowOf } from '../../linalg/block.js';
import { decomposeSymmetric } from '../../linalg/eigen.js';
import { lowerGramOf, productOf } from '../../linalg/product.js';
import { leadingSingular } from '../../linalg/truncated-svd.js';
import { makeUnit } from '../../linalg/vector.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { allocateRows, type Rows } from './rows.js';

export interface Principal {
  /** A unit vector in each row. */
  axes: Rows;
  /** The rms of the sample along each, from the largest down. */
  spreads: Float64Array;
}

/** Iteration finds a few axes sooner than a Gram matrix with a longer side than this does. */
const longestSideFor = (count: number): number => 6 * count + 200;

/**
 * At most `most` leading axes of the rows of `sample`, which is not centred here. Their Gram matrix
 * tells spreads apart down to the square root of its `precision`, as a share of the largest.
 */
export function principalAxes(
  scope: Scope,
  sample: Rows,
  most: number,
  precision: Precision,
): Principal {
  const { rows, cols } = sample;
  const count = Math.min(most, rows, cols);
  const axes = allocateRows(scope, count, cols);
  const values = withScope((scratch) => {
    if (Math.min(rows, cols) > longestSideFor(count)) {
      const found = leadingSingular(scratch, sample, count, { tolerance: 1e-2 });
      axes.data.set(found.right.data);
      return found.values;
    }
    const A = precision === 'f32' ? sample : copyMatrix(scratch, precision, sample);
    const tall = rows >= cols;
    const eigen = decomposeSymmetric(scratch, lowerGramOf(scratch, A, tall), count);
    const found = tall ? eigen.vectors : productOf(scratch, eigen.vectors, A);
    // Where the sample has no spread at all, any axis will do.
    for (let i = 0; i < count; i++)
      if (makeUnit(rowOf(found, i)) === 0) rowOf(found, i).set([1], i);
    axes.data.set(found.data);
    return eigen.values.map((value) => Math.sqrt(Math.max(0, value)));
  });
  return { axes, spreads: values.map((value) => value / Math.sqrt(rows)) };
}
