// Work on a lower triangular, row-major L. Nothing above its diagonal is read.
import { bytes, get, set } from '../wasm/simd';
import { Ptr } from '../wasm/types';
import { affine } from './elementwise';
import { addMatrixTimesVector, addTransposeTimesVector } from './matrix-vector';

/** Rows that are solved one value at a time, between matrix-vector products. */
const BAND = 8;

/** x = L⁻¹·x */
export function substituteForward<T>(x: Ptr<T>, lower: Ptr<T>, stride: i32, size: i32): void {
  const step = bytes<T>(stride);
  for (let first = 0; first < size; first += BAND) {
    const end = min(first + BAND, size);
    addMatrixTimesVector<T>(
      x + bytes<T>(first),
      <T>-1,
      lower + step * first,
      stride,
      end - first,
      first,
      x,
    );
    for (let i = first; i < end; i++) {
      const row = lower + step * i;
      let value = get<T>(x, i);
      for (let j = first; j < i; j++) value = <T>(value - get<T>(row, j) * get<T>(x, j));
      set<T>(x, i, <T>(value / get<T>(row, i)));
    }
  }
}

/** x = L⁻ᵀ·x */
export function substituteBackward<T>(x: Ptr<T>, lower: Ptr<T>, stride: i32, size: i32): void {
  const step = bytes<T>(stride);
  for (let first = (size - 1) & -BAND; first >= 0; first -= BAND) {
    const end = min(first + BAND, size);
    for (let i = end - 1; i >= first; i--) {
      let value = get<T>(x, i);
      for (let j = end - 1; j > i; j--)
        value = <T>(value - get<T>(lower + step * j, i) * get<T>(x, j));
      set<T>(x, i, <T>(value / get<T>(lower + step * i, i)));
    }
    addTransposeTimesVector<T>(
      x,
      <T>-1,
      lower + step * first,
      stride,
      end - first,
      first,
      x + bytes<T>(first),
    );
  }
}

/** B = L⁻¹·B, or L⁻ᵀ·B if `transposed`, a whole row at a time. For a small L. */
export function substituteRows<T>(
  b: Ptr<T>,
  bStride: i32,
  cols: i32,
  lower: Ptr<T>,
  stride: i32,
  size: i32,
  transposed: bool,
): void {
  const bStep = bytes<T>(bStride);
  for (let done = 0; done < size; done++) {
    const i = transposed ? size - 1 - done : done;
    const row = b + bStep * i;
    if (transposed) {
      for (let j = 0; j < done; j++) set<T>(COLUMN, j, get<T>(lower, (i + 1 + j) * stride + i));
      addTransposeTimesVector<T>(row, <T>-1, row + bStep, bStride, done, cols, COLUMN);
    } else {
      addTransposeTimesVector<T>(row, <T>-1, b, bStride, done, cols, lower + bytes<T>(i * stride));
    }
    affine<T>(row, <T>(<T>1 / get<T>(lower, i * stride + i)), row, <T>0, cols);
  }
}

/** Room for a column of the small L: 32 values. */
const COLUMN = memory.data(256, 16);

/** Overwrites the lower triangle of A with L, row by row. False if a pivot is at most `floor`. */
export function choleskyByRows<T>(a: Ptr<T>, stride: i32, size: i32, floor: T): bool {
  for (let i = 0; i < size; i++) {
    const row = a + bytes<T>(i * stride);
    substituteForward<T>(row, a, stride, i);
    let pivot = get<T>(row, i);
    for (let j = 0; j < i; j++) pivot = <T>(pivot - get<T>(row, j) * get<T>(row, j));
    if (!(pivot > floor && isFinite<T>(pivot))) return false;
    set<T>(row, i, sqrt<T>(pivot));
  }
  return true;
}
