// Makes the reflections that reflectors.ts applies.
import { bytes, get, set } from '../wasm/simd';
import { Ptr } from '../wasm/types';
import { affine, multiply } from './elementwise';
import { tamedLength, tamingGain } from './lengths';
import { reflectInTurn } from './reflectors';

/** Overwrites x, of any scale, with the v that reflects it to the axis `pivot`. Returns where it lands. */
export function makeReflector<T>(x: Ptr<T>, count: i32, pivot: i32): f64 {
  const length = tamedLength<T>(x, count);
  if (length == 0) return 0;
  const along = <f64>get<T>(x, pivot);
  const peak = copysign(sqrt(1 + abs(along) / length), along);
  affine<T>(x, <T>(1 / (length * abs(peak))), x, <T>0, count);
  set<T>(x, pivot, <T>peak);
  return -copysign(length / tamingGain, along);
}

/**
 * Steps of X = L·Q, where L has `count` columns, for the rows from `first` up to `end`. These become
 * reflectors, having been reflected by all before `first`. `signs` makes L's diagonal non-negative.
 */
export function reduceRows<T>(
  x: Ptr<T>,
  cols: i32,
  first: i32,
  end: i32,
  lower: Ptr<T>,
  count: i32,
  signs: Ptr<T>,
): void {
  for (let i = first; i < end; i++) {
    const row = x + bytes<T>(i * cols);
    multiply<T>(lower + bytes<T>(i * count), row, signs, min(i, count));
    if (i >= count) continue;
    memory.fill(row, 0, bytes<T>(i));
    const v = row + bytes<T>(i);
    const diagonal = makeReflector<T>(v, cols - i, 0);
    set<T>(signs, i, <T>(diagonal < 0 ? -1 : 1));
    set<T>(lower, i * count + i, <T>abs(diagonal));
    reflectInTurn<T>(v + bytes<T>(cols), cols, end - i - 1, cols - i, v, 0, 1);
  }
}
