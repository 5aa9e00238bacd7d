import { bytes, get, set } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** A stable sort by one byte of each value. `counts` has room for 256. */
export function sortByByte(
  out: Ptr<f64>,
  x: Ptr<f64>,
  byte: i32,
  counts: Ptr<i32>,
  length: Length,
): void {
  const end = x + bytes<f64>(length);
  memory.fill(counts, 0, bytes<i32>(256));
  for (let at = x; at < end; at += 8) {
    const key = <i32>load<u8>(at + byte);
    set<i32>(counts, key, get<i32>(counts, key) + 1);
  }
  for (let key = 0, before = 0; key < 256; key++) {
    const count = get<i32>(counts, key);
    set<i32>(counts, key, before);
    before += count;
  }
  for (let at = x; at < end; at += 8) {
    const key = <i32>load<u8>(at + byte);
    const place = get<i32>(counts, key);
    set<i32>(counts, key, place + 1);
    set<u64>(out, place, load<u64>(at));
  }
}

/** tails[k] += the sum of all but the last k values. */
export function addTails(rising: Ptr<f64>, tails: Ptr<f64>, length: Length): void {
  let total: f64 = 0;
  for (let k = length - 1; k >= 0; k--) {
    total += get<f64>(rising, length - 1 - k);
    set<f64>(tails, k, get<f64>(tails, k) + total);
  }
}
