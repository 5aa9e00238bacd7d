// The proximal map of Σ t[g]·‖x restricted to subtree g‖, which shrinks each subtree in turn, leaves
// first (Jenatton, Mairal, Obozinski and Bach, 2010). `codes` has a row for each node, of which the
// first `count` values change. Each lane holds one signal.
import { bytes, get, loadUpTo, mulAdd, storeUpTo } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';


@inline
function place(base: usize, k: i32): usize {
  return base + ((<usize>k) << 4);
}

/**
 * For the l2 norm. Shrinking a subtree only scales it, so one pass up finds the factors and one down
 * applies them. `scratch` has a row of `count`, rounded up to whole vectors, for each node and one more.
 */
export function shrinkLengths<T>(
  thresholds: Ptr<T>,
  parents: Ptr<i32>,
  codes: Ptr<T>,
  stride: i32,
  count: i32,
  scratch: Ptr<T>,
  nodes: Length,
): void {
  const end = bytes<T>(count);
  const line = (end + 15) & ~15;
  const zero = i32x4.splat(0);
  // A node's row gathers its children's squared lengths, and then holds its factor.
  memory.fill(scratch, 0, line * (nodes + 1));
  for (let node = nodes - 1; node >= 0; node--) {
    const x = codes + bytes<T>(node * stride);
    const own = scratch + line * (node + 1);
    const above = scratch + line * (get<i32>(parents, node) + 1);
    const threshold = v128.splat<T>(get<T>(thresholds, node));
    for (let at: usize = 0; at < end; at += 16) {
      const value = loadUpTo(x + at, end - at);
      const length = v128.sqrt<T>(mulAdd<T>(value, value, v128.load(own + at)));
      const left = v128.pmax<T>(v128.sub<T>(length, threshold), zero);
      v128.store(above + at, mulAdd<T>(left, left, v128.load(above + at)));
      v128.store(own + at, v128.and(v128.div<T>(left, length), v128.gt<T>(left, zero)));
    }
  }
  for (let at: usize = 0; at < end; at += 16) v128.store(scratch + at, v128.splat<T>(1));
  for (let node = 0; node < nodes; node++) {
    const x = codes + bytes<T>(node * stride);
    const own = scratch + line * (node + 1);
    const above = scratch + line * (get<i32>(parents, node) + 1);
    for (let at: usize = 0; at < end; at += 16) {
      const factor = v128.mul<T>(v128.load(own + at), v128.load(above + at));
      v128.store(own + at, factor);
      storeUpTo(x + at, end - at, v128.mul<T>(factor, loadUpTo(x + at, end - at)));
    }
  }
}

/** Clips a run at the level above which it has `threshold` in all. Newton's method rises to it. */
@inline
function clipPeaks<T>(start: usize, end: usize, threshold: T): void {
  const one = v128.splat<T>(<T>1);
  let level = i32x4.splat(0);
  for (;;) {
    let total = v128.splat<T>(-threshold);
    let count = i32x4.splat(0);
    for (let at = start; at < end; at += 16) {
      const size = v128.abs<T>(v128.load(at));
      const above = v128.gt<T>(size, level);
      total = v128.add<T>(total, v128.and(size, above));
      count = v128.add<T>(count, v128.and(one, above));
    }
    const next = v128.div<T>(total, v128.pmax<T>(count, one));
    if (!v128.any_true(v128.gt<T>(next, level))) break;
    level = v128.pmax<T>(level, next);
  }
  for (let at = start; at < end; at += 16)
    v128.store(at, v128.pmin<T>(v128.pmax<T>(v128.load(at), v128.neg<T>(level)), level));
}

/**
 * For the largest magnitude. Place k is node order[k], in preorder, so its subtree is the run of
 * places up to ends[k]. `scratch` holds a vector for each node.
 */
export function shrinkPeaks<T>(
  thresholds: Ptr<T>,
  order: Ptr<i32>,
  ends: Ptr<i32>,
  codes: Ptr<T>,
  stride: i32,
  count: i32,
  scratch: Ptr<T>,
  nodes: Length,
): void {
  for (let at: usize = 0; at < bytes<T>(count); at += 16) {
    const left = bytes<T>(count) - at;
    for (let k = 0; k < nodes; k++)
      v128.store(
        place(scratch, k),
        loadUpTo(codes + at + bytes<T>(get<i32>(order, k) * stride), left),
      );
    for (let k = nodes - 1; k >= 0; k--) {
      const threshold = get<T>(thresholds, get<i32>(order, k));
      clipPeaks<T>(place(scratch, k), place(scratch, get<i32>(ends, k)), threshold);
    }
    for (let k = 0; k < nodes; k++)
      storeUpTo(
        codes + at + bytes<T>(get<i32>(order, k) * stride),
        left,
        v128.load(place(scratch, k)),
      );
  }
}
