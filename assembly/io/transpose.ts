import { transposeBlock } from '../linalg/transpose';
import { everyOther, get, inTurn, set, storeTransposed } from '../wasm/simd';
import { Ptr } from '../wasm/types';

/** Four rows of 16 bytes, as 16 words that each hold one column. */
@inline
function storeColumns(to: usize, from: usize, step: usize): void {
  const a = v128.load(from);
  const b = v128.load(from + step);
  const c = v128.load(from + 2 * step);
  const d = v128.load(from + 3 * step);
  const abLow = i8x16.shuffle(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
  const cdLow = i8x16.shuffle(c, d, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
  const abHigh = i8x16.shuffle(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
  const cdHigh = i8x16.shuffle(c, d, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
  v128.store(to, i16x8.shuffle(abLow, cdLow, 0, 8, 1, 9, 2, 10, 3, 11));
  v128.store(to, i16x8.shuffle(abLow, cdLow, 4, 12, 5, 13, 6, 14, 7, 15), 64);
  v128.store(to, i16x8.shuffle(abHigh, cdHigh, 0, 8, 1, 9, 2, 10, 3, 11), 128);
  v128.store(to, i16x8.shuffle(abHigh, cdHigh, 4, 12, 5, 13, 6, 14, 7, 15), 192);
}

const SQUARE = memory.data(256, 16);

/** out = Aᵀ, for A of at least 16 x 16 bytes. The last squares overlap those before them. */
function transposeBytes(out: Ptr<u8>, a: Ptr<u8>, rows: i32, cols: i32): void {
  for (let top = 0; top < rows; top += 16) {
    const row = min(top, rows - 16);
    for (let left = 0; left < cols; left += 16) {
      const col = min(left, cols - 16);
      for (let i = 0; i < 4; i++)
        storeColumns(SQUARE + 16 * i, a + (row + 4 * i) * cols + col, cols);
      for (let i = 0; i < 4; i++) {
        const words = SQUARE + 64 * i;
        storeTransposed(
          out + (col + 4 * i) * rows + row,
          rows,
          v128.load(words),
          v128.load(words, 16),
          v128.load(words, 32),
          v128.load(words, 48),
        );
      }
    }
  }
}

/** The same, a value at a time, along the longer side. */
function transposeSingly<T>(out: Ptr<T>, a: Ptr<T>, rows: i32, cols: i32): void {
  if (rows < cols) {
    for (let row = 0; row < rows; row++)
      for (let col = 0; col < cols; col++)
        set<T>(out, col * rows + row, get<T>(a, row * cols + col));
  } else {
    for (let col = 0; col < cols; col++)
      for (let row = 0; row < rows; row++)
        set<T>(out, col * rows + row, get<T>(a, row * cols + col));
  }
}

/** The same for `count` pairs of 32-bit values, at least 4: to two rows, or with `join` from them. */
function transposePairs(out: Ptr<u8>, a: Ptr<u8>, count: i32, join: bool): void {
  const row = 4 * count;
  for (let next = 0; next < row; next += 16) {
    const at = min(next, row - 16);
    if (join) {
      const first = v128.load(a + at);
      const second = v128.load(a + row + at);
      v128.store(out + 2 * at, inTurn<f32>(first, second, false));
      v128.store(out + 2 * at, inTurn<f32>(first, second, true), 16);
    } else {
      const low = v128.load(a + 2 * at);
      const high = v128.load(a + 2 * at, 16);
      v128.store(out + at, everyOther<f32>(low, high, false));
      v128.store(out + row + at, everyOther<f32>(low, high, true));
    }
  }
}

/** Transposes each of `count` matrices, whose values have `size` bytes and keep their bits. */
export function transposeValues(
  out: Ptr<u8>,
  a: Ptr<u8>,
  size: i32,
  count: i32,
  rows: i32,
  cols: i32,
): void {
  const wide = min(rows, cols) * size >= 16;
  for (const step = rows * cols * size; count > 0; count--, out += step, a += step) {
    if (size == 8) transposeBlock<f64>(out, rows, a, cols, rows, cols);
    else if (size == 4 && wide) transposeBlock<f32>(out, rows, a, cols, rows, cols);
    else if (size == 4 && min(rows, cols) == 2 && max(rows, cols) >= 4)
      transposePairs(out, a, max(rows, cols), rows == 2);
    else if (size == 4) transposeSingly<u32>(out, a, rows, cols);
    else if (size == 2) transposeSingly<u16>(out, a, rows, cols);
    else if (wide) transposeBytes(out, a, rows, cols);
    else transposeSingly<u8>(out, a, rows, cols);
  }
}
