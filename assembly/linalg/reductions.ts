// Sums run in T over short blocks and in f64 across them, so rounding does not grow with length.
import { bytes, get, loadUpTo, maxLane, mulAdd, sumLanes } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

const BLOCK_BYTES: usize = 4096;

/** Σ x[i]·y[i] */
export function dot<T>(x: Ptr<T>, y: Ptr<T>, length: Length): f64 {
  const end = bytes<T>(length);
  let total: f64 = 0;
  let at: usize = 0;
  while (at < end) {
    const stop = min(at + BLOCK_BYTES, end);
    let a = i32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (; at + 64 <= stop; at += 64) {
      a = mulAdd<T>(v128.load(x + at), v128.load(y + at), a);
      b = mulAdd<T>(v128.load(x + at, 16), v128.load(y + at, 16), b);
      c = mulAdd<T>(v128.load(x + at, 32), v128.load(y + at, 32), c);
      d = mulAdd<T>(v128.load(x + at, 48), v128.load(y + at, 48), d);
    }
    for (; at < stop; at += 16)
      a = mulAdd<T>(loadUpTo(x + at, end - at), loadUpTo(y + at, end - at), a);
    total += <f64>sumLanes<T>(v128.add<T>(v128.add<T>(a, b), v128.add<T>(c, d)));
  }
  return total;
}

/** Σ x[i] */
export function sum<T>(x: Ptr<T>, length: Length): f64 {
  const end = bytes<T>(length);
  let total: f64 = 0;
  let at: usize = 0;
  while (at < end) {
    const stop = min(at + BLOCK_BYTES / 4, end);
    let partial = i32x4.splat(0);
    for (; at < stop; at += 16) partial = v128.add<T>(partial, loadUpTo(x + at, end - at));
    total += <f64>sumLanes<T>(partial);
  }
  return total;
}


@inline
function largerOfTwo<T>(address: usize): v128 {
  return v128.pmax<T>(v128.abs<T>(v128.load(address)), v128.abs<T>(v128.load(address, 16)));
}

/** max |x[i]| of finite values; 0 for no values. */
export function maxAbs<T>(x: Ptr<T>, length: Length): T {
  const end = bytes<T>(length);
  let most = i32x4.splat(0);
  let at: usize = 0;
  for (; at + 64 <= end; at += 64) {
    most = v128.pmax<T>(most, v128.pmax<T>(largerOfTwo<T>(x + at), largerOfTwo<T>(x + at + 32)));
  }
  for (; at < end; at += 16) most = v128.pmax<T>(most, v128.abs<T>(loadUpTo(x + at, end - at)));
  return maxLane<T>(most);
}

/** +0, all bits clear, exactly in the lanes that are finite. */
@inline
function minusItself<T>(value: v128): v128 {
  return v128.sub<T>(value, value);
}

/** The index of the first NaN or infinity, or -1. */
export function findNonFinite<T>(x: Ptr<T>, length: Length): i32 {
  const end = bytes<T>(length);
  let seen = i32x4.splat(0);
  let at: usize = 0;
  for (; at + 64 <= end; at += 64) {
    const from = x + at;
    const low = v128.or(minusItself<T>(v128.load(from)), minusItself<T>(v128.load(from, 16)));
    const high = v128.or(minusItself<T>(v128.load(from, 32)), minusItself<T>(v128.load(from, 48)));
    seen = v128.or(seen, v128.or(low, high));
  }
  for (; at < end; at += 16) seen = v128.or(seen, minusItself<T>(loadUpTo(x + at, end - at)));
  if (!v128.any_true(seen)) return -1;
  let index = 0;
  while (isFinite<T>(get<T>(x, index))) index++;
  return index;
}
