// Orthogonal matching pursuit from the Gram matrix G of unit atoms: the correlations with the
// residual are Aᵀy − G_S·x_S, so no step touches all of A. They are taken in Float32, and those
// within rounding of the largest again in full. Rows of G are padded to whole blocks of 32.
import { dot } from '../linalg/reductions';
import { bytes, get, loadUpTo, maxLane, mulAdd, set, sumLanes } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

const BLOCK_BYTES: usize = 128;

/** Stores the magnitudes of two vectors, and returns the larger in each lane. */
@inline
function storeSizes(address: usize, a: v128, b: v128): v128 {
  const first = f32x4.abs(a);
  const second = f32x4.abs(b);
  v128.store(address, first);
  v128.store(address, second, 16);
  return f32x4.pmax(first, second);
}


@inline
function lessMultiple(sum: v128, factor: v128, row: v128): v128 {
  return f32x4.sub(sum, f32x4.mul(factor, row));
}

/** out = |start − G_S·values|, and then a vector of each block's largest. Returns the largest of all. */
export function correlateByGram(
  out: Ptr<f32>,
  start: Ptr<f32>,
  gram: Ptr<f32>,
  support: Ptr<i32>,
  values: Ptr<f64>,
  size: i32,
  cols: Length,
): f32 {
  const stride = bytes<f32>(cols);
  let most = i32x4.splat(0);
  for (let at: usize = 0; at < stride; at += BLOCK_BYTES) {
    const from = start + at;
    let a = v128.load(from);
    let b = v128.load(from, 16);
    let c = v128.load(from, 32);
    let d = v128.load(from, 48);
    let e = v128.load(from, 64);
    let f = v128.load(from, 80);
    let g = v128.load(from, 96);
    let h = v128.load(from, 112);
    for (let i = 0; i < size; i++) {
      const row = gram + stride * get<i32>(support, i) + at;
      const value = f32x4.splat(<f32>get<f64>(values, i));
      a = lessMultiple(a, value, v128.load(row));
      b = lessMultiple(b, value, v128.load(row, 16));
      c = lessMultiple(c, value, v128.load(row, 32));
      d = lessMultiple(d, value, v128.load(row, 48));
      e = lessMultiple(e, value, v128.load(row, 64));
      f = lessMultiple(f, value, v128.load(row, 80));
      g = lessMultiple(g, value, v128.load(row, 96));
      h = lessMultiple(h, value, v128.load(row, 112));
    }
    const to = out + at;
    const low = f32x4.pmax(storeSizes(to, a, b), storeSizes(to + 32, c, d));
    const high = f32x4.pmax(storeSizes(to + 64, e, f), storeSizes(to + 96, g, h));
    const largest = f32x4.pmax(low, high);
    v128.store(out + stride + (at >> 3), largest);
    most = f32x4.pmax(most, largest);
  }
  return maxLane<f32>(most);
}

/** A bit for each of the 32 values at `address` that is above `floor`. */
@inline
function valuesAbove(address: usize, floor: v128): u32 {
  let bits: u32 = 0;
  for (let i = 0; i < 8; i++)
    bits |= i32x4.bitmask(f32x4.gt(v128.load(address + 16 * i), floor)) << (4 * i);
  return bits;
}

/** A bit for each of up to 32 vectors that has a value above `floor`. It spares a branch for each. */
@inline
function vectorsAbove(address: usize, count: i32, floor: v128): u32 {
  let bits: u32 = 0;
  for (let i = 0; i < min(32, count); i++)
    bits |= (<u32>v128.any_true(f32x4.gt(v128.load(address + 16 * i), floor))) << i;
  return bits;
}

/** |y − A·x|², for the `size` non-zeros of x. */
@inline
function residualEnergy<T>(
  y: Ptr<T>,
  atoms: Ptr<T>,
  support: Ptr<i32>,
  values: Ptr<f64>,
  size: i32,
  rows: i32,
): f64 {
  const stride = bytes<T>(rows);
  let total = i32x4.splat(0);
  for (let at: usize = 0; at < stride; at += 32) {
    const left = stride - at;
    const both = left > 16;
    let low = loadUpTo(y + at, left);
    let high = both ? loadUpTo(y + at + 16, left - 16) : i32x4.splat(0);
    for (let i = 0; i < size; i++) {
      const atom = atoms + stride * get<i32>(support, i) + at;
      const value = v128.splat<T>(<T>-get<f64>(values, i));
      low = mulAdd<T>(value, loadUpTo(atom, left), low);
      if (both) high = mulAdd<T>(value, loadUpTo(atom + 16, left - 16), high);
    }
    total = v128.add<T>(total, mulAdd<T>(low, low, v128.mul<T>(high, high)));
  }
  return <f64>sumLanes<T>(total);
}

/**
 * Codes one signal y, given `start` = Aᵀy, `atoms` = Aᵀ, and G in both precisions. `rough` has room
 * for 9/8·cols values, and `factor` for limit·(limit + 1). Leaves the atoms in `support` and x_S in
 * `values`. `report` gets |y − A·x|, the number of atoms, and 1 if it fits y, −1 if rounding
 * stopped it, or 0.
 */
