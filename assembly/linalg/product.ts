// The matrix product. Both factors are first packed into panels: a panel holds one cache line (16
// or 8 rows of A, or columns of B) for each step along the inner dimension.
import { bytes, lanes, loadUpTo, mulAdd, storeUpTo } from '../wasm/simd';
import { Ptr } from '../wasm/types';
import { transposeBlock } from './transpose';

const LINE: usize = 64;

/** Where a tile's eight sums go, so that a loop can add those that lie within C. */
export const TILE = memory.data(128, 16);


@inline
export function storeTile(
  s0: v128,
  s1: v128,
  s2: v128,
  s3: v128,
  t0: v128,
  t1: v128,
  t2: v128,
  t3: v128,
): void {
  v128.store(TILE, s0, 0);
  v128.store(TILE, s1, 16);
  v128.store(TILE, s2, 32);
  v128.store(TILE, s3, 48);
  v128.store(TILE, t0, 64);
  v128.store(TILE, t1, 80);
  v128.store(TILE, t2, 96);
  v128.store(TILE, t3, 112);
}


@inline
function copyLine(to: usize, from: usize, left: usize): void {
  if (left >= LINE) {
    v128.store(to, v128.load(from));
    v128.store(to, v128.load(from, 16), 16);
    v128.store(to, v128.load(from, 32), 32);
    v128.store(to, v128.load(from, 48), 48);
  } else {
    for (let at: usize = 0; at < left; at += 16)
      v128.store(to + at, loadUpTo(from + at, left - at));
  }
}

/** Packs `count` vectors of `depth` values: the rows of x if `byRows`, or else its columns. */
export function packPanels<T>(
  panels: Ptr<T>,
  x: Ptr<T>,
  stride: i32,
  count: i32,
  depth: i32,
  byRows: bool,
): void {
  const width = 4 * lanes<T>();
  const step = bytes<T>(stride);
  const whole = count & -width;
  if (whole < count) memory.fill(panels + bytes<T>(whole * depth), 0, LINE * depth);
  if (byRows) {
    for (let first = 0; first < count; first += width) {
      const present = min(width, count - first);
      transposeBlock<T>(
        panels + bytes<T>(first * depth),
        width,
        x + step * first,
        stride,
        present,
        depth,
      );
    }
    return;
  }
  // A few rows at a time, so that both the reads and the writes run on through memory.
  const end = bytes<T>(count);
  for (let band = 0; band < depth; band += 8) {
    const stop = min(band + 8, depth);
    for (let at: usize = 0; at < end; at += LINE) {
      for (let k = band; k < stop; k++) {
        copyLine(panels + at * depth + LINE * k, x + step * k + at, end - at);
      }
    }
  }
}

/** One tile of C = alpha·A·B + beta·C, two rows by one cache line. */
@inline
function multiplyTile<T>(
  c: usize,
  cStep: usize,
  a: usize,
  b: usize,
  depth: i32,
  alpha: T,
  beta: T,
  rows: i32,
  width: usize,
): void {
  let s0 = i32x4.splat(0);
  let s1 = s0,
    s2 = s0,
    s3 = s0,
    t0 = s0,
    t1 = s0,
    t2 = s0,
    t3 = s0;
  const end = b + LINE * depth;
  do {
    const u = v128.load_splat<T>(a);
    const v = v128.load_splat<T>(a, sizeof<T>());
    let w = v128.load(b);
    s0 = mulAdd<T>(u, w, s0);
    t0 = mulAdd<T>(v, w, t0);
    w = v128.load(b, 16);
    s1 = mulAdd<T>(u, w, s1);
    t1 = mulAdd<T>(v, w, t1);
    w = v128.load(b, 32);
    s2 = mulAdd<T>(u, w, s2);
    t2 = mulAdd<T>(v, w, t2);
    w = v128.load(b, 48);
    s3 = mulAdd<T>(u, w, s3);
    t3 = mulAdd<T>(v, w, t3);
    a += LINE;
    b += LINE;
  } while (b != end);
  storeTile(s0, s1, s2, s3, t0, t1, t2, t3);
  for (let row = 0; row < rows; row++) {
    for (let at: usize = 0; at < width; at += 16) {
      let value = v128.mul<T>(v128.splat<T>(alpha), v128.load(TILE + LINE * row + at));
      const to = c + cStep * row + at;
      if (beta != 0) value = mulAdd<T>(v128.splat<T>(beta), loadUpTo(to, width - at), value);
      storeUpTo(to, width - at, value);
    }
  }
}

/** C = alpha·A·B + beta·C from panels. Tiles wholly right of column row + `reach` are left out. */
export function multiplyPanels<T>(
  c: Ptr<T>,
  stride: i32,
  rows: i32,
  cols: i32,
  depth: i32,
  a: Ptr<T>,
  b: Ptr<T>,
  alpha: T,
  beta: T,
  reach: i32,
): void {
  const width = 4 * lanes<T>();
  const step = bytes<T>(stride);
  for (let col = 0; col < cols; col += width) {
    for (let row = max(0, col - reach) & -2; row < rows; row += 2) {
      multiplyTile<T>(
        c + step * row + bytes<T>(col),
        step,
        a + bytes<T>((row & -width) * depth + (row & (width - 1))),
        b + bytes<T>(col * depth),
        depth,
        alpha,
        beta,
        min(2, rows - row),
        bytes<T>(min(width, cols - col)),
      );
    }
  }
}
