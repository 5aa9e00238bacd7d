// An 8-bit copy of a matrix. A 16-bit word holds two entries of a column: the first is the whole
// word, to within 128, and the second is its low byte, times 256. So one load and one shift feed two
// multiplications of eight entries. Rows come in bands of 16, and a band's 64 bytes for each four
// columns lie together.
import { bytes, loadUpTo, mulAdd, storeUpTo, sumLanes } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** Rounds two rows' values to integers, and puts each column's pair side by side in its lane. */
@inline
function roundPair<T>(upper: usize, lower: usize, left: usize, scale: v128, shift: v128): v128 {
  const a = mulAdd<T>(loadUpTo(upper, left), scale, shift);
  const b = mulAdd<T>(loadUpTo(lower, left), scale, shift);
  return v128.or(i32x4.shr_u(i32x4.shl(a, 16), 16), i32x4.shl(b, 16));
}

/** Stores matrix[i][j]·scales[j], which is at most 32,000 in size. The last row fills its group of 4. */
export function narrowMatrix<T>(
  scales: Ptr<T>,
  matrix: Ptr<T>,
  rows: i32,
  out: Ptr<i32>,
  cols: Length,
): void {
  const end = bytes<T>(cols);
  // Adding 1.5·2^23, or 1.5·2^52, leaves the rounded integer in a value's lowest bits. With 128
  // more, dropping the low byte also rounds.
  const shift = v128.splat<T>(<T>((sizeof<T>() == 4 ? 12582912.0 : 6755399441055744.0) + 128));
  for (let row = 0; row < rows; row += 4) {
    const band = out + <usize>(16 * ((cols + 3) & -4)) * (row >> 4) + 4 * (row & 15);
    const a = matrix + end * row;
    const b = matrix + end * min(row + 1, rows - 1);
    const c = matrix + end * min(row + 2, rows - 1);
    const d = matrix + end * min(row + 3, rows - 1);
    for (let at: usize = 0; at < end; at += 16) {
      const scale = loadUpTo(scales + at, end - at);
      const low = i16x8.shr_u(roundPair<T>(c + at, d + at, end - at, scale, shift), 8);
      const rest = i16x8.sub(roundPair<T>(a + at, b + at, end - at, scale, shift), low);
      const words = v128.or(i16x8.shl(i16x8.shr_u(rest, 8), 8), low);
      if (sizeof<T>() == 4) {
        v128.store(band + 4 * at, words);
      } else {
        const to = band + 2 * (at & ~31) + ((at & 16) >> 1);
        v128.store64_lane(to, i32x4.shuffle(words, words, 0, 2, 0, 2), 0);
      }
    }
  }
}

/** out = round(scale·x). Returns Σ |out[i]|. */
export function narrowVector(x: Ptr<f64>, scale: f64, out: Ptr<i16>, length: Length): f64 {
  const factor = f64x2.splat(scale);
  const rounder = f64x2.splat(6755399441055744.0);
  let total = f64x2.splat(0);
  for (let i = 0; i < length; i += 2) {
    const shifted = mulAdd<f64>(
      factor,
      loadUpTo(x + bytes<f64>(i), bytes<f64>(length - i)),
      rounder,
    );
    v128.store16_lane(out + bytes<i16>(i), shifted, 0);
    if (i + 1 < length) v128.store16_lane(out + bytes<i16>(i + 1), shifted, 4);
    total = f64x2.add(total, f64x2.abs(f64x2.sub(shifted, rounder)));
  }
  return sumLanes<f64>(total);
}

/** The terms of four rows. */
@inline
function fourRows(words: v128, first: v128, second: v128): v128 {
  return i32x4.add(i32x4.dot_i16x8_s(words, first), i32x4.dot_i16x8_s(i16x8.shl(words, 8), second));
}

/**
 * out = matrixᵀ·y, for |y[i]| < 4096. `rows` is a multiple of 16, and `cols` of 4. Going `backwards`
 * every other time starts with the rows that are still in the cache.
 */
export function narrowCorrelations(
  out: Ptr<f32>,
  matrix: Ptr<i32>,
  y: Ptr<i16>,
  rows: i32,
  backwards: bool,
  cols: Length,
): void {
  const end = out + bytes<f32>(cols);
  memory.fill(out, 0, bytes<f32>(cols));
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
    let from = matrix + <usize>row * cols;
    let to = out;
    do {
      const upper = i32x4.add(fourRows(v128.load(from), a, b), fourRows(v128.load(from, 16), c, d));
      const lower = i32x4.add(
        fourRows(v128.load(from, 32), e, f),
        fourRows(v128.load(from, 48), g, h),
      );
      v128.store(to, f32x4.add(v128.load(to), f32x4.convert_i32x4_s(i32x4.add(upper, lower))));
      from += 64;
    } while ((to += 16) < end);
  }
}

/** x[i] = (|x[i]| + error)·weights[i] */
export function widenScores(x: Ptr<f32>, error: f32, weights: Ptr<f32>, length: Length): void {
  const end = bytes<f32>(length);
  for (let at: usize = 0; at < end; at += 16) {
    const size = f32x4.add(f32x4.abs(loadUpTo(x + at, end - at)), f32x4.splat(error));
    storeUpTo(x + at, end - at, f32x4.mul(size, loadUpTo(weights + at, end - at)));
  }
}
