// What the passes share in Stockham's FFT, which needs no reordering. Real and imaginary parts lie apart, and
// each lane works on a signal of its own. With r the radix, p < groups and q < run, a pass computes
//   out[(r·p + j)·run + q] = twiddle(p, j) · Σₖ x[(k·groups + p)·run + q] · e^(−2πi·jk/r).
// `twiddles` holds (re, im) for j = 1 … r − 1, group after group. `run` is a whole number of vectors.
import { splatAt } from '../wasm/simd';
import { productIm, productRe } from './complex';


@inline
export function add<T>(a: v128, b: v128): v128 {
  return v128.add<T>(a, b);
}


@inline
export function sub<T>(a: v128, b: v128): v128 {
  return v128.sub<T>(a, b);
}


@inline
export function mul<T>(a: v128, b: v128): v128 {
  return v128.mul<T>(a, b);
}


@inline
export function storeParts(at: usize, gap: usize, re: v128, im: v128): void {
  v128.store(at, re);
  v128.store(at + gap, im);
}

/** Stores output j of a group, times its twiddle. Those of group 0 are all 1. */
@inline
export function emit<T>(
  at: usize,
  gap: usize,
  re: v128,
  im: v128,
  group: i32,
  twiddles: usize,
  j: i32,
): void {
  if (group == 0) {
    storeParts(at, gap, re, im);
  } else {
    const cos = splatAt<T>(twiddles, 2 * j - 2);
    const sin = splatAt<T>(twiddles, 2 * j - 1);
    storeParts(at, gap, productRe<T>(re, im, cos, sin), productIm<T>(re, im, cos, sin));
  }
}
