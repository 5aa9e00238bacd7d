// Orthogonal matching pursuit from the Gram matrix G of unit atoms: the correlations with the
// residual are Aᵀy − G_S·x_S, so no step touches A. Rows of G are padded to whole blocks.
import { combine } from '../linalg/elementwise';
import { dot } from '../linalg/reductions';
import { bytes, get, maxLane, set } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

const BLOCK_BYTES: usize = 128;

/** Stores two vectors, and returns the larger magnitude in each lane. */
@inline
function storePair<T>(address: usize, a: v128, b: v128): v128 {
  v128.store(address, a);
  v128.store(address, b, 16);
  return v128.pmax<T>(v128.abs<T>(a), v128.abs<T>(b));
}

/** out = start − G_S·values. Returns the first index at which |out| is largest. */
export function correlateByGram<T>(
  out: Ptr<T>,
  start: Ptr<T>,
  gram: Ptr<T>,
  support: Ptr<i32>,
  values: Ptr<f64>,
  size: i32,
  cols: Length,
): i32 {
  const stride = bytes<T>(cols);
  let most = <T>0;
  let best: usize = 0;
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
      const value = v128.splat<T>(<T>get<f64>(values, i));
      a = v128.sub<T>(a, v128.mul<T>(value, v128.load(row)));
      b = v128.sub<T>(b, v128.mul<T>(value, v128.load(row, 16)));
      c = v128.sub<T>(c, v128.mul<T>(value, v128.load(row, 32)));
      d = v128.sub<T>(d, v128.mul<T>(value, v128.load(row, 48)));
      e = v128.sub<T>(e, v128.mul<T>(value, v128.load(row, 64)));
      f = v128.sub<T>(f, v128.mul<T>(value, v128.load(row, 80)));
      g = v128.sub<T>(g, v128.mul<T>(value, v128.load(row, 96)));
      h = v128.sub<T>(h, v128.mul<T>(value, v128.load(row, 112)));
    }
    const to = out + at;
    const low = v128.pmax<T>(storePair<T>(to, a, b), storePair<T>(to + 32, c, d));
    const high = v128.pmax<T>(storePair<T>(to + 64, e, f), storePair<T>(to + 96, g, h));
    const largest = maxLane<T>(v128.pmax<T>(low, high));
    // Without branches, which would be mispredicted for every new record.
    best += (at - best) * <usize>(largest > most);
    most = v128.extract_lane<T>(v128.pmax<T>(v128.splat<T>(most), v128.splat<T>(largest)), 0);
  }
  // One bit for each 32-bit word of the block.
  let matches = 0;
  for (let word = 0; word < 32; word += 4) {
    const equal = v128.eq<T>(
      v128.abs<T>(v128.load(out + best + bytes<i32>(word))),
      v128.splat<T>(most),
    );
    matches |= i32x4.bitmask(equal) << word;
  }
  return <i32>((best + bytes<i32>(ctz(matches) & 31)) >> alignof<T>());
}

/**
 * Codes one signal y, given `start` = Aᵀy and `atoms` = Aᵀ. `scratch` has room for cols + rows
 * values, and `factor` for limit·(limit + 1). Leaves the atoms in `support` and x_S in `values`.
 * `report` gets |y − A·x|, the number of atoms, and 1 if it fits y, −1 if rounding stopped it, or 0.
 */
export function gramPursuit<T>(
  start: Ptr<T>,
  y: Ptr<T>,
  rows: i32,
  atoms: Ptr<T>,
  gram: Ptr<T>,
  limit: i32,
  sigma: f64,
  scratch: Ptr<T>,
  factor: Ptr<f64>,
  support: Ptr<i32>,
  values: Ptr<f64>,
  report: Ptr<f64>,
  cols: Length,
): void {
  const epsilon: f64 = sizeof<T>() == 4 ? f32.EPSILON : f64.EPSILON;
  const residual = scratch + bytes<T>(cols);
  // Row i of `factor` is row i of L⁻¹, for L·Lᵀ = G_SS. The row after the last is scratch.
  const overlaps = factor + bytes<f64>(limit * limit);
  const energy = dot<T>(y, y, rows);
  const goal = max(sigma * sigma, 64 * epsilon * epsilon * energy);
  let left = energy;
  let size = 0;
  let stuck: bool;
  for (;;) {
    let best = 0;
    let correlation: f64 = 0;
    let pivot: f64 = 0;
    if (size < limit) {
      best = correlateByGram<T>(scratch, start, gram, support, values, size, cols);
      correlation = <f64>get<T>(scratch, best);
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
      memory.copy(residual, y, bytes<T>(rows));
      for (let i = 0; i < size; i++) {
        const atom = atoms + bytes<T>(get<i32>(support, i) * rows);
        combine<T>(residual, <T>1, residual, <T>-get<f64>(values, i), atom, rows);
      }
      left = dot<T>(residual, residual, rows);
      if (!more || left <= goal) break;
    }

    // The new row of L⁻¹ is also the direction in which x_S moves.
    const inverse = 1 / sqrt(pivot);
    const projection = correlation * inverse;
    set<f64>(values, size, 0);
    for (let j = 0; j <= size; j++) {
      let entry: f64 = j == size ? 1 : 0;
      for (let i = j; i < size; i++)
        entry -= get<f64>(overlaps, i) * get<f64>(factor, i * limit + j);
      set<f64>(factor, size * limit + j, entry * inverse);
      set<f64>(values, j, get<f64>(values, j) + entry * inverse * projection);
    }
    set<i32>(support, size++, best);
    left -= projection * projection;
  }
  set<f64>(report, 0, sqrt(left));
  set<f64>(report, 1, <f64>size);
  set<f64>(report, 2, left <= max(goal, 4096 * epsilon * epsilon * energy) ? 1 : stuck ? -1 : 0);
}
