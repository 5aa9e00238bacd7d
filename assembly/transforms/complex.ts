// Value-by-value complex arithmetic, on real and imaginary parts that lie apart. The output may be
// any of the inputs.
import { bytes, loadUpTo, mulAdd, storeUpTo } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';


@inline
export function productRe<T>(aRe: v128, aIm: v128, bRe: v128, bIm: v128): v128 {
  return v128.sub<T>(v128.mul<T>(aRe, bRe), v128.mul<T>(aIm, bIm));
}


@inline
export function productIm<T>(aRe: v128, aIm: v128, bRe: v128, bIm: v128): v128 {
  return mulAdd<T>(aRe, bIm, v128.mul<T>(aIm, bRe));
}


@inline
function multiplyVector<T>(
  outRe: usize,
  outIm: usize,
  xRe: usize,
  xIm: usize,
  yRe: usize,
  yIm: usize,
  at: usize,
  left: usize,
): void {
  const aRe = loadUpTo(xRe + at, left);
  const aIm = loadUpTo(xIm + at, left);
  const bRe = loadUpTo(yRe + at, left);
  const bIm = loadUpTo(yIm + at, left);
  storeUpTo(outRe + at, left, productRe<T>(aRe, aIm, bRe, bIm));
  storeUpTo(outIm + at, left, productIm<T>(aRe, aIm, bRe, bIm));
}

/** out = x·y. To conjugate y instead, swap the parts of both out and x. */
export function multiplyComplex<T>(
  outRe: Ptr<T>,
  outIm: Ptr<T>,
  xRe: Ptr<T>,
  xIm: Ptr<T>,
  yRe: Ptr<T>,
  yIm: Ptr<T>,
  length: Length,
): void {
  const end = bytes<T>(length);
  let at: usize = 0;
  for (; at + 16 <= end; at += 16) multiplyVector<T>(outRe, outIm, xRe, xIm, yRe, yIm, at, 16);
  if (at < end) multiplyVector<T>(outRe, outIm, xRe, xIm, yRe, yIm, at, end - at);
}


@inline
function blendVector<T>(
  outRe: usize,
  outIm: usize,
  xRe: usize,
  xIm: usize,
  weightRe: usize,
  weightIm: usize,
  at: usize,
  left: usize,
): void {
  const re = loadUpTo(outRe + at, left);
  const im = loadUpTo(outIm + at, left);
  const aRe = v128.sub<T>(loadUpTo(xRe + at, left), re);
  const aIm = v128.add<T>(loadUpTo(xIm + at, left), im);
  const bRe = loadUpTo(weightRe + at, left);
  const bIm = loadUpTo(weightIm + at, left);
  storeUpTo(outRe + at, left, v128.add<T>(productRe<T>(aRe, aIm, bRe, bIm), re));
  storeUpTo(outIm + at, left, v128.sub<T>(productIm<T>(aRe, aIm, bRe, bIm), im));
}

/** out = weight·x + (1 − weight)·conj(out), for the first `count` values. */
export function blendWithConjugate<T>(
  outRe: Ptr<T>,
  outIm: Ptr<T>,
  xRe: Ptr<T>,
  xIm: Ptr<T>,
  weightRe: Ptr<T>,
  weightIm: Ptr<T>,
  count: i32,
): void {
  const end = bytes<T>(count);
  let at: usize = 0;
  for (; at + 16 <= end; at += 16)
    blendVector<T>(outRe, outIm, xRe, xIm, weightRe, weightIm, at, 16);
  if (at < end) blendVector<T>(outRe, outIm, xRe, xIm, weightRe, weightIm, at, end - at);
}
