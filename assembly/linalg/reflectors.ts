// Householder reflections H = I − v·vᵀ, where |v|² is 2, or 0 for none. Each v is a row of a matrix.
import { bytes, loadUpTo, mulAdd, storeUpTo, sumLanes } from '../wasm/simd';
import { Ptr } from '../wasm/types';

/** Minus the sum of the lanes, in each of them. */
@inline
function weightOf<T>(sums: v128): v128 {
  return v128.splat<T>(<T>-sumLanes<T>(sums));
}

/**
 * Reflects each row of X by `count` rows of V, which lie `vStride` apart; that may be negative.
 * Four rows stay in the cache, and each pass over them ends one reflection and begins the next.
 */
export function reflectInTurn<T>(
  x: Ptr<T>,
  stride: i32,
  rows: i32,
  cols: i32,
  v: Ptr<T>,
  vStride: i32,
  count: i32,
): void {
  const end = bytes<T>(cols);
  const zero = i32x4.splat(0);
  for (let row = 0; row < rows; row += 4) {
    // Past the last row, that row is repeated: so all four are read before any is written.
    const a = x + bytes<T>(stride * row);
    const b = x + bytes<T>(stride * min(row + 1, rows - 1));
    const c = x + bytes<T>(stride * min(row + 2, rows - 1));
    const d = x + bytes<T>(stride * min(row + 3, rows - 1));
    let sumA = zero,
      sumB = zero,
      sumC = zero,
      sumD = zero;
    for (let k = 0; k <= count; k++) {
      const ending = v + bytes<T>(vStride * max(k - 1, 0));
      const beginning = v + bytes<T>(vStride * min(k, count - 1));
      const weightA = weightOf<T>(sumA);
      const weightB = weightOf<T>(sumB);
      const weightC = weightOf<T>(sumC);
      const weightD = weightOf<T>(sumD);
      sumA = sumB = sumC = sumD = zero;
      // The partial vector goes first, so that the loop over whole ones can be a plain one.
      const part = end & 15;
      if (part > 0) {
        let value = loadUpTo(ending, part);
        const newA = mulAdd<T>(weightA, value, loadUpTo(a, part));
        const newB = mulAdd<T>(weightB, value, loadUpTo(b, part));
        const newC = mulAdd<T>(weightC, value, loadUpTo(c, part));
        const newD = mulAdd<T>(weightD, value, loadUpTo(d, part));
        storeUpTo(a, part, newA);
        storeUpTo(b, part, newB);
        storeUpTo(c, part, newC);
        storeUpTo(d, part, newD);
        value = loadUpTo(beginning, part);
        sumA = v128.mul<T>(value, newA);
        sumB = v128.mul<T>(value, newB);
        sumC = v128.mul<T>(value, newC);
        sumD = v128.mul<T>(value, newD);
      }
      for (let at = part; at < end; at += 16) {
        let value = v128.load(ending + at);
        const newA = mulAdd<T>(weightA, value, v128.load(a + at));
        const newB = mulAdd<T>(weightB, value, v128.load(b + at));
        const newC = mulAdd<T>(weightC, value, v128.load(c + at));
        const newD = mulAdd<T>(weightD, value, v128.load(d + at));
        v128.store(a + at, newA);
        v128.store(b + at, newB);
        v128.store(c + at, newC);
        v128.store(d + at, newD);
        value = v128.load(beginning + at);
        sumA = mulAdd<T>(value, newA, sumA);
        sumB = mulAdd<T>(value, newB, sumB);
        sumC = mulAdd<T>(value, newC, sumC);
        sumD = mulAdd<T>(value, newD, sumD);
      }
    }
  }
}
