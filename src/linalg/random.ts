// Seeded random numbers. Saved captures depend on every bit of this file's output, so it uses only
// integer arithmetic and correctly rounded Float64 operations, and must never change.
import { checkInteger } from '../core/check.js';
import { WasmArray, type Ints } from '../wasm/array.js';
import { countUp, drawWords, randomScratch, shuffleFront } from '../wasm/kernels.js';
import { withScope, type Scope } from '../wasm/scope.js';

export const DEFAULT_SEED = 1;

export function checkSeed(seed: unknown = DEFAULT_SEED): number {
  return checkInteger('seed', seed, { min: 0 });
}

/** A bijection of 32-bit integers in which each input bit moves every output bit. */
function mix(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

/** ln x for 0 < x ≤ 1, the same to the last bit in every runtime, which Math.log is not. */
export function portableLog(x: number): number {
  let exponent = 0;
  let mantissa = x;
  for (; mantissa < Math.SQRT1_2; mantissa *= 2) exponent--;
  // ln m = 2·atanh(s), with |s| < 0.172
  const s = (mantissa - 1) / (mantissa + 1);
  let series = 0;
  for (let odd = 21; odd >= 1; odd -= 2) series = series * s * s + 1 / odd;
  return exponent * Math.LN2 + 2 * s * series;
}

/** 2^32. The language does not promise that `**` is exact. */
const WORD = 0x1_0000_0000;

/** The generator's first state. Different `stream`s of one seed are independent, so that one use never shifts another. */
export function firstState(seed: number, stream = 0): number[] {
  const low = seed % WORD;
  const high = (seed - low) / WORD;
  return [1, 2, 3, 4].map((word) =>
    mix(mix(mix(low + Math.imul(word, 0x9e3779b9)) + high) + stream),
  );
}

/** Distinct integers below `size`, one for each random word. Fewer words give a prefix of the same list. */
export function sampleBy(scope: Scope, words: Ints, size: number): Ints {
  const pool = scope.allocate('i32', size);
  countUp(pool);
  shuffleFront(words, pool, size);
  return pool.subarray(0, words.length);
}

/** A block is the generator's state, and then the words that led to it. */
const [STATE, BLOCK] = [4, 4 + 128];

/** Numbers one at a time, from the generator of assembly/linalg/random.ts. */
export class Random {
  private readonly block = new Int32Array(BLOCK);
  private next = BLOCK;
  private spareNormal = NaN;

  constructor(seed: number, stream = 0) {
    this.block.set(firstState(seed, stream));
  }

  /** 32 random bits, as a signed integer. It allocates nothing, so a view of WASM memory stays valid. */
  bits(): number {
    if (this.next === BLOCK) this.refill();
    return this.block[this.next++];
  }

  private refill(): void {
    const scratch = WasmArray.fixed('i32', randomScratch(), BLOCK).set(this.block);
    drawWords(scratch.subarray(STATE), scratch);
    scratch.read(this.block);
    this.next = STATE;
  }

  /** Uniform in (0, 1), on a grid of 2^32 points. */
  uniform(): number {
    return ((this.bits() >>> 0) + 0.5) / WORD;
  }

  /** An integer from 0 to `count` − 1. */
  below(count: number): number {
    return Math.floor(this.uniform() * count);
  }

  /** +1 or −1. */
  sign(): number {
    return (this.bits() >> 31) | 1;
  }

  /** Standard normal, by Marsaglia's polar method. */
  normal(): number {
    const spare = this.spareNormal;
    this.spareNormal = NaN;
    if (!Number.isNaN(spare)) return spare;
    for (;;) {
      const u = 2 * this.uniform() - 1;
      const v = 2 * this.uniform() - 1;
      const radiusSquared = u * u + v * v;
      if (radiusSquared >= 1) continue;
      const factor = Math.sqrt((-2 * portableLog(radiusSquared)) / radiusSquared);
      this.spareNormal = v * factor;
      return u * factor;
    }
  }

  /** `count` distinct integers below `size`. A smaller count gives a prefix of the same list. */
  sample(size: number, count = size): Int32Array {
    const words = new Int32Array(count);
    for (let i = 0; i < count; i++) words[i] = this.bits();
    return withScope((scope) => sampleBy(scope, scope.copy('i32', words), size).read());
  }
}
