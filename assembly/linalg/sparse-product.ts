// The product of a mostly zero matrix with a dense one. The first is listed as entries of eight
// bytes, a value and its column; the second comes in strips of 24 columns. V8 loads a whole row
// of a strip before it adds any of it, so a wider one would spill.
import { ROUNDER } from '../wasm/halves';
import { bytes, get, loadUpTo, mulAdd, set, storeUpTo } from '../wasm/simd';
import { Ptr } from '../wasm/types';

const STRIP_BYTES: usize = 96;

/** Adding 1.5·2²³ leaves the nearest integer in the low bits. */
const SHIFTER = memory.data<f32>([ROUNDER]);

/** A row of C in the last strip, which may be narrower than the others. */
const NARROW = memory.data(192, 16);

/**
 * Lists the values of a matrix that exceed `floor` in magnitude; `ends` counts them up to the end
 * of each row. `entries` needs room for one more than there are values.
 */
export function listEntries(
  entries: Ptr<i32>,
  ends: Ptr<i32>,
  a: Ptr<f32>,
  rowStep: i32,
  colStep: i32,
  rows: i32,
  cols: i32,
  floor: f32,
): void {
  const least = reinterpret<u32>(floor) << 1;
  const step = bytes<f32>(colStep);
  let to = entries;
  for (let row = 0; row < rows; row++) {
    let from = a + bytes<f32>(row * rowStep);
    for (let col = 0; col < cols; col++) {
      const bits = load<u32>(from);
      store<i32>(to, col, 4);
      store<u32>(to, bits);
      to += (<usize>(bits << 1 > least)) << 3;
      from += step;
    }
    set<i32>(ends, row, <i32>((to - entries) >> 3));
  }
}

/** Copies `width` columns of B into a strip. */
export function copyStrip(strip: Ptr<f32>, b: Ptr<f32>, stride: i32, rows: i32, width: i32): void {
  const end = bytes<f32>(width);
  for (let row = 0; row < rows; row++) {
    const from = openRow(b, end, STRIP_BYTES);
    for (let at: usize = 0; at < STRIP_BYTES; at += 48) {
      v128.store(strip + at, v128.load(from + at));
      v128.store(strip + at, v128.load(from + at, 16), 16);
      v128.store(strip + at, v128.load(from + at, 32), 32);
    }
    strip += STRIP_BYTES;
    b += bytes<f32>(stride);
  }
}

/** Where to work on `used` bytes of C as if there were `whole`: in C itself, or in a copy. */
@inline
function openRow(c: usize, used: usize, whole: usize): usize {
  if (used == whole) return c;
  for (let at: usize = 0; at < used; at += 16) v128.store(NARROW + at, loadUpTo(c + at, used - at));
  return NARROW;
}


@inline
function closeRow(c: usize, opened: usize, used: usize): void {
  if (opened == c) return;
  for (let at: usize = 0; at < used; at += 16) storeUpTo(c + at, used - at, v128.load(NARROW + at));
}

/** c = alpha·sums + beta·c. With beta = 0, c may hold NaN. */
@inline
function finish(c: usize, at: usize, sums: v128, alpha: f32, beta: f32): void {
  const share = f32x4.splat(beta);
  const old = v128.and(v128.load(c + at), f32x4.ne(share, f32x4.splat(0)));
  v128.store(c + at, mulAdd<f32>(f32x4.splat(alpha), sums, f32x4.mul(share, old)));
}


@inline
function finishRounded(c: usize, at: usize, sums: v128, alpha: f32, beta: f32): void {
  finish(c, at, f32x4.convert_i32x4_s(i32x4.extend_low_i16x8_s(sums)), alpha, beta);
  finish(c, at + 16, f32x4.convert_i32x4_s(i32x4.extend_high_i16x8_s(sums)), alpha, beta);
}

