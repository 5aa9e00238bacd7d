// Elementary functions of every lane of a vector, accurate to a few units in the last place.
import { bytes, loadUpTo, mulAdd, storeUpTo } from './simd';
import { Length, Ptr } from './types';

/** `value` in every lane. */
@inline
export function all<T>(value: f64): v128 {
  return v128.splat<T>(<T>value);
}

/** Horner's rule on `count` coefficients in memory, highest power first. */
@inline
export function polynomial<T>(x: v128, coefficients: Ptr<T>, count: i32): v128 {
  let total = v128.load_splat<T>(coefficients);
  for (let i = 1; i < count; i++) {
    total = mulAdd<T>(total, x, v128.load_splat<T>(coefficients + bytes<T>(i)));
  }
  return total;
}

/** A whole number added to this lands in the low bits, offset by the exponent's bias. */
@inline
function shifter<T>(): v128 {
  return all<T>(sizeof<T>() == 4 ? 12582912 + 127 : 6755399441055744 + 1023);
}

/** a·b + c, for a number c. */
@inline
function hornerStep<T>(a: v128, b: v128, c: f64): v128 {
  return mulAdd<T>(a, b, all<T>(c));
}

// ln 2 in two parts. The first is so short that its product with an exponent is exact.
const LN2_HIGH = 0.693145751953125;
const LN2_LOW = 1.4286068203094173e-6;

/** eˣ − offset. With x = n·ln 2 + r, that is 2ⁿ(eʳ − 1) + (2ⁿ − offset). */
@inline
function expMinus<T>(x: v128, offset: v128): v128 {
  const narrow = sizeof<T>() == 4;
  const held = v128.pmin<T>(
    v128.pmax<T>(x, all<T>(narrow ? -88 : -709)),
    all<T>(narrow ? 88 : 709),
  );
  const shifted = mulAdd<T>(held, all<T>(Math.LOG2E), shifter<T>());
  const n = v128.sub<T>(shifted, shifter<T>());
  const r = mulAdd<T>(n, all<T>(-LN2_LOW), mulAdd<T>(n, all<T>(-LN2_HIGH), held));
  let series = all<T>(1.0 / 5040);
  if (!narrow) {
    series = hornerStep<T>(all<T>(1.0 / 6227020800), r, 1.0 / 479001600);
    series = hornerStep<T>(hornerStep<T>(series, r, 1.0 / 39916800), r, 1.0 / 3628800);
    series = hornerStep<T>(hornerStep<T>(series, r, 1.0 / 362880), r, 1.0 / 40320);
    series = hornerStep<T>(series, r, 1.0 / 5040);
  }
  series = hornerStep<T>(hornerStep<T>(series, r, 1.0 / 720), r, 1.0 / 120);
  series = hornerStep<T>(hornerStep<T>(series, r, 1.0 / 24), r, 1.0 / 6);
  series = mulAdd<T>(hornerStep<T>(series, r, 0.5), v128.mul<T>(r, r), r);
  const power = narrow ? i32x4.shl(shifted, 23) : i64x2.shl(shifted, 52);
  return mulAdd<T>(power, series, v128.sub<T>(power, offset));
}

/** eˣ. It is 0 below the normal numbers, and stops growing at e⁸⁸ (e⁷⁰⁹ for f64). */
@inline
export function exp<T>(x: v128): v128 {
  return expMinus<T>(x, all<T>(0));
}

/** eˣ − 1, without cancellation near 0. */
@inline
export function expm1<T>(x: v128): v128 {
  return expMinus<T>(x, all<T>(1));
}

/** ln x for finite x > 0. Zero and the denormals give about −88 (−709 for f64). */
@inline
export function log<T>(x: v128): v128 {
  // x = 2ⁿ·m with √½ ≤ m < √2, and ln m = 2·atanh(s) with |s| < 0.172.
  const narrow = sizeof<T>() == 4;
  const root = all<T>(Math.SQRT1_2);
  const exponent = narrow
    ? i32x4.shr_s(i32x4.sub(x, root), 23)
    : i64x2.shr_s(i64x2.sub(x, root), 52);
  const m = narrow ? i32x4.sub(x, i32x4.shl(exponent, 23)) : i64x2.sub(x, i64x2.shl(exponent, 52));
  const shifted = narrow ? i32x4.add(exponent, shifter<T>()) : i64x2.add(exponent, shifter<T>());
  const n = v128.sub<T>(shifted, shifter<T>());
  const s = v128.div<T>(v128.sub<T>(m, all<T>(1)), v128.add<T>(m, all<T>(1)));
  const square = v128.mul<T>(s, s);
  let series = all<T>(2.0 / 9);
  if (!narrow) {
    series = hornerStep<T>(hornerStep<T>(all<T>(2.0 / 19), square, 2.0 / 17), square, 2.0 / 15);
    series = hornerStep<T>(hornerStep<T>(series, square, 2.0 / 13), square, 2.0 / 11);
    series = hornerStep<T>(series, square, 2.0 / 9);
  }
  series = hornerStep<T>(hornerStep<T>(series, square, 2.0 / 7), square, 2.0 / 5);
  series = hornerStep<T>(hornerStep<T>(series, square, 2.0 / 3), square, 2);
  return mulAdd<T>(n, all<T>(Math.LN2), v128.mul<T>(s, series));
}

/** sin(π·t/2), for |t| ≤ 1. */
@inline
export function quarterSine<T>(t: v128): v128 {
  const angle = v128.mul<T>(t, all<T>(Math.PI / 2));
  const square = v128.mul<T>(angle, angle);
  let series = all<T>(-1.0 / 39916800);
  if (sizeof<T>() == 8) {
    series = hornerStep<T>(all<T>(-1.0 / 121645100408832000), square, 1.0 / 355687428096000);
    series = hornerStep<T>(series, square, -1.0 / 1307674368000);
    series = hornerStep<T>(
      hornerStep<T>(series, square, 1.0 / 6227020800),
      square,
      -1.0 / 39916800,
    );
  }
  series = hornerStep<T>(hornerStep<T>(series, square, 1.0 / 362880), square, -1.0 / 5040);
  series = hornerStep<T>(hornerStep<T>(series, square, 1.0 / 120), square, -1.0 / 6);
  return v128.mul<T>(angle, hornerStep<T>(series, square, 1));
}

/** out[i] = ln x[i] */
export function logarithm<T>(out: Ptr<T>, x: Ptr<T>, length: Length): void {
  const end = bytes<T>(length);
  for (let at: usize = 0; at < end; at += 16) {
    storeUpTo(out + at, end - at, log<T>(loadUpTo(x + at, end - at)));
  }
}

/** out[i] = e to the x[i] */
export function exponential<T>(out: Ptr<T>, x: Ptr<T>, length: Length): void {
  const end = bytes<T>(length);
  for (let at: usize = 0; at < end; at += 16) {
    storeUpTo(out + at, end - at, exp<T>(loadUpTo(x + at, end - at)));
  }
}
