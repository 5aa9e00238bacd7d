import { get, set } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** Puts `value` in place of the greatest in a heap, whose entries start at 1. Returns the new greatest. */
@inline
function replaceGreatest<T>(heap: Ptr<T>, size: i32, value: T): T {
  let at = 1;
  for (let child = 2; child <= size; child = 2 * at) {
    child += <i32>(get<T>(heap, child + 1) > get<T>(heap, child));
    if (get<T>(heap, child) <= value) break;
    set<T>(heap, at, get<T>(heap, child));
    at = child;
  }
  set<T>(heap, at, value);
  return get<T>(heap, 1);
}

/**
 * Looks at `count` values of x, `step` apart and wrapping round. Leaves in low[1] the one with
 * `rank` others below it, and in high[1] minus the one with `rank` above. Both hold `rank` + 3.
 * It passes over values from `lowBound` up for the first, and from `highBound` down for the second.
 */
export function findRanked<T>(
  x: Ptr<T>,
  length: Length,
  count: i32,
  step: i32,
  rank: i32,
  low: Ptr<T>,
  high: Ptr<T>,
  lowBound: T,
  highBound: T,
): void {
  for (let i = 1; i <= rank + 2; i++) {
    set<T>(low, i, i <= rank + 1 ? lowBound : <T>-Infinity);
    set<T>(high, i, i <= rank + 1 ? <T>-highBound : <T>-Infinity);
  }
  for (let at = 0; count > 0; count--) {
    const value = get<T>(x, at);
    if (value < lowBound) lowBound = replaceGreatest<T>(low, rank + 1, value);
    if (value > highBound) highBound = <T>-replaceGreatest<T>(high, rank + 1, <T>-value);
    at += step - length;
    at += (at >> 31) & length;
  }
}