export function gramPursuit<T>(
  y: Ptr<T>,
  start: Ptr<f32>,
  cols: i32,
  atoms: Ptr<T>,
  gram: Ptr<T>,
  roughGram: Ptr<f32>,
  limit: i32,
  sigma: f64,
  rough: Ptr<f32>,
  factor: Ptr<f64>,
  support: Ptr<i32>,
  values: Ptr<f64>,
  report: Ptr<f64>,
  rows: Length,
): void {
  const epsilon: f64 = sizeof<T>() == 4 ? f32.EPSILON : f64.EPSILON;
  // Row i of `factor` is row i of L⁻¹, for L·Lᵀ = G_SS. The row after the last is scratch.
  const overlaps = factor + bytes<f64>(limit * limit);
  const energy = dot<T>(y, y, rows);
  const goal = max(sigma * sigma, 64 * epsilon * epsilon * energy);
  let left = energy;
  let oneNorm: f64 = 0;
  let size = 0;
  let stuck: bool;
  for (;;) {
    let best = 0;
    let correlation: f64 = 0;
    let pivot: f64 = 0;
    if (size < limit) {
      const most = correlateByGram(rough, start, roughGram, support, values, size, cols);
      const slack = f32.EPSILON * ((rows + size + 4) * sqrt(energy) + (size + 4) * oneNorm);
      const floor = f32x4.splat(most - <f32>slack);
      for (let first = 0; first < cols; first += 1024) {
        const tops = rough + bytes<f32>(cols + (first >> 3));
        for (
          let blocks = vectorsAbove(tops, (cols - first) >> 5, floor);
          blocks;
          blocks &= blocks - 1
        ) {
          const block = first + 32 * ctz(blocks);
          for (let bits = valuesAbove(rough + bytes<f32>(block), floor); bits; bits &= bits - 1) {
            const index = block + ctz(bits);
            let exact = dot<T>(atoms + bytes<T>(index * rows), y, rows);
            for (let i = 0; i < size; i++)
              exact -= get<f64>(values, i) * <f64>get<T>(gram, index * cols + get<i32>(support, i));
            if (abs(exact) <= abs(correlation)) continue;
            best = index;
            correlation = exact;
          }
        }
      }
      const products = gram + bytes<T>(best * cols);
      pivot = <f64>get<T>(products, best);
      for (let i = 0; i < size; i++) {
        let overlap: f64 = 0;
        for (let j = 0; j <= i; j++) {
          overlap += get<f64>(factor, i * limit + j) * <f64>get<T>(products, get<i32>(support, j));
        }
        set<f64>(overlaps, i, overlap);
        pivot -= overlap * overlap;
      }
    }
    const independent = pivot > 64 * epsilon;
    const gain = correlation * correlation;
    const more = independent && gain > 4 * epsilon * epsilon * energy;
    stuck = !independent && gain > 4096 * epsilon * epsilon * energy;

    // `left` comes from subtraction, so when it is small it only says that r is worth computing.
    if (!more && left > energy / 16) break;
    if (!more || left <= goal + 64 * epsilon * energy) {
      left = residualEnergy<T>(y, atoms, support, values, size, rows);
      if (!more || left <= goal) break;
    }

    // The new row of L⁻¹ is also the direction in which x_S moves.
    const inverse = 1 / sqrt(pivot);
    const projection = correlation * inverse;
    set<f64>(values, size, 0);
    oneNorm = 0;
    for (let j = 0; j <= size; j++) {
      let entry: f64 = j == size ? 1 : 0;
      for (let i = j; i < size; i++)
        entry -= get<f64>(overlaps, i) * get<f64>(factor, i * limit + j);
      set<f64>(factor, size * limit + j, entry * inverse);
      const value = get<f64>(values, j) + entry * inverse * projection;
      set<f64>(values, j, value);
      oneNorm += abs(value);
    }
    set<i32>(support, size++, best);
    left -= projection * projection;
  }
  set<f64>(report, 0, sqrt(left));
  set<f64>(report, 1, <f64>size);
  set<f64>(report, 2, left <= max(goal, 4096 * epsilon * epsilon * energy) ? 1 : stuck ? -1 : 0);
}

/**
 * The same for each row of Y, with its own row of `starts`, `support`, `values` and `reports`.
 * The values are then multiplied by their atoms' `scales`.
 */
export function gramPursuitOfRows<T>(
  Y: Ptr<T>,
  count: i32,
  rows: i32,
  starts: Ptr<f32>,
  cols: i32,
  atoms: Ptr<T>,
  gram: Ptr<T>,
  roughGram: Ptr<f32>,
  limit: i32,
  scales: Ptr<f64>,
  sigmas: Ptr<f64>,
  rough: Ptr<f32>,
  factor: Ptr<f64>,
  support: Ptr<i32>,
  values: Ptr<f64>,
  reports: Ptr<f64>,
): void {
  for (let i = 0; i < count; i++) {
    gramPursuit<T>(
      Y + bytes<T>(i * rows),
      starts + bytes<f32>(i * cols),
      cols,
      atoms,
      gram,
      roughGram,
      limit,
      get<f64>(sigmas, i),
      rough,
      factor,
      support + bytes<i32>(i * limit),
      values + bytes<f64>(i * limit),
      reports + bytes<f64>(3 * i),
      rows,
    );
    for (let at = i * limit, end = at + <i32>get<f64>(reports, 3 * i + 1); at < end; at++)
      set<f64>(values, at, get<f64>(values, at) * get<f64>(scales, get<i32>(support, at)));
  }
}
