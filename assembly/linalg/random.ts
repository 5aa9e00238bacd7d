// The xoshiro128** generator of Blackman and Vigna. Frozen: masks depend on its every bit. A `stream`
// is the four words of its state, and moves on with each draw.
import { get, set } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** 32 random bits. */
@inline
export function nextBits(stream: Ptr<i32>): i32 {
  const a = load<i32>(stream);
  const b = load<i32>(stream, 4);
  const c = load<i32>(stream, 8) ^ a;
  const d = load<i32>(stream, 12) ^ b;
  store<i32>(stream, a ^ d);
  store<i32>(stream, b ^ c, 4);
  store<i32>(stream, c ^ (b << 9), 8);
  store<i32>(stream, rotl<i32>(d, 11), 12);
  return rotl<i32>(b * 5, 7) * 9;
}

/** Uniform in (0, 1), on a grid of 2³² points. */
@inline
function uniformOf(bits: i32): f64 {
  return (<f64>(<u32>bits) + 0.5) * (1.0 / 4294967296);
}


@inline
export function nextUniform(stream: Ptr<i32>): f64 {
  return uniformOf(nextBits(stream));
}

export function drawWords(out: Ptr<i32>, stream: Ptr<i32>, length: Length): void {
  for (let i = 0; i < length; i++) set<i32>(out, i, nextBits(stream));
}

const SCRATCH = memory.data(4 * (4 + 128), 16);

/** The address of fixed room for a stream and 128 words. */
export function randomScratch(): usize {
  return SCRATCH;
}

/** out[i] = i */
export function countUp(out: Ptr<i32>, length: Length): void {
  for (let i = 0; i < length; i++) set<i32>(out, i, i);
}

/** Moves a sample of the pool to its front, by one step of Fisher and Yates for each random word. */
export function shuffleFront(words: Ptr<i32>, pool: Ptr<i32>, size: i32, count: Length): void {
  for (let i = 0; i < count; i++) {
    const j = i + <i32>(uniformOf(get<i32>(words, i)) * <f64>(size - i));
    const picked = get<i32>(pool, j);
    set<i32>(pool, j, get<i32>(pool, i));
    set<i32>(pool, i, picked);
  }
}
