// Choosing among the rows of a matrix, and among its values.
import { bytes, get, set } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** Row i of `out` becomes row list[i] of x. `out` may be x if the list rises. */
export function gatherRows(
  list: Ptr<i32>,
  out: Ptr<f32>,
  x: Ptr<f32>,
  cols: i32,
  length: Length,
): void {
  const size = bytes<f32>(cols);
  for (let i = 0; i < length; i++, out += size) {
    const from = x + size * get<i32>(list, i);
    if (from != out) memory.copy(out, from, size);
  }
}

/**
 * Moves the values of x above `threshold` to the front of `out` and the others to its back, and
 * leaves in x a 1 or a 0 for each. Returns the number of ones.
 */
export function splitAbove(x: Ptr<f32>, threshold: f32, out: Ptr<f32>, length: Length): i32 {
  let front = 0;
  for (let i = 0; i < length; i++) {
    const value = get<f32>(x, i);
    const above = <i32>(value > threshold);
    // Both ends take it, and one of them moves on.
    set<f32>(out, front, value);
    set<f32>(out, length - 1 - i + front, value);
    set<i32>(x, i, -above & reinterpret<i32>(<f32>1));
    front += above;
  }
  return front;
}
