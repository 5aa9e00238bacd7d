// Products of a large matrix with a few vectors. The matrix is read once, in order, where it lies.
// Past the last row of either factor, that row is repeated. Rows must fill at least one vector.
import { bytes, lanes, loadUpTo, mulAdd } from '../wasm/simd';
import { Ptr } from '../wasm/types';
import { addTo, addTransposeTimesVector, weightAt } from './matrix-vector';
import { storeTile, TILE } from './product';

/** C += alpha·X·Yᵀ, for an X of few rows. */
export function addRowDots<T>(
  c: Ptr<T>,
  cStride: i32,
  alpha: T,
  x: Ptr<T>,
  xStride: i32,
  xRows: i32,
  y: Ptr<T>,
  yStride: i32,
  yRows: i32,
  depth: i32,
): void {
  const end = bytes<T>(depth);
  const whole = end & ~15;
  for (let j = 0; j < yRows; j += 4) {
    const y0 = y + bytes<T>(yStride * j);
    const y1 = y + bytes<T>(yStride * min(j + 1, yRows - 1));
    const y2 = y + bytes<T>(yStride * min(j + 2, yRows - 1));
    const y3 = y + bytes<T>(yStride * min(j + 3, yRows - 1));
    for (let i = 0; i < xRows; i += 2) {
      const x0 = x + bytes<T>(xStride * i);
      const x1 = x + bytes<T>(xStride * min(i + 1, xRows - 1));
      let s0 = i32x4.splat(0);
      let s1 = s0,
        s2 = s0,
        s3 = s0,
        t0 = s0,
        t1 = s0,
        t2 = s0,
        t3 = s0;
      let at: usize = 0;
      do {
        const u = v128.load(x0 + at);
        const v = v128.load(x1 + at);
        let w = v128.load(y0 + at);
        s0 = mulAdd<T>(u, w, s0);
        t0 = mulAdd<T>(v, w, t0);
        w = v128.load(y1 + at);
        s1 = mulAdd<T>(u, w, s1);
        t1 = mulAdd<T>(v, w, t1);
        w = v128.load(y2 + at);
        s2 = mulAdd<T>(u, w, s2);
        t2 = mulAdd<T>(v, w, t2);
        w = v128.load(y3 + at);
        s3 = mulAdd<T>(u, w, s3);
        t3 = mulAdd<T>(v, w, t3);
      } while ((at += 16) < whole);
      storeTile(s0, s1, s2, s3, t0, t1, t2, t3);
      for (let p = i; p < min(i + 2, xRows); p++) {
        for (let q = j; q < min(j + 4, yRows); q++) {
          let sums = v128.load(TILE + 64 * (p - i) + 16 * (q - j));
          if (whole < end) {
            const u = loadUpTo(x + bytes<T>(xStride * p) + whole, end - whole);
            sums = mulAdd<T>(u, loadUpTo(y + bytes<T>(yStride * q) + whole, end - whole), sums);
          }
          addTo<T>(c, p * cStride + q, alpha, sums);
        }
      }
    }
  }
}

/** Adds to two rows of C their own mixtures of the first `count` ≤ 4 rows of B. Steps are in bytes. */
@inline
function mixIntoPair<T>(
  c0: usize,
  cStep: usize,
  alpha: T,
  w: usize,
  wStep: usize,
  b0: usize,
  bStep: usize,
  count: i32,
  whole: usize,
): void {
  const c1 = c0 + cStep;
  const b1 = b0 + bStep * min(1, count - 1);
  const b2 = b0 + bStep * min(2, count - 1);
  const b3 = b0 + bStep * (count - 1);
  const u0 = weightAt<T>(alpha, w, 0, count);
  const u1 = weightAt<T>(alpha, w, 1, count);
  const u2 = weightAt<T>(alpha, w, 2, count);
  const u3 = weightAt<T>(alpha, w, 3, count);
  const v0 = weightAt<T>(alpha, w + wStep, 0, count);
  const v1 = weightAt<T>(alpha, w + wStep, 1, count);
  const v2 = weightAt<T>(alpha, w + wStep, 2, count);
  const v3 = weightAt<T>(alpha, w + wStep, 3, count);
  let at: usize = 0;
  do {
    let value = v128.load(b0 + at);
    let s = v128.mul<T>(u0, value);
    let t = v128.mul<T>(v0, value);
    value = v128.load(b1 + at);
    s = mulAdd<T>(u1, value, s);
    t = mulAdd<T>(v1, value, t);
    value = v128.load(b2 + at);
    s = mulAdd<T>(u2, value, s);
    t = mulAdd<T>(v2, value, t);
    value = v128.load(b3 + at);
    s = mulAdd<T>(u3, value, s);
    t = mulAdd<T>(v3, value, t);
    v128.store(c0 + at, v128.add<T>(s, v128.load(c0 + at)));
    v128.store(c1 + at, v128.add<T>(t, v128.load(c1 + at)));
  } while ((at += 16) < whole);
}

/** C += alpha·W·B, for a W of few rows. */
export function addRowMixtures<T>(
  c: Ptr<T>,
  cStride: i32,
  rows: i32,
  cols: i32,
  alpha: T,
  w: Ptr<T>,
  wStride: i32,
  b: Ptr<T>,
  bStride: i32,
  depth: i32,
): void {
  const wholeCols = cols & -lanes<T>();
  for (let k = 0; k < depth; k += 4) {
    const count = min(4, depth - k);
    const band = b + bytes<T>(bStride * k);
    for (let row = 0; row < rows; row++) {
      const out = c + bytes<T>(cStride * row);
      const weights = w + bytes<T>(wStride * row + k);
      const paired = (row | 1) < rows;
      if (paired && row % 2 == 0) {
        mixIntoPair<T>(
          out,
          bytes<T>(cStride),
          alpha,
          weights,
          bytes<T>(wStride),
          band,
          bytes<T>(bStride),
          count,
          bytes<T>(wholeCols),
        );
      }
      // What the pairs of rows and the whole vectors leave over.
      const done = paired ? wholeCols : 0;
      if (done == cols) continue;
      addTransposeTimesVector<T>(
        out + bytes<T>(done),
        alpha,
        band + bytes<T>(done),
        bStride,
        count,
        cols - done,
        weights,
      );
    }
  }
}
