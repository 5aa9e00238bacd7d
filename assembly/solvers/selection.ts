import { bytes, loadUpTo, set } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** How many |x[i]| exceed `bound`, which is not negative. */
export function countAbove<T>(x: Ptr<T>, bound: T, length: Length): i32 {
  const end = bytes<T>(length);
  const limit = v128.splat<T>(bound);
  // A true comparison is −1 in each 32-bit word of its lane.
  let words = i32x4.splat(0);
  let at: usize = 0;
  for (; at + 32 <= end; at += 32) {
    const first = v128.gt<T>(v128.abs<T>(v128.load(x + at)), limit);
    words = i32x4.sub(
      words,
      i32x4.add(first, v128.gt<T>(v128.abs<T>(v128.load(x + at, 16)), limit)),
    );
  }
  for (; at < end; at += 16) {
    words = i32x4.sub(words, v128.gt<T>(v128.abs<T>(loadUpTo(x + at, end - at)), limit));
  }
  words = i32x4.add(words, i64x2.shuffle(words, words, 1, 0));
  return i32x4.extract_lane(words, 0) + (sizeof<T>() == 4 ? i32x4.extract_lane(words, 1) : 0);
}

/** Lists the i with low < |x[i]| ≤ high, until `out` is full. Returns how many. low ≥ 0. */
export function listBetween<T>(
  out: Ptr<i32>,
  x: Ptr<T>,
  count: i32,
  low: T,
  high: T,
  room: Length,
): i32 {
  let listed = 0;
  const end = bytes<T>(count);
  const floor = v128.splat<T>(low);
  const ceiling = v128.splat<T>(high);
  for (let at: usize = 0; at < end; at += 16) {
    const size = v128.abs<T>(loadUpTo(x + at, end - at));
    const inside = v128.and(v128.gt<T>(size, floor), v128.le<T>(size, ceiling));
    let found = sizeof<T>() == 4 ? i32x4.bitmask(inside) : i64x2.bitmask(inside);
    for (; found != 0 && listed < room; found &= found - 1)
      set<i32>(out, listed++, <i32>(at >> alignof<T>()) + ctz(found));
  }
  return listed;
}
