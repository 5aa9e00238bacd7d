// Rows of the STOne matrix of Goldstein, Xu, Kelly and Baraniuk, scaled to ±1.
import { checkIndices } from '../../core/check-arrays.js';
import { ArgumentRangeError } from '../../core/errors.js';
import { isPowerOfFour, stoneSelection } from '../../transforms/stone-selection.js';
import type { Family } from '../patterns.js';
import { resolveCount } from './count.js';
import { hadamardPatterns } from './hadamard-patterns.js';

function checkPermutation(name: string, values: unknown, size: number): Int32Array {
  const indices = checkIndices(name, values, size, size);
  const seen = new Uint8Array(size);
  const repeat = indices.findIndex((index) => seen[index]++ > 0);
  if (repeat >= 0)
    throw new ArgumentRangeError(
      `${name}[${repeat}]`,
      'each index once',
      `${indices[repeat]} again`,
    );
  return indices;
}

export const stone: Family = {
  options: ['pixelIndex', 'rowIndex'],

  resolve(options, pixels) {
    if (!isPowerOfFour(pixels)) {
      throw new ArgumentRangeError(
        'width x height',
        'a power of 4 for STOne patterns',
        String(pixels),
      );
    }
    const pixelIndex = checkPermutation('pixelIndex', options.pixelIndex, pixels);
    const rowIndex = checkIndices('rowIndex', options.rowIndex, pixels);
    const count = resolveCount(options, pixels, rowIndex.length, true);
    return { count, pixelIndex, rowIndex: rowIndex.slice(0, count) };
  },

  patterns: ({ rowIndex, pixelIndex }) =>
    hadamardPatterns(stoneSelection(rowIndex as Int32Array, pixelIndex as Int32Array), true),
};
