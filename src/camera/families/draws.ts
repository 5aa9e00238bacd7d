// Seeded draws for the frozen kernels of assembly/camera/tables.ts.
import { checkSeed, Random } from '../../core/random.js';
import type { Ints } from '../../wasm/array.js';
import { countUp, drawSample } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';

export function streamOf(scope: Scope, seed: number | undefined, stream = 0): Ints {
  return scope.copy('i32', new Random(checkSeed(seed), stream).state);
}

/** `count` distinct integers below `size`. A smaller count gives a prefix of the same list. */
export function sampleOf(scope: Scope, stream: Ints, size: number, count = size): Ints {
  const pool = scope.allocate('i32', size);
  countUp(pool);
  drawSample(pool, count, stream);
  return pool.subarray(0, count);
}
