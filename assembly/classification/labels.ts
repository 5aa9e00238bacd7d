// Lists of classes, which count from 0.
import { bytes, get, loadUpTo, set } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** The largest of the labels, or 0 if there are none. */
export function largestLabel(labels: Ptr<i32>, length: Length): i32 {
  const end = bytes<i32>(length);
  let most = i32x4.splat(0);
  for (let at: usize = 0; at < end; at += 16)
    most = i32x4.max_s(most, loadUpTo(labels + at, end - at));
  most = i32x4.max_s(most, i64x2.shuffle(most, most, 1, 0));
  return max(i32x4.extract_lane(most, 0), i32x4.extract_lane(most, 1));
}

/** Adds 1 to row truth[i], column answers[i] of `counts`. Returns how many of them differ. */
export function countConfusions(
  truth: Ptr<i32>,
  answers: Ptr<i32>,
  counts: Ptr<i32>,
  classes: i32,
  length: Length,
): i32 {
  let wrong = 0;
  for (let i = 0; i < length; i++) {
    const at = get<i32>(truth, i) * classes + get<i32>(answers, i);
    set<i32>(counts, at, get<i32>(counts, at) + 1);
    wrong += <i32>(get<i32>(truth, i) != get<i32>(answers, i));
  }
  return wrong;
}
