// One level of a periodic wavelet transform along the rows or the columns of a plane. A line of n
// points, n even, becomes n/2 averages followed by n/2 details:
//   average[i] = Σₜ low[t]·x[(2i + t + 1 − taps/2) mod n], and the same with `high` for detail[i].
// The last point of an odd line is copied to just after the averages. `filters` holds a pair of
// weights for each tap: see `weighSources`. Rows lie `pitch` values apart, and `out` is not x.
import {
  bytes,
  everyOther,
  get,
  inTurn,
  lanes,
  loadUpTo,
  mulAdd,
  set,
  splatAt,
  storeUpTo,
} from '../wasm/simd';
import { Ptr } from '../wasm/types';

/** The address of the run of values that each tap weighs, for up to 20 taps. */
const SOURCES = memory.data(20 * sizeof<usize>());


@inline
function modulo(value: i32, period: i32): i32 {
  const remainder = value % period;
  return remainder < 0 ? remainder + period : remainder;
}

/** first[i] = Σₜ filters[2t]·SOURCES[t][i], and second[i] the same with filters[2t + 1]. */
export function weighSources<T>(
  first: Ptr<T>,
  second: Ptr<T>,
  filters: Ptr<T>,
  taps: i32,
  count: i32,
): void {
  const end = bytes<T>(count);
  const lastSource = SOURCES + bytes<usize>(taps);
  const zero = i32x4.splat(0);
  let at: usize = 0;
  // More than half a block is quicker as a whole one, which overlaps the one before.
  for (; at + 32 < end && end >= 64; at += 64) {
    at = min(at, end - 64);
    let a0 = zero,
      a1 = zero,
      a2 = zero,
      a3 = zero;
    let b0 = zero,
      b1 = zero,
      b2 = zero,
      b3 = zero;
    for (let source = SOURCES, pair = filters; source < lastSource; source += sizeof<usize>()) {
      const from = load<usize>(source) + at;
      const a = v128.load_splat<T>(pair);
      const b = v128.load_splat<T>(pair, sizeof<T>());
      pair += bytes<T>(2);
      let value = v128.load(from);
      a0 = mulAdd<T>(a, value, a0);
      b0 = mulAdd<T>(b, value, b0);
      value = v128.load(from, 16);
      a1 = mulAdd<T>(a, value, a1);
      b1 = mulAdd<T>(b, value, b1);
      value = v128.load(from, 32);
      a2 = mulAdd<T>(a, value, a2);
      b2 = mulAdd<T>(b, value, b2);
      value = v128.load(from, 48);
      a3 = mulAdd<T>(a, value, a3);
      b3 = mulAdd<T>(b, value, b3);
    }
    storeFour(first + at, a0, a1, a2, a3);
    storeFour(second + at, b0, b1, b2, b3);
  }
  for (; at < end; at += 16) {
    let a = zero;
    let b = zero;
    for (let tap = 0; tap < taps; tap++) {
      const value = loadUpTo(get<usize>(SOURCES, tap) + at, end - at);
      a = mulAdd<T>(splatAt<T>(filters, 2 * tap), value, a);
      b = mulAdd<T>(splatAt<T>(filters, 2 * tap + 1), value, b);
    }
    storeUpTo(first + at, end - at, a);
    storeUpTo(second + at, end - at, b);
  }
}


@inline
function storeFour(address: usize, a: v128, b: v128, c: v128, d: v128): void {
  v128.store(address, a);
  v128.store(address, b, 16);
  v128.store(address, c, 32);
  v128.store(address, d, 48);
}

export function analyseColumns<T>(
  out: Ptr<T>,
  x: Ptr<T>,
  width: i32,
  height: i32,
  pitch: i32,
  filters: Ptr<T>,
  taps: i32,
): void {
  const step = bytes<T>(pitch);
  const half = height >> 1;
  for (let i = 0; i < half; i++) {
    for (let tap = 0, row = modulo(2 * i + 1 - (taps >> 1), 2 * half); tap < taps; tap++) {
      set<usize>(SOURCES, tap, x + step * row);
      if (++row == 2 * half) row = 0;
    }
    weighSources<T>(out + step * i, out + step * (height - half + i), filters, taps, width);
  }
  if (height & 1) memory.copy(out + step * half, x + step * (height - 1), bytes<T>(width));
}

export function synthesiseColumns<T>(
  out: Ptr<T>,
  x: Ptr<T>,
  width: i32,
  height: i32,
  pitch: i32,
  filters: Ptr<T>,
  taps: i32,
): void {
  const step = bytes<T>(pitch);
  const half = height >> 1;
  for (let i = 0; i < half; i++) {
    for (let tap = 0, row = i; tap < taps; tap += 2) {
      set<usize>(SOURCES, tap, x + step * row);
      set<usize>(SOURCES, tap + 1, x + step * (height - half + row));
      if (++row == half) row = 0;
    }
    const first = (2 * i + (taps >> 1) - 1) % (2 * half);
    const second = first + 1 == 2 * half ? 0 : first + 1;
    weighSources<T>(out + step * first, out + step * second, filters, taps, width);
  }
  if (height & 1) memory.copy(out + step * (height - 1), x + step * half, bytes<T>(width));
}