/** `width` columns of C = alpha·A·B + beta·C. All 24 columns of B are read. */
export function multiplyStrip(
  c: Ptr<f32>,
  cStride: i32,
  rows: i32,
  width: i32,
  entries: Ptr<i32>,
  ends: Ptr<i32>,
  b: Ptr<f32>,
  bStride: i32,
  alpha: f32,
  beta: f32,
): void {
  const step = bytes<f32>(bStride);
  const used = bytes<f32>(width);
  let entry = entries;
  for (let row = 0; row < rows; row++) {
    let s0 = i32x4.splat(0);
    let s1 = s0,
      s2 = s0,
      s3 = s0,
      s4 = s0,
      s5 = s0;
    const end = entries + ((<usize>get<i32>(ends, row)) << 3);
    if (entry != end)
      do {
        const from = b + step * load<usize>(entry, 4);
        const value = v128.load32_splat(entry);
        s0 = mulAdd<f32>(value, v128.load(from), s0);
        s1 = mulAdd<f32>(value, v128.load(from, 16), s1);
        s2 = mulAdd<f32>(value, v128.load(from, 32), s2);
        s3 = mulAdd<f32>(value, v128.load(from, 48), s3);
        s4 = mulAdd<f32>(value, v128.load(from, 64), s4);
        s5 = mulAdd<f32>(value, v128.load(from, 80), s5);
        entry += 8;
      } while (entry != end);
    const to = openRow(c, used, STRIP_BYTES);
    finish(to, 0, s0, alpha, beta);
    finish(to, 16, s1, alpha, beta);
    finish(to, 32, s2, alpha, beta);
    finish(to, 48, s3, alpha, beta);
    finish(to, 64, s4, alpha, beta);
    finish(to, 80, s5, alpha, beta);
    closeRow(c, to, used);
    c += bytes<f32>(cStride);
  }
}


@inline
function roundEight(from: usize, factor: v128, shifter: v128): v128 {
  const low = i32x4.sub(mulAdd<f32>(v128.load(from), factor, shifter), shifter);
  const high = i32x4.sub(mulAdd<f32>(v128.load(from, 16), factor, shifter), shifter);
  return i16x8.narrow_i32x4_s(low, high);
}

/** Like `copyStrip`, for 48 columns that are multiplied by `scale` and rounded to 16 bits. */
export function roundStrip(
  strip: Ptr<f32>,
  b: Ptr<f32>,
  stride: i32,
  rows: i32,
  width: i32,
  scale: f32,
): void {
  const end = bytes<f32>(width);
  const factor = f32x4.splat(scale);
  const shifter = v128.load32_splat(SHIFTER);
  for (let row = 0; row < rows; row++) {
    const from = openRow(b, end, 2 * STRIP_BYTES);
    for (let at: usize = 0; at < STRIP_BYTES; at += 48) {
      v128.store(strip + at, roundEight(from + 2 * at, factor, shifter));
      v128.store(strip + at, roundEight(from + 2 * at + 32, factor, shifter), 16);
      v128.store(strip + at, roundEight(from + 2 * at + 64, factor, shifter), 32);
    }
    strip += STRIP_BYTES;
    b += bytes<f32>(stride);
  }
}

/** `multiplyStrip` for an A of zeros and ones, and a rounded strip. Sums stop at ±2¹⁵. */
export function addRoundedRows(
  c: Ptr<f32>,
  cStride: i32,
  rows: i32,
  width: i32,
  entries: Ptr<i32>,
  ends: Ptr<i32>,
  strip: Ptr<f32>,
  alpha: f32,
  beta: f32,
): void {
  const used = bytes<f32>(width);
  let entry = entries;
  for (let row = 0; row < rows; row++) {
    let s0 = i32x4.splat(0);
    let s1 = s0,
      s2 = s0,
      s3 = s0,
      s4 = s0,
      s5 = s0;
    for (const end = entries + ((<usize>get<i32>(ends, row)) << 3); entry != end; entry += 8) {
      const from = strip + STRIP_BYTES * load<usize>(entry, 4);
      s0 = i16x8.add_sat_s(s0, v128.load(from));
      s1 = i16x8.add_sat_s(s1, v128.load(from, 16));
      s2 = i16x8.add_sat_s(s2, v128.load(from, 32));
      s3 = i16x8.add_sat_s(s3, v128.load(from, 48));
      s4 = i16x8.add_sat_s(s4, v128.load(from, 64));
      s5 = i16x8.add_sat_s(s5, v128.load(from, 80));
    }
    const to = openRow(c, used, 2 * STRIP_BYTES);
    finishRounded(to, 0, s0, alpha, beta);
    finishRounded(to, 32, s1, alpha, beta);
    finishRounded(to, 64, s2, alpha, beta);
    finishRounded(to, 96, s3, alpha, beta);
    finishRounded(to, 128, s4, alpha, beta);
    finishRounded(to, 160, s5, alpha, beta);
    closeRow(c, to, used);
    c += bytes<f32>(cStride);
  }
}
