// Seeded random numbers. Saved captures depend on every bit of this file's output, so it uses only
// integer arithmetic and correctly rounded Float64 operations, and must never change.
import { checkInteger } from './check.js';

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

function rotate(bits: number, by: number): number {
  return (bits << by) | (bits >>> (32 - by));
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

/** The xoshiro128** generator of Blackman and Vigna. */
export class Random {
  /** The kernels that make masks carry on from a copy of it. */
  readonly state = new Int32Array(4);
  private spareNormal = NaN;

  /** Different `stream`s of one seed are independent, so that one use never shifts another. */
  constructor(seed: number, stream = 0) {
    const low = seed % WORD;
    const high = (seed - low) / WORD;
    for (let word = 0; word < 4; word++) {
      this.state[word] = mix(mix(mix(low + Math.imul(word + 1, 0x9e3779b9)) + high) + stream);
    }
  }

  /** 32 random bits, as a signed integer. */
  bits(): number {
    const { state } = this;
    const result = Math.imul(rotate(Math.imul(state[1], 5), 7), 9);
    const shifted = state[1] << 9;
    state[2] ^= state[0];
    state[3] ^= state[1];
    state[1] ^= state[2];
    state[0] ^= state[3];
    state[2] ^= shifted;
    state[3] = rotate(state[3], 11);
    return result;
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
    const pool = new Int32Array(size);
    for (let i = 0; i < size; i++) pool[i] = i;
    for (let i = 0; i < count; i++) {
      const j = i + this.below(size - i);
      const picked = pool[j];
      pool[j] = pool[i];
      pool[i] = picked;
    }
    return count === size ? pool : pool.slice(0, count);
  }
}