/** Makes the taps read two runs in turn, each one value further on every time. */
@inline
function alternateSources<T>(first: usize, second: usize, taps: i32): void {
  for (let tap = 0; tap < taps; tap++) {
    set<usize>(SOURCES, tap, (tap & 1 ? second : first) + bytes<T>(tap >> 1));
  }
}

/** Deals `count` pairs of a periodic line, from point `at` on, into two runs. */
@inline
function deal<T>(first: usize, second: usize, count: i32, line: usize, at: i32, period: i32): void {
  for (let i = 0; i < count; i++) {
    const stop = min(count, i + ((period - at) >> 1));
    for (; i + lanes<T>() <= stop; i += lanes<T>(), at += 2 * lanes<T>()) {
      const a = v128.load(line + bytes<T>(at));
      const b = v128.load(line + bytes<T>(at), 16);
      v128.store(first + bytes<T>(i), everyOther<T>(a, b, false));
      v128.store(second + bytes<T>(i), everyOther<T>(a, b, true));
    }
    if (i == count) break;
    if (at == period) at = 0;
    set<T>(first, i, get<T>(line, at++));
    if (at == period) at = 0;
    set<T>(second, i, get<T>(line, at++));
  }
}

/** The reverse of `deal`. */
@inline
function merge<T>(
  first: usize,
  second: usize,
  count: i32,
  line: usize,
  at: i32,
  period: i32,
): void {
  for (let i = 0; i < count; i++) {
    const stop = min(count, i + ((period - at) >> 1));
    for (; i + lanes<T>() <= stop; i += lanes<T>(), at += 2 * lanes<T>()) {
      const a = v128.load(first + bytes<T>(i));
      const b = v128.load(second + bytes<T>(i));
      v128.store(line + bytes<T>(at), inTurn<T>(a, b, false));
      v128.store(line + bytes<T>(at), inTurn<T>(a, b, true), 16);
    }
    if (i == count) break;
    if (at == period) at = 0;
    set<T>(line, at++, get<T>(first, i));
    if (at == period) at = 0;
    set<T>(line, at++, get<T>(second, i));
  }
}

/** `scratch` has room for width + taps values. */
export function analyseRows<T>(
  out: Ptr<T>,
  x: Ptr<T>,
  width: i32,
  height: i32,
  pitch: i32,
  filters: Ptr<T>,
  taps: i32,
  scratch: Ptr<T>,
): void {
  const half = width >> 1;
  const extended = half + (taps >> 1) - 1;
  const second = scratch + bytes<T>(extended);
  const start = modulo(1 - (taps >> 1), max(2 * half, 1));
  alternateSources<T>(scratch, second, taps);
  for (let row = 0; row < height; row++, out += bytes<T>(pitch), x += bytes<T>(pitch)) {
    if (width & 1) set<T>(out, half, get<T>(x, width - 1));
    if (half == 0) continue;
    deal<T>(scratch, second, extended, x, start, 2 * half);
    weighSources<T>(out, out + bytes<T>(width - half), filters, taps, half);
  }
}

/** Copies `period` values, and then repeats them until there are `count`. */
@inline
function repeat<T>(out: usize, count: i32, x: usize, period: i32): void {
  let i = 0;
  for (; i + lanes<T>() <= period; i += lanes<T>())
    v128.store(out + bytes<T>(i), v128.load(x + bytes<T>(i)));
  for (; i < count; i++) set<T>(out, i, i < period ? get<T>(x, i) : get<T>(out, i - period));
}

/** `scratch` has room for 2·width + taps values. */
export function synthesiseRows<T>(
  out: Ptr<T>,
  x: Ptr<T>,
  width: i32,
  height: i32,
  pitch: i32,
  filters: Ptr<T>,
  taps: i32,
  scratch: Ptr<T>,
): void {
  const half = width >> 1;
  const extended = half + (taps >> 1) - 1;
  const second = scratch + bytes<T>(half);
  const averages = second + bytes<T>(half);
  const details = averages + bytes<T>(extended);
  const start = modulo((taps >> 1) - 1, max(2 * half, 1));
  alternateSources<T>(averages, details, taps);
  for (let row = 0; row < height; row++, out += bytes<T>(pitch), x += bytes<T>(pitch)) {
    if (width & 1) set<T>(out, width - 1, get<T>(x, half));
    if (half == 0) continue;
    repeat<T>(averages, extended, x, half);
    repeat<T>(details, extended, x + bytes<T>(width - half), half);
    weighSources<T>(scratch, second, filters, taps, half);
    merge<T>(scratch, second, half, out, start, 2 * half);
  }
}
