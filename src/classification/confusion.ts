import { checkIndices } from '../core/check-arrays.js';
import { checkInteger, checkOptions } from '../core/check.js';
import { ArgumentRangeError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';
import type { Matrix, Numbers } from '../core/types.js';
import { countConfusions, largestLabel } from '../wasm/kernels.js';
import { withScope } from '../wasm/scope.js';

/** How answers compare with the true labels. */
export interface Confusion {
  /** Row i, column j counts the pictures of class i that were taken for class j. */
  counts: Matrix<Int32Array>;
  /** The share of wrong answers. */
  error: number;
}

/** Compares predicted labels with true ones. `classes` defaults to one more than the largest label. */
export function confusionMatrix(
  truth: Numbers,
  predicted: Numbers,
  options: { classes?: number } = {},
): Confusion {
  const { classes } = checkOptions(options, ['classes']);
  const below = checkInteger('classes', classes ?? LIMITS.classes, { min: 1, max: LIMITS.classes });
  const actual = checkIndices('truth', truth, below);
  const answers = checkIndices('predicted', predicted, below, actual.length);
  if (actual.length === 0) throw new ArgumentRangeError('truth', 'at least one label', 'none');
  return withScope((scope) => {
    const lists = [actual, answers].map((labels) => scope.copy('i32', labels));
    const size = classes ?? 1 + Math.max(...lists.map(largestLabel));
    const counts = scope.zeros('i32', size * size);
    const wrong = countConfusions(lists[0], lists[1], counts, size);
    return {
      counts: { rows: size, cols: size, data: counts.read() },
      error: wrong / actual.length,
    };
  });
}
