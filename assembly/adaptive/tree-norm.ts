// The proximal map of Σ t[g]·‖x restricted to subtree g‖, which shrinks each subtree in turn, leaves
// first (Jenatton, Mairal, Obozinski and Bach, 2010). Each lane holds one signal. Nodes are taken in
// preorder, so subtree k is the run of places from k up to ends[k].
import { bytes, get, loadUpTo, storeUpTo } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';


@inline
function place(base: usize, k: i32): usize {
  return base + ((<usize>k) << 4);
}

/** Shrinking a subtree only scales it, so one pass up finds the factors and one down applies them. */
@inline
function shrinkLengths<T>(
  x: usize,
  work: usize,
  ends: Ptr<i32>,
  thresholds: Ptr<T>,
  nodes: i32,
): void {
  const factors = place(work, nodes);
  const zero = i32x4.splat(0);
  for (let k = nodes - 1; k >= 0; k--) {
    const value = v128.load(place(x, k));
    let squares = v128.mul<T>(value, value);
    for (let child = k + 1; child < get<i32>(ends, k); child = get<i32>(ends, child))
      squares = v128.add<T>(squares, v128.load(place(work, child)));
    const length = v128.sqrt<T>(squares);
    const left = v128.pmax<T>(v128.sub<T>(length, v128.splat<T>(get<T>(thresholds, k))), zero);
    v128.store(place(work, k), v128.mul<T>(left, left));
    v128.store(place(factors, k), v128.and(v128.div<T>(left, length), v128.gt<T>(left, zero)));
  }
  for (let k = 0; k < nodes; k++) {
    const factor = v128.load(place(factors, k));
    v128.store(place(x, k), v128.mul<T>(factor, v128.load(place(x, k))));
    for (let child = k + 1; child < get<i32>(ends, k); child = get<i32>(ends, child))
      v128.store(place(factors, child), v128.mul<T>(factor, v128.load(place(factors, child))));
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
 * Shrinks `count` columns of `codes` in place. Place k is row order[k]. `scratch` holds three
 * vectors for each node.
 */
export function shrinkTrees<T>(
  thresholds: Ptr<T>,
  order: Ptr<i32>,
  ends: Ptr<i32>,
  peaks: bool,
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
    if (peaks) {
      for (let k = nodes - 1; k >= 0; k--)
        clipPeaks<T>(place(scratch, k), place(scratch, get<i32>(ends, k)), get<T>(thresholds, k));
    } else {
      shrinkLengths<T>(scratch, place(scratch, nodes), ends, thresholds, nodes);
    }
    for (let k = 0; k < nodes; k++)
      storeUpTo(
        codes + at + bytes<T>(get<i32>(order, k) * stride),
        left,
        v128.load(place(scratch, k)),
      );
  }
}
