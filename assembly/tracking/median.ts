import { findNonFinite } from '../linalg/reductions';
import { bytes, get, loadUpTo, set, storeUpTo } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** Bytes of each plane that are sorted together, within the cache. Shorter runs are fetched more slowly. */
const RUN: usize = 4096;

/** Leaves the lesser of each two values in `low`, and the greater in `high`. */
@inline
function order(low: usize, high: usize, size: usize): void {
  let at: usize = 0;
  for (; at + 32 <= size; at += 32) {
    const a = v128.load(low + at);
    const b = v128.load(high + at);
    const c = v128.load(low + at, 16);
    const d = v128.load(high + at, 16);
    v128.store(low + at, f32x4.pmin(a, b));
    v128.store(low + at, f32x4.pmin(c, d), 16);
    v128.store(high + at, f32x4.pmax(a, b));
    v128.store(high + at, f32x4.pmax(c, d), 16);
  }
  for (; at < size; at += 4) {
    const a = load<f32>(low + at);
    store<f32>(low + at, min(a, load<f32>(high + at)));
    store<f32>(high + at, max(a, load<f32>(high + at)));
  }
}

/** Sorts each pixel's values over `count` planes, by Batcher's odd-even merges. */
export function sortAcrossPlanes(run: Ptr<f32>, runBytes: i32, stride: i32, count: i32): void {
  for (let merged = 1; merged < count; merged *= 2) {
    for (let gap = merged; gap > 0; gap >>= 1) {
      for (let start = gap % merged; start + gap < count; start += 2 * gap) {
        for (let i = start; i < min(start + gap, count - gap); i++) {
          if ((i ^ (i + gap)) < 2 * merged)
            order(run + <usize>(i * stride), run + <usize>((i + gap) * stride), <usize>runBytes);
        }
      }
    }
  }
}

/**
 * Each pixel's median over `count` planes, which are overwritten. Infinity marks a hidden value. Of two
 * middle values it takes the greater. A pixel that is always hidden takes the last one before it that is not.
 */
export function medianOfPlanes(out: Ptr<f32>, planes: Ptr<f32>, count: i32, length: Length): void {
  const end = bytes<f32>(length);
  const hidden = f32x4.splat(Infinity);
  for (let first: usize = 0; first < end; first += RUN) {
    const stop = min(end, first + RUN);
    sortAcrossPlanes(planes + first, <i32>(stop - first), <i32>end, count);
    for (let at = first; at < stop; at += 16) {
      // The highest rank for which twice as many values are seen.
      let rank = <usize>count / 2;
      let median = loadUpTo(planes + rank * end + at, end - at);
      for (; rank > 0; rank--) {
        const seen = f32x4.lt(loadUpTo(planes + (2 * rank - 1) * end + at, end - at), hidden);
        if (i32x4.all_true(seen)) break;
        median = v128.bitselect(median, loadUpTo(planes + (rank - 1) * end + at, end - at), seen);
      }
      storeUpTo(out + at, end - at, median);
    }
  }

  if (findNonFinite<f32>(out, length) < 0) return;
  let last: f32 = 0;
  let first = 0;
  while (first < length && get<f32>(out, first) == Infinity) first++;
  if (first < length) last = get<f32>(out, first);
  for (let i = 0; i < length; i++) {
    if (get<f32>(out, i) == Infinity) set<f32>(out, i, last);
    else last = get<f32>(out, i);
  }
}
