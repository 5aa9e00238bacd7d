// Seeded draws for the frozen kernels of assembly/camera/tables.ts.
import { checkSeed, firstState, sampleBy } from '../../linalg/random.js';
import type { Ints } from '../../wasm/array.js';
import { drawWords } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';

export function streamOf(scope: Scope, seed: number | undefined, stream = 0): Ints {
  return scope.copy('i32', firstState(checkSeed(seed), stream));
}

export function wordsOf(scope: Scope, stream: Ints, count: number): Ints {
  const words = scope.allocate('i32', count);
  drawWords(words, stream);
  return words;
}

/** `count` distinct integers below `size`. A smaller count gives a prefix of the same list. */
export function drawDistinct(scope: Scope, stream: Ints, size: number, count = size): Ints {
  return sampleBy(scope, wordsOf(scope, stream, count), size);
}
