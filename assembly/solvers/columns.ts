import { bytes, get, set } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** out = one column of a row-major matrix, widened. */
export function readColumn<T>(
  out: Ptr<f64>,
  matrix: Ptr<T>,
  cols: i32,
  col: i32,
  rows: Length,
): void {
  for (let row = 0; row < rows; row++) set<f64>(out, row, <f64>get<T>(matrix, row * cols + col));
}

/** Row i of out = column indices[i] of a row-major matrix, widened. */
export function readColumns<T>(
  indices: Ptr<i32>,
  out: Ptr<f64>,
  matrix: Ptr<T>,
  rows: i32,
  cols: i32,
  count: Length,
): void {
  // The columns share the cache lines of a band of rows.
  for (let band = 0; band < rows; band += 32) {
    const first = matrix + bytes<T>(band * cols);
    for (let i = 0; i < count; i++) {
      const to = out + bytes<f64>(i * rows + band);
      readColumn<T>(to, first, cols, get<i32>(indices, i), min(32, rows - band));
    }
  }
}


@inline
function squared<T>(value: v128): v128 {
  return v128.mul<T>(value, value);
}

/** Adds each column's squares to `squares`, and raises `peaks` to the largest of them. */
export function measureColumns<T>(
  squares: Ptr<T>,
  peaks: Ptr<T>,
  matrix: Ptr<T>,
  rows: i32,
  cols: Length,
): void {
  const end = bytes<T>(cols);
  const whole = end & ~15;
  let row = 0;
  for (; row + 4 <= rows; row += 4) {
    const first = matrix + end * row;
    for (let at: usize = 0; at < whole; at += 16) {
      const a = squared<T>(v128.load(first + at));
      const b = squared<T>(v128.load(first + end + at));
      const c = squared<T>(v128.load(first + 2 * end + at));
      const d = squared<T>(v128.load(first + 3 * end + at));
      const total = v128.add<T>(v128.add<T>(a, b), v128.add<T>(c, d));
      const peak = v128.pmax<T>(v128.pmax<T>(a, b), v128.pmax<T>(c, d));
      v128.store(squares + at, v128.add<T>(v128.load(squares + at), total));
      v128.store(peaks + at, v128.pmax<T>(v128.load(peaks + at), peak));
    }
  }
  // What the groups of four rows and the whole vectors leave over.
  for (let i = 0; i < rows; i++) {
    for (let at = i < row ? whole : 0; at < end; at += sizeof<T>()) {
      const value = load<T>(matrix + end * i + at);
      store<T>(squares + at, load<T>(squares + at) + value * value);
      store<T>(peaks + at, max<T>(load<T>(peaks + at), value * value));
    }
  }
}
