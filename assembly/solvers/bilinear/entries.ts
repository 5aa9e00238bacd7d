// The known entries of a matrix, row by row. Row i has the slots from starts[i] up to starts[i + 1],
// a whole number of vectors, and slot k lies in column columns[k]. A row's spare slots repeat its
// last column. Arrays with a value for each node hold those of the rows, then those of the columns.
import { bytes, get, mulAdd, set, splatAt, sumLanes } from '../../wasm/simd';
import { Ptr } from '../../wasm/types';

/** 1 unless the value is NaN. Its bits are compared, since comparing floats would branch. */
@inline
function isKnown<T>(values: Ptr<T>, index: i32): i32 {
  return sizeof<T>() == 4
    ? <i32>(get<u32>(values, index) << 1 <= 0xff000000)
    : <i32>(get<u64>(values, index) << 1 <= (<u64>0xffe) << 52);
}

/** Adds to each node of a whole matrix the number of its values that are not NaN. */
export function countKnown<T>(data: Ptr<T>, rows: i32, cols: i32, counts: Ptr<i32>): void {
  const ofColumns = counts + bytes<i32>(rows);
  for (let row = 0; row < rows; row++, data += bytes<T>(cols)) {
    let total = 0;
    for (let col = 0; col < cols; col++) {
      const mark = isKnown<T>(data, col);
      total += mark;
      set<i32>(ofColumns, col, get<i32>(ofColumns, col) + mark);
    }
    set<i32>(counts, row, get<i32>(counts, row) + total);
  }
}

/** Lists the `count` values of one row that are not NaN, from slot `start`, and pads them up to `end`. */
export function listKnown<T>(
  row: Ptr<T>,
  columnOf: Ptr<i32>,
  start: i32,
  count: i32,
  end: i32,
  y: Ptr<T>,
  known: Ptr<T>,
  columns: Ptr<i32>,
): void {
  let k = start;
  for (let col = 0; k < start + count; col++) {
    set<T>(y, k, get<T>(row, col));
    set<i32>(columns, k, get<i32>(columnOf, col));
    k += isKnown<T>(row, col);
  }
  for (; k < end; k++) {
    set<T>(y, k, <T>0);
    set<T>(known, k, <T>0);
    set<i32>(columns, k, get<i32>(columns, k - 1));
  }
}

/** The address of the item, `size` bytes long, of the column of slot k + `ahead`. */
@inline
export function itemOf(items: usize, size: usize, columns: Ptr<i32>, k: i32, ahead: usize): usize {
  return items + size * load<u32>(columns + bytes<i32>(k) + 4 * ahead);
}

/** The values of the columns of the vector of slots at k. */
@inline
function gatherColumns<T>(values: Ptr<T>, columns: Ptr<i32>, k: i32): v128 {
  let lanes = v128.load_splat<T>(itemOf(values, sizeof<T>(), columns, k, 0));
  lanes = v128.load_lane<T>(itemOf(values, sizeof<T>(), columns, k, 1), lanes, 1);
  if (sizeof<T>() == 8) return lanes;
  lanes = v128.load32_lane(itemOf(values, 4, columns, k, 2), lanes, 2);
  return v128.load32_lane(itemOf(values, 4, columns, k, 3), lanes, 3);
}

/** out = each slot's value times those of its two nodes, or with `add` the sum of the three. */
export function joinWithNodes<T>(
  out: Ptr<T>,
  values: Ptr<T>,
  ofNodes: Ptr<T>,
  add: bool,
  starts: Ptr<i32>,
  columns: Ptr<i32>,
  rows: i32,
): void {
  const ofColumns = ofNodes + bytes<T>(rows);
  for (let row = 0, k = 0; row < rows; row++) {
    const u = v128.splat<T>(get<T>(ofNodes, row));
    const end = get<i32>(starts, row + 1);
    do {
      const value = v128.load(values + bytes<T>(k));
      const v = gatherColumns<T>(ofColumns, columns, k);
      const joined = add
        ? v128.add<T>(v128.add<T>(value, u), v)
        : v128.mul<T>(v128.mul<T>(value, u), v);
      v128.store(out + bytes<T>(k), joined);
    } while ((k += 16 / sizeof<T>()) < end);
  }
}


@inline
function addToColumn<T>(
  sums: Ptr<T>,
  values: Ptr<T>,
  columns: Ptr<i32>,
  k: i32,
  ahead: usize,
): void {
  const sum = itemOf(sums, sizeof<T>(), columns, k, ahead);
  store<T>(sum, <T>(load<T>(sum) + load<T>(values + bytes<T>(k) + sizeof<T>() * ahead)));
}

/** Adds each slot's value to the sums of its two nodes. */
export function addToNodes<T>(
  values: Ptr<T>,
  sums: Ptr<T>,
  starts: Ptr<i32>,
  columns: Ptr<i32>,
  rows: i32,
): void {
  const ofColumns = sums + bytes<T>(rows);
  for (let row = 0, k = 0; row < rows; row++) {
    let total = i32x4.splat(0);
    const end = get<i32>(starts, row + 1);
    do {
      total = v128.add<T>(total, v128.load(values + bytes<T>(k)));
      addToColumn<T>(ofColumns, values, columns, k, 0);
      addToColumn<T>(ofColumns, values, columns, k, 1);
      if (sizeof<T>() == 4) {
        addToColumn<T>(ofColumns, values, columns, k, 2);
        addToColumn<T>(ofColumns, values, columns, k, 3);
      }
    } while ((k += 16 / sizeof<T>()) < end);
    set<T>(sums, row, <T>(get<T>(sums, row) + sumLanes<T>(total)));
  }
}

/**
 * With W the sparse matrix of `weights`, sets the rows' part of a table to W times the columns' part,
 * or with `transposed` adds Wᵀ times the rows' part to the columns'. Its width is a multiple of 12.
 */
export function multiplyByEntries<T>(
  table: Ptr<T>,
  width: i32,
  weights: Ptr<T>,
  transposed: bool,
  starts: Ptr<i32>,
  columns: Ptr<i32>,
  rows: i32,
): void {
  const stride = bytes<T>(width);
  for (let strip = table; strip < table + stride; strip += 48) {
    const ofColumns = strip + stride * rows;
    for (let row = 0, k = 0, u = strip; row < rows; row++, u += stride) {
      const end = get<i32>(starts, row + 1);
      if (transposed) {
        const a = v128.load(u);
        const b = v128.load(u, 16);
        const c = v128.load(u, 32);
        do {
          const weight = splatAt<T>(weights, k);
          const v = itemOf(ofColumns, stride, columns, k, 0);
          v128.store(v, mulAdd<T>(weight, a, v128.load(v)));
          v128.store(v, mulAdd<T>(weight, b, v128.load(v, 16)), 16);
          v128.store(v, mulAdd<T>(weight, c, v128.load(v, 32)), 32);
        } while (++k < end);
      } else {
        let a = i32x4.splat(0);
        let b = a;
        let c = a;
        do {
          const weight = splatAt<T>(weights, k);
          const v = itemOf(ofColumns, stride, columns, k, 0);
          a = mulAdd<T>(weight, v128.load(v), a);
          b = mulAdd<T>(weight, v128.load(v, 16), b);
          c = mulAdd<T>(weight, v128.load(v, 32), c);
        } while (++k < end);
        v128.store(u, a);
        v128.store(u, b, 16);
        v128.store(u, c, 32);
      }
    }
  }
}
