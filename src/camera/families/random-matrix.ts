// Patterns of independent random values. Each has a stream of its own, so it can be made alone.
import { checkLimit, LIMITS } from '../../core/limits.js';
import { checkSeed, firstState, Random } from '../../linalg/random.js';
import type { Ints, Pixels } from '../../wasm/array.js';
import { drawLevels, drawPlusMinus, maxAbs } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import type { Family } from '../patterns.js';
import { resolveCount } from './count.js';
import { densePatterns } from './dense-patterns.js';

/** Far from the streams that noise and solvers take from the same seed. */
const FIRST_STREAM = 1 << 30;

/** `drawer` gives the function that fills one pattern. */
function randomMatrix(
  exactStep: number,
  drawer: (scope: Scope) => (row: Pixels, stream: Ints) => void,
): Family {
  return {
    options: ['seed', 'blockSize'],

    resolve(options, pixels) {
      const count = resolveCount(options, pixels, pixels);
      checkLimit('count x width x height', count * pixels, LIMITS.values, 'values');
      return { count, seed: checkSeed(options.seed) };
    },

    patterns({ width, height, count, seed }) {
      const cols = width * height;
      const patterns = densePatterns(count, cols, (out, first) =>
        withScope((scope) => {
          const [draw, stream] = [drawer(scope), scope.allocate('i32', 4)];
          for (let k = 0; k * cols < out.length; k++) {
            const state = firstState(checkSeed(seed), FIRST_STREAM + first + k);
            draw(out.part(k, cols), stream.set(state));
          }
        }),
      );
      return { ...patterns, exactStep };
    },
  };
}

/** 2^16 normal values, with a mean of exactly 0 and a variance of 1. */
function normalLevels(): Float32Array {
  const random = new Random(0);
  const half = new Float64Array(1 << 15).map(() => random.normal());
  const deviation = Math.sqrt(
    half.reduce((total, value) => total + value * value, 0) / half.length,
  );
  return new Float32Array(1 << 16).map((_, i) => half[i >> 1] / (i & 1 ? -deviation : deviation));
}

let levels: Float32Array | undefined;

const levelsIn = (scope: Scope): Pixels =>
  scope.resident(['normal levels'], (owner) => owner.copy('f32', (levels ??= normalLevels())));

export const gaussian: Family = {
  ...randomMatrix(0, (scope) => {
    const table = levelsIn(scope);
    return (row, stream) => drawLevels(row, table, stream);
  }),
  peak: () => withScope((scope) => maxAbs(levelsIn(scope))),
};

export const bernoulli = randomMatrix(2, () => drawPlusMinus);
