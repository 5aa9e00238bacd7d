// Random rows of a Hadamard matrix whose columns are dealt out to the pixels at random. The first
// pattern is all ones. The others get random signs: without them one pixel would be lit in every
// mask, and a detector's offset would look exactly like that pixel.
import { checkSeed } from '../../linalg/random.js';
import { hadamardOrderFor } from '../../transforms/hadamard-selection.js';
import { countUp, drawSigns, shuffleFront } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';
import type { Family } from '../patterns.js';
import { resolveCount } from './count.js';
import { drawDistinct, streamOf, wordsOf } from './draws.js';
import { hadamardPatterns } from './hadamard-patterns.js';

export const scrambledHadamard: Family = {
  options: ['seed', 'blockSize'],

  resolve: (options, pixels) => ({
    count: resolveCount(options, pixels, pixels),
    seed: checkSeed(options.seed),
  }),

  patterns({ width, height, count, seed }) {
    const { order, core } = hadamardOrderFor(width * height);
    const columns = withScope((scope) =>
      drawDistinct(scope, streamOf(scope, seed, 0), order, width * height).read(),
    );
    const rows = withScope((scope) => {
      const pool = scope.allocate('i32', order);
      countUp(pool);
      shuffleFront(
        wordsOf(scope, streamOf(scope, seed, 1), count - 1),
        pool.subarray(1),
        pool.length - 1,
      );
      drawSigns(pool.subarray(1, count), streamOf(scope, seed, 2));
      return pool.subarray(0, count).read();
    });
    return { ...hadamardPatterns({ order, core, rows, columns }), exactStep: 2 };
  },
};
