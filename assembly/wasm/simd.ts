// Helpers for kernels that are written once for T = f32 and T = f64.
import { Ptr } from './types';

/** Values in one vector: 4 or 2. */
@inline
export function lanes<T>(): i32 {
  return 16 >> (<i32>alignof<T>());
}

/** The size of `count` values in bytes. */
@inline
export function bytes<T>(count: i32): usize {
  return (<usize>count) << alignof<T>();
}


@inline
export function get<T>(array: Ptr<T>, index: i32): T {
  return load<T>(array + bytes<T>(index));
}


@inline
export function set<T>(array: Ptr<T>, index: i32, value: T): void {
  store<T>(array + bytes<T>(index), value);
}

/** array[index] in every lane. */
@inline
export function splatAt<T>(array: Ptr<T>, index: i32): v128 {
  return v128.load_splat<T>(array + bytes<T>(index));
}

/** The vector at `address`, of which only `left` bytes may exist; lanes past them are zero. */
@inline
export function loadUpTo(address: usize, left: usize): v128 {
  if (left >= 16) return v128.load(address);
  if (left == 4) return v128.load32_zero(address);
  const pair = v128.load64_zero(address);
  return left == 8 ? pair : v128.load32_lane(address + 8, pair, 2);
}

/** Stores no more than `left` bytes of a vector. */
@inline
export function storeUpTo(address: usize, left: usize, value: v128): void {
  if (left >= 16) {
    v128.store(address, value);
  } else if (left == 4) {
    v128.store32_lane(address, value, 0);
  } else {
    v128.store64_lane(address, value, 0);
    if (left == 12) v128.store32_lane(address + 8, value, 2);
  }
}

/** a·b + c, rounded twice. */
@inline
export function mulAdd<T>(a: v128, b: v128, c: v128): v128 {
  return v128.add<T>(v128.mul<T>(a, b), c);
}


@inline
export function sumLanes<T>(vector: v128): T {
  let sums = v128.add<T>(vector, i64x2.shuffle(vector, vector, 1, 0));
  if (sizeof<T>() == 4) sums = v128.add<T>(sums, i32x4.shuffle(sums, sums, 1, 0, 3, 2));
  return v128.extract_lane<T>(sums, 0);
}

/** totals[index] += the sum of the lanes */
@inline
export function addLanesTo<T>(totals: Ptr<f64>, index: i32, vector: v128): void {
  set<f64>(totals, index, get<f64>(totals, index) + <f64>sumLanes<T>(vector));
}


@inline
export function maxLane<T>(vector: v128): T {
  let most = v128.pmax<T>(vector, i64x2.shuffle(vector, vector, 1, 0));
  if (sizeof<T>() == 4) most = v128.pmax<T>(most, i32x4.shuffle(most, most, 1, 0, 3, 2));
  return v128.extract_lane<T>(most, 0);
}

/** Stores the transpose of the 4x4 block of 32-bit values whose rows are a, b, c, d. */
@inline
export function storeTransposed(
  address: usize,
  stride: usize,
  a: v128,
  b: v128,
  c: v128,
  d: v128,
): void {
  const abLow = i32x4.shuffle(a, b, 0, 4, 1, 5);
  const cdLow = i32x4.shuffle(c, d, 0, 4, 1, 5);
  const abHigh = i32x4.shuffle(a, b, 2, 6, 3, 7);
  const cdHigh = i32x4.shuffle(c, d, 2, 6, 3, 7);
  v128.store(address, i64x2.shuffle(abLow, cdLow, 0, 2));
  v128.store(address + stride, i64x2.shuffle(abLow, cdLow, 1, 3));
  v128.store(address + 2 * stride, i64x2.shuffle(abHigh, cdHigh, 0, 2));
  v128.store(address + 3 * stride, i64x2.shuffle(abHigh, cdHigh, 1, 3));
}

/** Of two vectors in a row, the even values, or with `odd` the others. */
@inline
export function everyOther<T>(a: v128, b: v128, odd: bool): v128 {
  if (sizeof<T>() == 8) return odd ? i64x2.shuffle(a, b, 1, 3) : i64x2.shuffle(a, b, 0, 2);
  return odd ? i32x4.shuffle(a, b, 1, 3, 5, 7) : i32x4.shuffle(a, b, 0, 2, 4, 6);
}

/** The values of a and b in turn: the first half of them, or with `high` the second. */
@inline
export function inTurn<T>(a: v128, b: v128, high: bool): v128 {
  if (sizeof<T>() == 8) return everyOther<T>(a, b, high);
  return high ? i32x4.shuffle(a, b, 2, 6, 3, 7) : i32x4.shuffle(a, b, 0, 4, 1, 5);
}
