// Small matrices, four at a time: entry (i, j) is one vector, which holds that entry of each of
// four independent matrices. So scalar algorithms run at full SIMD width, and symmetry saves half.
// Sizes are multiples of 4, and at most 36.
import { mulAdd } from '../wasm/simd';

/** Bytes from one row to the next. */
export const ROW: usize = 36 * 16;

const PIVOT_COLUMN = memory.data(<i32>ROW, 16);


@inline
export function entry(matrix: usize, i: i32, j: i32): usize {
  return matrix + ROW * i + 16 * j;
}


@inline
function storePair(
  out: usize,
  mirror: usize,
  i: usize,
  first: v128,
  second: v128,
  symmetric: bool,
): void {
  v128.store(out + ROW * i, first);
  v128.store(out + ROW * i, second, 16);
  if (!symmetric) return;
  v128.store(mirror + 16 * i, first);
  v128.store(mirror + 16 * i + ROW, second);
}

/** The 4x2 tile at (i, j) of A·Bᵀ if `symmetric`, which is also stored mirrored, or else of A·B. */
@inline
function tile(out: usize, a: usize, b: usize, i: i32, j: i32, depth: i32, symmetric: bool): void {
  let left = entry(a, i, 0);
  let right = symmetric ? entry(b, j, 0) : entry(b, 0, j);
  const end = left + 16 * depth;
  let c00 = f32x4.splat(0);
  let c01 = c00;
  let c10 = c00;
  let c11 = c00;
  let c20 = c00;
  let c21 = c00;
  let c30 = c00;
  let c31 = c00;
  do {
    const b0 = v128.load(right);
    const b1 = symmetric ? v128.load(right, ROW) : v128.load(right, 16);
    let value = v128.load(left);
    c00 = mulAdd<f32>(value, b0, c00);
    c01 = mulAdd<f32>(value, b1, c01);
    value = v128.load(left, ROW);
    c10 = mulAdd<f32>(value, b0, c10);
    c11 = mulAdd<f32>(value, b1, c11);
    value = v128.load(left, 2 * ROW);
    c20 = mulAdd<f32>(value, b0, c20);
    c21 = mulAdd<f32>(value, b1, c21);
    value = v128.load(left, 3 * ROW);
    c30 = mulAdd<f32>(value, b0, c30);
    c31 = mulAdd<f32>(value, b1, c31);
    left += 16;
    right += symmetric ? 16 : ROW;
  } while (left < end);
  const target = entry(out, i, j);
  const mirror = entry(out, j, i);
  storePair(target, mirror, 0, c00, c01, symmetric);
  storePair(target, mirror, 1, c10, c11, symmetric);
  storePair(target, mirror, 2, c20, c21, symmetric);
  storePair(target, mirror, 3, c30, c31, symmetric);
}

/** out = A·Bᵀ, of `size` x `size`, where that is known to be symmetric. */
export function laneSymmetricProduct(out: usize, a: usize, b: usize, size: i32, depth: i32): void {
  for (let i = 0; i < size; i += 4) {
    for (let j = 0; j < i + 4; j += 2) tile(out, a, b, i, j, depth, true);
  }
}

/** out = A·B, for a square A and a B of `cols` columns. */
export function laneProduct(out: usize, a: usize, b: usize, size: i32, cols: i32): void {
  for (let i = 0; i < size; i += 4) {
    for (let j = 0; j < cols; j += 2) tile(out, a, b, i, j, size, false);
  }
}

/** Replaces the lower triangle of a positive definite matrix by that of minus its inverse. */
export function laneSweep(matrix: usize, size: i32): void {
  for (let pivot = 0; pivot < size; pivot++) {
    for (let i = 0; i < size; i++) {
      v128.store(PIVOT_COLUMN + 16 * i, v128.load(entry(matrix, max(i, pivot), min(i, pivot))));
    }
    const inverse = f32x4.div(f32x4.splat(1), v128.load(PIVOT_COLUMN + 16 * pivot));
    for (let i = 0; i < size; i += 4) {
      const f0 = f32x4.mul(inverse, v128.load(PIVOT_COLUMN + 16 * i));
      const f1 = f32x4.mul(inverse, v128.load(PIVOT_COLUMN + 16 * i, 16));
      const f2 = f32x4.mul(inverse, v128.load(PIVOT_COLUMN + 16 * i, 32));
      const f3 = f32x4.mul(inverse, v128.load(PIVOT_COLUMN + 16 * i, 48));
      for (let j = 0; j < i + 4; j++) {
        const c = v128.load(PIVOT_COLUMN + 16 * j);
        const at = entry(matrix, i, j);
        v128.store(at, f32x4.sub(v128.load(at), f32x4.mul(f0, c)));
        v128.store(at, f32x4.sub(v128.load(at, ROW), f32x4.mul(f1, c)), ROW);
        v128.store(at, f32x4.sub(v128.load(at, 2 * ROW), f32x4.mul(f2, c)), 2 * ROW);
        v128.store(at, f32x4.sub(v128.load(at, 3 * ROW), f32x4.mul(f3, c)), 3 * ROW);
      }
    }
    for (let i = 0; i < size; i++) {
      v128.store(
        entry(matrix, max(i, pivot), min(i, pivot)),
        f32x4.mul(inverse, v128.load(PIVOT_COLUMN + 16 * i)),
      );
    }
    v128.store(entry(matrix, pivot, pivot), f32x4.neg(inverse));
  }
}
