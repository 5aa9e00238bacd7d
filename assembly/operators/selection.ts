import { get, set } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** How often the most frequent index occurs. `counts` is scratch, with a place for every index. */
export function mostRepeats(index: Ptr<i32>, counts: Ptr<i32>, length: Length): i32 {
  for (let i = 0; i < length; i++) set<i32>(counts, get<i32>(index, i), 0);
  let most = 0;
  for (let i = 0; i < length; i++) {
    const count = get<i32>(counts, get<i32>(index, i)) + 1;
    set<i32>(counts, get<i32>(index, i), count);
    most = max(most, count);
  }
  return most;
}
