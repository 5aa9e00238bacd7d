// Rows of the STOne matrix of Goldstein, Xu, Kelly and Baraniuk, scaled to ±1.
import { checkIndices } from '../../core/check-arrays.js';
import { ArgumentRangeError } from '../../core/errors.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import { checkSeed } from '../../linalg/random.js';
import { isPowerOfFour, stoneSelection } from '../../transforms/stone-selection.js';
import type { Family } from '../patterns.js';
import type { CameraOptions } from '../spec.js';
import { resolveCount } from './count.js';
import { hadamardPatterns } from './hadamard-patterns.js';
import { generateStoneTables, type StoneTables } from './stone-tables.js';

function checkPermutation(name: string, values: unknown, size: number): Int32Array {
  const indices = checkIndices(name, values, size, size);
  const seen = new Uint8Array(size);
  let repeat = 0;
  while (repeat < size && seen[indices[repeat]]++ === 0) repeat++;
  if (repeat < size)
    throw new ArgumentRangeError(
      `${name}[${repeat}]`,
      'each index once',
      `${indices[repeat]} again`,
    );
  return indices;
}

function checkShape({ width, height }: CameraOptions, needsSquare: boolean): void {
  if (isPowerOfFour(width * height) && (width === height || !needsSquare)) return;
  const expected = needsSquare ? 'a square whose side is a power of 2' : 'a power of 4';
  throw new ArgumentRangeError(
    'width x height',
    `${expected} for STOne patterns`,
    `${width}x${height}`,
  );
}

export const stone: Family = {
  options: ['pixelIndex', 'rowIndex', 'seed'],

  resolve(options, pixels) {
    const generated = options.pixelIndex === undefined && options.rowIndex === undefined;
    checkShape(options, generated);
    if (typeof options.count === 'number')
      checkLimit('count', options.count, LIMITS.streamPatterns, 'patterns');
    // A `count` may go round a whole order again and again.
    const countOf = (length: number): number =>
      resolveCount(
        options,
        pixels,
        options.count !== undefined && length === pixels ? LIMITS.streamPatterns : length,
        !generated,
      );
    if (generated) return { count: countOf(pixels), seed: checkSeed(options.seed) };

    const pixelIndex = checkPermutation('pixelIndex', options.pixelIndex, pixels);
    const rowIndex = checkIndices('rowIndex', options.rowIndex, pixels);
    const count = countOf(rowIndex.length);
    return { count, pixelIndex, rowIndex: rowIndex.slice(0, count) };
  },

  patterns(spec) {
    const { width, height, count, seed } = spec;
    const { pixelIndex, rowIndex: round } = spec.rowIndex
      ? (spec as StoneTables)
      : generateStoneTables(width * height, checkSeed(seed));
    const rowIndex = new Int32Array(count);
    for (let k = 0; k < count; k += round.length) rowIndex.set(round.subarray(0, count - k), k);
    return {
      ...hadamardPatterns(stoneSelection(rowIndex, pixelIndex), true),
      stone: { pixelIndex, rowIndex },
    };
  },
};
