// A 16-bit copy of a matrix. Each 32-bit word holds one column's entries in two successive rows, so
// that one instruction multiplies eight entries. `stride`, in words, is a multiple of 4.
import { bytes, get, loadUpTo, mulAdd, set } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** Stores round(matrix[i][j]·scales[j]). An odd last row is stored twice. */
export function narrowMatrix<T>(
  scales: Ptr<T>,
  matrix: Ptr<T>,
  rows: i32,
  out: Ptr<i32>,
  stride: i32,
  cols: Length,
): void {
  const end = bytes<T>(cols);
  // Adding 1.5·2^23, or 1.5·2^52, leaves the rounded integer in a value's lowest bits.
  const shift = v128.splat<T>(<T>(sizeof<T>() == 4 ? 12582912.0 : 6755399441055744.0));
  for (let row = 0; row < rows; row += 2, out += bytes<i32>(stride)) {
    const upper = matrix + end * row;
    const lower = matrix + end * min(row + 1, rows - 1);
    for (let at: usize = 0; at < end; at += 16) {
      const scale = loadUpTo(scales + at, end - at);
      const a = mulAdd<T>(loadUpTo(upper + at, end - at), scale, shift);
      const b = mulAdd<T>(loadUpTo(lower + at, end - at), scale, shift);
      const pairs = v128.or(i32x4.shr_u(i32x4.shl(a, 16), 16), i32x4.shl(b, 16));
      if (sizeof<T>() == 4) v128.store(out + at, pairs);
      else v128.store64_lane(out + (at >> 1), i32x4.shuffle(pairs, pairs, 0, 2, 0, 2), 0);
    }
  }
}

/** out = round(scale·x) */
export function narrowVector(x: Ptr<f64>, scale: f64, out: Ptr<i16>, length: Length): void {
  for (let i = 0; i < length; i++) set<i16>(out, i, <i16>nearest(scale * get<f64>(x, i)));
}

/** The terms of two pairs of rows, `stride` bytes apart. */
@inline
function twoPairs(address: usize, stride: usize, first: v128, second: v128): v128 {
  const upper = i32x4.dot_i16x8_s(v128.load(address), first);
  return i32x4.add(upper, i32x4.dot_i16x8_s(v128.load(address + stride), second));
}

/**
 * out = matrixᵀ·y, summed exactly and then rounded. `rows` is a multiple of 16. Going
 * `backwards` every other time starts with the rows that are still in the cache.
 */
export function narrowCorrelations(
  out: Ptr<f32>,
  matrix: Ptr<i32>,
  y: Ptr<i16>,
  rows: i32,
  backwards: bool,
  stride: Length,
): void {
  const end = bytes<i32>(stride);
  memory.fill(out, 0, end);
  for (let done = 0; done < rows; done += 16) {
    const row = backwards ? rows - 16 - done : done;
    const weights = y + bytes<i16>(row);
    const a = v128.load32_splat(weights);
    const b = v128.load32_splat(weights, 4);
    const c = v128.load32_splat(weights, 8);
    const d = v128.load32_splat(weights, 12);
    const e = v128.load32_splat(weights, 16);
    const f = v128.load32_splat(weights, 20);
    const g = v128.load32_splat(weights, 24);
    const h = v128.load32_splat(weights, 28);
    let from = matrix + end * (row >> 1);
    for (let to = out; to < out + end; to += 16, from += 16) {
      const upper = i32x4.add(twoPairs(from, end, a, b), twoPairs(from + 2 * end, end, c, d));
      const lower = i32x4.add(
        twoPairs(from + 4 * end, end, e, f),
        twoPairs(from + 6 * end, end, g, h),
      );
      v128.store(to, i32x4.add(v128.load(to), i32x4.add(upper, lower)));
    }
  }
  for (let at: usize = 0; at < end; at += 16) {
    v128.store(out + at, f32x4.convert_i32x4_s(v128.load(out + at)));
  }
}
