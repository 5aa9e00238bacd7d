// The weighted ℓ1 norm Σ w[i]·|x[i]|. With `nonNegative`, values below zero count as zero.
import { bytes, loadUpTo, maxLane, mulAdd, storeUpTo, sumLanes } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

const BLOCK_BYTES: usize = 1024;

/** |x| if `flip` is −1; the positive part of x if it is 0. */
@inline
function magnitude<T>(x: v128, flip: v128): v128 {
  return v128.pmax<T>(x, v128.mul<T>(x, flip));
}


@inline
function shrunk<T>(value: v128, high: v128, floor: v128): v128 {
  const low = v128.pmin<T>(v128.neg<T>(high), floor);
  return v128.sub<T>(value, v128.pmin<T>(v128.pmax<T>(value, low), high));
}

/** Moves each x[i] towards zero by threshold·w[i], stopping there. Unless `weighted`, each w[i] is 1. */
export function shrink<T>(
  out: Ptr<T>,
  x: Ptr<T>,
  weights: Ptr<T>,
  weighted: bool,
  threshold: T,
  nonNegative: bool,
  length: Length,
): void {
  const end = bytes<T>(length);
  const level = v128.splat<T>(threshold);
  const floor = v128.splat<T>(<T>(nonNegative ? -Infinity : 0));
  let at: usize = 0;
  if (!weighted && end >= 16) {
    do v128.store(out + at, shrunk<T>(v128.load(x + at), level, floor));
    while ((at += 16) < (end & ~15));
  }
  for (; at < end; at += 16) {
    const high = weighted ? v128.mul<T>(level, loadUpTo(weights + at, end - at)) : level;
    storeUpTo(out + at, end - at, shrunk<T>(loadUpTo(x + at, end - at), high, floor));
  }
}

/** Σ w[i]·|x[i]| */
export function weightedNorm<T>(x: Ptr<T>, weights: Ptr<T>, length: Length): f64 {
  const end = bytes<T>(length);
  let total: f64 = 0;
  for (let at: usize = 0; at < end;) {
    let part = i32x4.splat(0);
    for (const stop = min(at + BLOCK_BYTES, end); at < stop; at += 16) {
      const size = v128.abs<T>(loadUpTo(x + at, end - at));
      part = mulAdd<T>(size, loadUpTo(weights + at, end - at), part);
    }
    total += <f64>sumLanes<T>(part);
  }
  return total;
}

/** max |x[i]|·scales[i] */
export function largestScaled<T>(x: Ptr<T>, scales: Ptr<T>, nonNegative: bool, length: Length): T {
  const end = bytes<T>(length);
  const flip = v128.splat<T>(<T>(nonNegative ? 0 : -1));
  let most = i32x4.splat(0);
  for (let at: usize = 0; at < end; at += 16) {
    const value = v128.mul<T>(loadUpTo(x + at, end - at), loadUpTo(scales + at, end - at));
    most = v128.pmax<T>(most, magnitude<T>(value, flip));
  }
  return maxLane<T>(most);
}

/** One Newton step from `threshold` towards the one at which `shrink` leaves the norm `radius`. */
export function refineThreshold<T>(
  x: Ptr<T>,
  weights: Ptr<T>,
  threshold: f64,
  radius: f64,
  nonNegative: bool,
  length: Length,
): f64 {
  const end = bytes<T>(length);
  const flip = v128.splat<T>(<T>(nonNegative ? 0 : -1));
  const level = v128.splat<T>(<T>threshold);
  let norm: f64 = 0;
  let slope: f64 = 0;
  for (let at: usize = 0; at < end;) {
    let norms = i32x4.splat(0);
    let slopes = norms;
    for (const stop = min(at + BLOCK_BYTES, end); at < stop; at += 16) {
      const size = magnitude<T>(loadUpTo(x + at, end - at), flip);
      const weight = loadUpTo(weights + at, end - at);
      const cut = v128.mul<T>(level, weight);
      const kept = v128.and(weight, v128.gt<T>(size, cut));
      norms = mulAdd<T>(kept, v128.sub<T>(size, cut), norms);
      slopes = mulAdd<T>(kept, kept, slopes);
    }
    norm += <f64>sumLanes<T>(norms);
    slope += <f64>sumLanes<T>(slopes);
  }
  return slope > 0 ? max(0, threshold + (norm - radius) / slope) : 0;
}
