// Small matrices, four at a time: entry (i, j) is one vector, which holds that entry of each of
// four independent matrices. So scalar algorithms run at full SIMD width, and symmetry saves half.
// Sizes are multiples of 4, and at most 36.
import { mulAdd } from '../wasm/simd';

/** Bytes from one row to the next. */
export const ROW: usize = 36 * 16;

const PIVOT_COLUMNS = memory.data(2 * <i32>ROW, 16);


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

/** Entry (i, j) of a symmetric matrix of which only the lower triangle is kept. */
@inline
function lowerEntry(matrix: usize, i: i32, j: i32): usize {
  return entry(matrix, max(i, j), min(i, j));
}


@inline
function subtractProducts(at: usize, f: v128, c: v128, g: v128, d: v128): void {
  v128.store(at, f32x4.sub(v128.load(at), mulAdd<f32>(f, c, f32x4.mul(g, d))));
}

/**
 * Replaces the lower triangle of a positive definite matrix by that of minus its inverse. It sweeps
 * two pivots at a time: with C their columns and P the 2x2 block where they cross, A −= C·P⁻¹·Cᵀ,
 * those columns become C·P⁻¹, and the block −P⁻¹.
 */
export function laneSweep(matrix: usize, size: i32): void {
  for (let p = 0; p < size; p += 2) {
    const a = v128.load(entry(matrix, p, p));
    const ratio = f32x4.div(v128.load(entry(matrix, p + 1, p)), a);
    const first = f32x4.div(f32x4.splat(1), a);
    const remainder = f32x4.sub(
      v128.load(entry(matrix, p + 1, p + 1)),
      f32x4.mul(ratio, v128.load(entry(matrix, p + 1, p))),
    );
    const second = f32x4.div(f32x4.splat(1), remainder);
    // The second column is taken less its share of the first, as two single sweeps would have it.
    for (let i = 0; i < size; i++) {
      const c = v128.load(lowerEntry(matrix, i, p));
      v128.store(PIVOT_COLUMNS + 32 * i, c);
      v128.store(
        PIVOT_COLUMNS + 32 * i,
        f32x4.sub(v128.load(lowerEntry(matrix, i, p + 1)), f32x4.mul(ratio, c)),
        16,
      );
    }
    for (let i = 0; i < size; i += 4) {
      const rows = PIVOT_COLUMNS + 32 * i;
      const f0 = f32x4.mul(first, v128.load(rows));
      const g0 = f32x4.mul(second, v128.load(rows, 16));
      const f1 = f32x4.mul(first, v128.load(rows, 32));
      const g1 = f32x4.mul(second, v128.load(rows, 48));
      const f2 = f32x4.mul(first, v128.load(rows, 64));
      const g2 = f32x4.mul(second, v128.load(rows, 80));
      const f3 = f32x4.mul(first, v128.load(rows, 96));
      const g3 = f32x4.mul(second, v128.load(rows, 112));
      let at = entry(matrix, i, 0);
      let column = PIVOT_COLUMNS;
      do {
        const c = v128.load(column);
        const d = v128.load(column, 16);
        subtractProducts(at, f0, c, g0, d);
        subtractProducts(at + ROW, f1, c, g1, d);
        subtractProducts(at + 2 * ROW, f2, c, g2, d);
        subtractProducts(at + 3 * ROW, f3, c, g3, d);
        at += 16;
        column += 32;
      } while (column < rows + 128);
    }
    for (let i = 0; i < size; i++) {
      const g = f32x4.mul(second, v128.load(PIVOT_COLUMNS + 32 * i, 16));
      const f = f32x4.mul(first, v128.load(PIVOT_COLUMNS + 32 * i));
      v128.store(lowerEntry(matrix, i, p), f32x4.sub(f, f32x4.mul(ratio, g)));
      v128.store(lowerEntry(matrix, i, p + 1), g);
    }
    const cross = f32x4.mul(ratio, second);
    v128.store(entry(matrix, p, p), f32x4.neg(mulAdd<f32>(ratio, cross, first)));
    v128.store(entry(matrix, p + 1, p), cross);
    v128.store(entry(matrix, p + 1, p + 1), f32x4.neg(second));
  }
}
