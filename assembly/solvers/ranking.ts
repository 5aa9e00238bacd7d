import { bytes, get, loadUpTo, set } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** The first i at which |x[i]·scales[i]| is largest; −1 if all are zero. */
export function indexOfLargest<T>(x: Ptr<T>, scales: Ptr<T>, length: Length): i32 {
  const end = bytes<T>(length);
  let best = -1;
  let most = <T>0;
  let record = i32x4.splat(0);
  for (let at: usize = 0; at < end; at += 16) {
    const products = v128.mul<T>(loadUpTo(x + at, end - at), loadUpTo(scales + at, end - at));
    if (!v128.any_true(v128.gt<T>(v128.abs<T>(products), record))) continue;
    for (let byte = at; byte < min(at + 16, end); byte += sizeof<T>()) {
      const size = abs<T>(<T>(load<T>(x + byte) * load<T>(scales + byte)));
      best = select<i32>(<i32>(byte >> alignof<T>()), best, size > most);
      most = select<T>(size, most, size > most);
    }
    record = v128.splat<T>(most);
  }
  return best;
}

/** Orders the indices by falling |x[i]|, by Shell's method. */
export function sortBySize<T>(x: Ptr<T>, indices: Ptr<i32>, count: i32): void {
  for (let gap = count; gap > 1;) {
    gap = gap / 3 + 1;
    for (let i = gap; i < count; i++) {
      const index = get<i32>(indices, i);
      const size = abs<T>(get<T>(x, index));
      let at = i;
      for (; at >= gap && abs<T>(get<T>(x, get<i32>(indices, at - gap))) < size; at -= gap)
        set<i32>(indices, at, get<i32>(indices, at - gap));
      set<i32>(indices, at, index);
    }
  }
}
