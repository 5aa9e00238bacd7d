// Sums over the known entries (see entries.ts) of a matrix U·Vᵀ. A table, `width` values wide, holds
// the rows of U and then those of V. One vector of components is taken at a time: a row's stays in
// registers, and the columns' are first packed into `records`, which has five vectors for each.
import { bytes, get, inTurn, loadUpTo, mulAdd, splatAt, storeUpTo } from '../../wasm/simd';
import { Ptr } from '../../wasm/types';
import { itemOf } from './entries';

/** Copies up to `left` bytes of each column's row of a table to the start of its record of `size` bytes. */
function pack(
  records: usize,
  size: usize,
  table: usize,
  stride: usize,
  left: usize,
  cols: i32,
): void {
  for (let col = 0; col < cols; col++)
    v128.store(records + size * col, loadUpTo(table + stride * col, left));
}

function unpack(
  table: usize,
  stride: usize,
  left: usize,
  records: usize,
  size: usize,
  cols: i32,
): void {
  for (let col = 0; col < cols; col++)
    storeUpTo(table + stride * col, left, v128.load(records + size * col));
}

/** For Float32, lanes i and i + 2 of a and b, summed and in turn. For Float64, the sum of each. */
@inline
function foldTwo<T>(a: v128, b: v128): v128 {
  return v128.add<T>(inTurn<T>(a, b, false), inTurn<T>(a, b, true));
}

/** The sums of four Float32 vectors, from two results of `foldTwo`. */
@inline
function foldFour(ab: v128, cd: v128): v128 {
  return f32x4.add(i64x2.shuffle(ab, cd, 0, 2), i64x2.shuffle(ab, cd, 1, 3));
}

/** The vector at `address` = term, plus what it held where `keep` is set. */
@inline
function accumulate<T>(address: usize, keep: v128, term: v128): void {
  v128.store(address, v128.add<T>(v128.and(v128.load(address), keep), term));
}

/** `factor` times a and b, folded. */
@inline
function twoMultiples<T>(factor: v128, a: v128, b: v128): v128 {
  return foldTwo<T>(v128.mul<T>(factor, a), v128.mul<T>(factor, b));
}

/** u·v for slot k + `ahead` and the next, folded. */
@inline
function twoProducts<T>(u: v128, records: usize, columns: Ptr<i32>, k: i32, ahead: usize): v128 {
  const a = v128.load(itemOf(records, 16, columns, k, ahead));
  return twoMultiples<T>(u, a, v128.load(itemOf(records, 16, columns, k, ahead + 1)));
}

/** out[k] += u·v */
export function addEntryProducts<T>(
  out: Ptr<T>,
  table: Ptr<T>,
  width: i32,
  records: Ptr<T>,
  cols: i32,
  starts: Ptr<i32>,
  columns: Ptr<i32>,
  rows: i32,
): void {
  const stride = bytes<T>(width);
  for (let at: usize = 0; at < stride; at += 16) {
    pack(records, 16, table + at + stride * rows, stride, stride - at, cols);
    for (let row = 0, k = 0; row < rows; row++) {
      const u = loadUpTo(table + at + stride * row, stride - at);
      const end = get<i32>(starts, row + 1);
      do {
        let sums = twoProducts<T>(u, records, columns, k, 0);
        if (sizeof<T>() == 4) sums = foldFour(sums, twoProducts<T>(u, records, columns, k, 2));
        v128.store(out + bytes<T>(k), v128.add<T>(v128.load(out + bytes<T>(k)), sums));
      } while ((k += 16 / sizeof<T>()) < end);
    }
  }
}

/** u²·τv + τu·v², given the record of v. */
@inline
function spreadOf<T>(squareU: v128, tauU: v128, record: usize): v128 {
  const v = v128.load(record);
  return mulAdd<T>(squareU, v128.load(record, 16), v128.mul<T>(v128.mul<T>(v, v), tauU));
}

