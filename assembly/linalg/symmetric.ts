// Symmetric matrices, of which only the lower triangle is read.
import { bytes, get, mulAdd, set } from '../wasm/simd';
import { Ptr } from '../wasm/types';
import { addMatrixTimesVector, addTo, addTransposeTimesVector } from './matrix-vector';
import { maxAbs } from './reductions';

/** Uses four rows, left of column `first`, both as rows and as columns. */
@inline
function addBand<T>(out: Ptr<T>, a: Ptr<T>, step: usize, first: i32, x: Ptr<T>): void {
  const b = a + step;
  const c = b + step;
  const d = c + step;
  const end = bytes<T>(first);
  const weightA = v128.load_splat<T>(x + end);
  const weightB = v128.load_splat<T>(x + end, sizeof<T>());
  const weightC = v128.load_splat<T>(x + end, 2 * sizeof<T>());
  const weightD = v128.load_splat<T>(x + end, 3 * sizeof<T>());
  let sumA = i32x4.splat(0);
  let sumB = sumA;
  let sumC = sumA;
  let sumD = sumA;
  let at: usize = 0;
  do {
    const value = v128.load(x + at);
    let entries = v128.load(a + at);
    let total = mulAdd<T>(weightA, entries, v128.load(out + at));
    sumA = mulAdd<T>(value, entries, sumA);
    entries = v128.load(b + at);
    total = mulAdd<T>(weightB, entries, total);
    sumB = mulAdd<T>(value, entries, sumB);
    entries = v128.load(c + at);
    total = mulAdd<T>(weightC, entries, total);
    sumC = mulAdd<T>(value, entries, sumC);
    entries = v128.load(d + at);
    sumD = mulAdd<T>(value, entries, sumD);
    v128.store(out + at, mulAdd<T>(weightD, entries, total));
  } while ((at += 16) < end);
  addTo<T>(out, first, <T>1, sumA);
  addTo<T>(out, first + 1, <T>1, sumB);
  addTo<T>(out, first + 2, <T>1, sumC);
  addTo<T>(out, first + 3, <T>1, sumD);
}

/** out = A·x, in one pass over the triangle. */
export function symmetricTimesVector<T>(
  out: Ptr<T>,
  a: Ptr<T>,
  stride: i32,
  size: i32,
  x: Ptr<T>,
): void {
  const step = bytes<T>(stride);
  for (let first = 0; first < size; first += 4) {
    const band = a + step * first;
    const end = min(first + 4, size);
    for (let i = first; i < end; i++) {
      let total = <T>0;
      for (let j = first; j < end; j++)
        total = <T>(total + get<T>(a + step * max(i, j), min(i, j)) * get<T>(x, j));
      set<T>(out, i, total);
    }
    if (first > 0 && end - first == 4) {
      addBand<T>(out, band, step, first, x);
    } else {
      addMatrixTimesVector<T>(out + bytes<T>(first), <T>1, band, stride, end - first, first, x);
      addTransposeTimesVector<T>(out, <T>1, band, stride, end - first, first, x + bytes<T>(first));
    }
  }
}

/** The first row that a Cholesky factor cannot have, or -1: its diagonal is positive, with zeros beyond. */
export function findImproperRow<T>(a: Ptr<T>, size: i32): i32 {
  for (let i = 0; i < size; i++) {
    const diagonal = a + bytes<T>(i * size + i);
    if (!(load<T>(diagonal) > 0) || maxAbs<T>(diagonal + sizeof<T>(), size - 1 - i) > 0) return i;
  }
  return -1;
}
