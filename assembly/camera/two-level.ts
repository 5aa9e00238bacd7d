// Products with a matrix in which each entry is low[column], or that plus `step`. It is kept as one bit
// an entry: for each block of 32 columns, a word for each row. Each byte of a word indexes a table that
// stands for eight columns, so a product reads a thirty-second of the bytes that Float32 would take.
import { bytes, get, set, sumLanes } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

const TABLE: usize = 1024;
const TABLES = memory.data(4 * 1024, 16);

/** The entry for byte `k` of a word. */
@inline
function entryFor(word: u32, k: i32): usize {
  return TABLES + TABLE * k + (((word >> (8 * k)) & 255) << 2);
}

/**
 * Sets the bits of the entries that differ from the first, and returns their value, or NaN if they have
 * several. `byRows` gets the same words row by row, `stride` apart.
 */
export function packTwoLevels(
  words: Ptr<i32>,
  byRows: Ptr<i32>,
  stride: i32,
  matrix: Ptr<f32>,
  rows: i32,
  cols: i32,
): f32 {
  const low = load<i32>(matrix);
  let high = low;
  for (let row = 0; row < rows; row++) {
    for (let first = 0; first < cols; first += 32) {
      let word = 0;
      let others = 0;
      for (let bit = 0; bit < min(32, cols - first); bit++, matrix += 4) {
        const value = load<i32>(matrix);
        if (high == low) high = value;
        word |= i32(value != low) << bit;
        others |= i32(value != low) & i32(value != high);
      }
      if (others) return NaN;
      set<i32>(words, (first >> 5) * rows + row, word);
      set<i32>(byRows, row * stride + (first >> 5), word);
    }
  }
  return reinterpret<f32>(high);
}

/** Four rows, from `first` on, of the lower triangle of the bits times their transpose. `stride` is even. */
export function countSharedBits(
  out: Ptr<f32>,
  byRows: Ptr<i32>,
  stride: i32,
  rows: i32,
  first: i32,
): void {
  const step = bytes<i32>(stride);
  // Past the last row, that row is repeated.
  const second = min(first + 1, rows - 1);
  const third = min(first + 2, rows - 1);
  const fourth = min(first + 3, rows - 1);
  const a = byRows + step * first;
  const b = byRows + step * second;
  const c = byRows + step * third;
  const d = byRows + step * fourth;
  for (let col = 0, other = byRows; col <= fourth; col++, other += step) {
    let inA: u64 = 0,
      inB: u64 = 0,
      inC: u64 = 0,
      inD: u64 = 0;
    let at: usize = 0;
    do {
      const bits = load<u64>(other + at);
      inA += popcnt(bits & load<u64>(a + at));
      inB += popcnt(bits & load<u64>(b + at));
      inC += popcnt(bits & load<u64>(c + at));
      inD += popcnt(bits & load<u64>(d + at));
    } while ((at += 8) < step);
    set<f32>(out, first * rows + col, <f32>(<i32>inA));
    set<f32>(out, second * rows + col, <f32>(<i32>inB));
    set<f32>(out, third * rows + col, <f32>(<i32>inC));
    set<f32>(out, fourth * rows + col, <f32>(<i32>inD));
  }
}

/** out += A·x */
export function addTwoLevelProduct(
  out: Ptr<f32>,
  words: Ptr<i32>,
  low: Ptr<f32>,
  step: f32,
  x: Ptr<f32>,
  cols: i32,
  rows: Length,
): void {
  for (let col = 0; col < cols;) {
    // Each column doubles its table: the sums without its bit, and then those with it.
    for (let table = TABLES; table < TABLES + 4 * TABLE; table += TABLE, col += 8) {
      let base: f32 = 0;
      for (let k = col; k < min(col + 8, cols); k++) base += get<f32>(low, k) * get<f32>(x, k);
      const first = col < cols ? step * get<f32>(x, col) : 0;
      const second = col + 1 < cols ? step * get<f32>(x, col + 1) : 0;
      v128.store(table, f32x4(base, base + first, base + second, base + first + second));
      for (let size: usize = 16, k = col + 2; size < TABLE && k < cols; size *= 2, k++) {
        const more = f32x4.splat(step * get<f32>(x, k));
        let at = table;
        do v128.store(at + size, f32x4.add(v128.load(at), more));
        while ((at += 16) < table + size);
      }
    }
    for (let at = out; at < out + bytes<f32>(rows); at += 4, words += 4) {
      const word = load<u32>(words);
      const near = load<f32>(entryFor(word, 0)) + load<f32>(entryFor(word, 1));
      const far = load<f32>(entryFor(word, 2)) + load<f32>(entryFor(word, 3));
      store<f32>(at, load<f32>(at) + (near + far));
    }
  }
}


@inline
function addAt(address: usize, value: f32): void {
  store<f32>(address, load<f32>(address) + value);
}

/** out = step·(the bits' transpose)·y */
export function twoLevelAdjoint(
  y: Ptr<f32>,
  words: Ptr<i32>,
  step: f32,
  out: Ptr<f32>,
  cols: i32,
  rows: Length,
): void {
  for (let first = 0; first < cols; first += 32) {
    memory.fill(TABLES, 0, 4 * TABLE);
    for (let at = y; at < y + bytes<f32>(rows); at += 4, words += 4) {
      const word = load<u32>(words);
      const value = load<f32>(at);
      addAt(entryFor(word, 0), value);
      addAt(entryFor(word, 1), value);
      addAt(entryFor(word, 2), value);
      addAt(entryFor(word, 3), value);
    }
    // A table's upper half has the rows with its highest bit. Folding it away leaves the next bit's.
    for (let table = TABLES, col = first; col < min(cols, first + 32); table += TABLE, col += 8) {
      for (let size = TABLE / 2, k = col + 7; size >= 16; size /= 2, k--) {
        let total = f32x4.splat(0);
        let at = table;
        do {
          const upper = v128.load(at + size);
          total = f32x4.add(total, upper);
          v128.store(at, f32x4.add(v128.load(at), upper));
        } while ((at += 16) < table + size);
        if (k < cols) set<f32>(out, k, step * sumLanes<f32>(total));
      }
      const both = get<f32>(table, 3);
      set<f32>(out, col, step * (get<f32>(table, 1) + both));
      if (col + 1 < cols) set<f32>(out, col + 1, step * (get<f32>(table, 2) + both));
    }
  }
}