/** For independent u and v: z[k] = u·v, linear[k] = u²·τv + τu·v², and cross[k] = τu·τv. */
export function entryMoments<T>(
  z: Ptr<T>,
  linear: Ptr<T>,
  cross: Ptr<T>,
  mean: Ptr<T>,
  variance: Ptr<T>,
  width: i32,
  records: Ptr<T>,
  cols: i32,
  starts: Ptr<i32>,
  columns: Ptr<i32>,
  rows: i32,
): void {
  const stride = bytes<T>(width);
  for (let at: usize = 0; at < stride; at += 16) {
    const left = stride - at;
    const keep = i32x4.splat(at > 0 ? -1 : 0);
    pack(records, 32, mean + at + stride * rows, stride, left, cols);
    pack(records + 16, 32, variance + at + stride * rows, stride, left, cols);
    for (let row = 0, k = 0; row < rows; row++) {
      const u = loadUpTo(mean + at + stride * row, left);
      const tauU = loadUpTo(variance + at + stride * row, left);
      const squareU = v128.mul<T>(u, u);
      const end = get<i32>(starts, row + 1);
      do {
        let a = itemOf(records, 32, columns, k, 0);
        let b = itemOf(records, 32, columns, k, 1);
        let products = twoMultiples<T>(u, v128.load(a), v128.load(b));
        let spreads = foldTwo<T>(spreadOf<T>(squareU, tauU, a), spreadOf<T>(squareU, tauU, b));
        let both = twoMultiples<T>(tauU, v128.load(a, 16), v128.load(b, 16));
        if (sizeof<T>() == 4) {
          a = itemOf(records, 32, columns, k, 2);
          b = itemOf(records, 32, columns, k, 3);
          products = foldFour(products, twoMultiples<T>(u, v128.load(a), v128.load(b)));
          spreads = foldFour(
            spreads,
            foldTwo<T>(spreadOf<T>(squareU, tauU, a), spreadOf<T>(squareU, tauU, b)),
          );
          both = foldFour(both, twoMultiples<T>(tauU, v128.load(a, 16), v128.load(b, 16)));
        }
        accumulate<T>(z + bytes<T>(k), keep, products);
        accumulate<T>(linear + bytes<T>(k), keep, spreads);
        accumulate<T>(cross + bytes<T>(k), keep, both);
      } while ((k += 16 / sizeof<T>()) < end);
    }
  }
}

/** With score s and curvature τs, u's pull, precision and echo are Σ s·v, Σ τs·v² and Σ τs·τv; v's likewise. */
export function entryEvidence<T>(
  score: Ptr<T>,
  curvature: Ptr<T>,
  pull: Ptr<T>,
  precision: Ptr<T>,
  echo: Ptr<T>,
  mean: Ptr<T>,
  variance: Ptr<T>,
  width: i32,
  records: Ptr<T>,
  cols: i32,
  starts: Ptr<i32>,
  columns: Ptr<i32>,
  rows: i32,
): void {
  const stride = bytes<T>(width);
  for (let at: usize = 0; at < stride; at += 16) {
    const left = stride - at;
    const ofColumns = at + stride * rows;
    memory.fill(records, 0, 80 * cols);
    pack(records, 80, mean + ofColumns, stride, left, cols);
    pack(records + 16, 80, variance + ofColumns, stride, left, cols);
    for (let row = 0, k = 0; row < rows; row++) {
      const ofRow = at + stride * row;
      const u = loadUpTo(mean + ofRow, left);
      const squareU = v128.mul<T>(u, u);
      const tauU = loadUpTo(variance + ofRow, left);
      let pullU = i32x4.splat(0);
      let precisionU = pullU;
      let echoU = pullU;
      const end = get<i32>(starts, row + 1);
      do {
        const record = itemOf(records, 80, columns, k, 0);
        const s = splatAt<T>(score, k);
        const weight = splatAt<T>(curvature, k);
        const v = v128.load(record);
        pullU = mulAdd<T>(s, v, pullU);
        precisionU = mulAdd<T>(v128.mul<T>(weight, v), v, precisionU);
        echoU = mulAdd<T>(weight, v128.load(record, 16), echoU);
        v128.store(record, mulAdd<T>(s, u, v128.load(record, 32)), 32);
        v128.store(record, mulAdd<T>(weight, squareU, v128.load(record, 48)), 48);
        v128.store(record, mulAdd<T>(weight, tauU, v128.load(record, 64)), 64);
      } while (++k < end);
      storeUpTo(pull + ofRow, left, pullU);
      storeUpTo(precision + ofRow, left, precisionU);
      storeUpTo(echo + ofRow, left, echoU);
    }
    unpack(pull + ofColumns, stride, left, records + 32, 80, cols);
    unpack(precision + ofColumns, stride, left, records + 48, 80, cols);
    unpack(echo + ofColumns, stride, left, records + 64, 80, cols);
  }
}
