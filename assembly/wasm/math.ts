// Elementary functions of every lane of a vector, accurate to a few units in the last place.
import { bytes, loadUpTo, mulAdd, splatAt, storeUpTo } from './simd';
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
    total = mulAdd<T>(total, x, splatAt<T>(coefficients, i));
  }
  return total;
}

// V8 builds a vector literal anew at each use, which costs more than the arithmetic here. So the
// numbers are loaded, from a table for each precision.

/** The bounds on an exponent. */
const LEAST = 0;
const MOST = 1;
/** A whole number added to this lands in the low bits, offset by the exponent's bias. */
const SHIFTER = 2;
const LOG2E = 3;
/** −ln 2 in two parts. The first is so short that its product with an exponent is exact. */
const MINUS_LN2 = 4;
const LN2 = 6;
const SQRT1_2 = 7;
const ONE = 8;
/** The series of the logarithm, the exponential and the sine follow, a line to each. */
const SERIES = 9;

// prettier-ignore
const NARROW = memory.data<f32>([
  -88, 88, 12582912 + 127, 1.4426950408889634, -0.693145751953125, -1.4286068203094173e-6,
  0.6931471805599453, 0.7071067811865476, 1,
  2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9,
  0.5, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040,
  1, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800,
]);

// prettier-ignore
const WIDE = memory.data<f64>([
  -709, 709, 6755399441055744 + 1023, Math.LOG2E, -0.693145751953125, -1.4286068203094173e-6,
  Math.LN2, Math.SQRT1_2, 1,
  2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11, 2.0 / 13, 2.0 / 15, 2.0 / 17, 2.0 / 19, 2.0 / 21,
  0.5, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040, 1.0 / 40320, 1.0 / 362880,
    1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800,
  1, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800, 1.0 / 6227020800,
    -1.0 / 1307674368000, 1.0 / 355687428096000, -1.0 / 121645100408832000,
]);


@inline
function constant<T>(index: i32): v128 {
  return splatAt<T>(sizeof<T>() == 4 ? NARROW : WIDE, index);
}

/** Two terms of a series, c[index] + c[index + 1]·x. Such pairs do not wait for one another. */
@inline
function pair<T>(x: v128, index: i32): v128 {
  return mulAdd<T>(x, constant<T>(index + 1), constant<T>(index));
}

/** Four terms. */
@inline
function quartet<T>(x: v128, square: v128, index: i32): v128 {
  return mulAdd<T>(square, pair<T>(x, index + 2), pair<T>(x, index));
}

/** 4, 6, 10 or 12 terms, by Estrin's scheme. */
@inline
function series<T>(x: v128, index: i32, terms: i32): v128 {
  const square = v128.mul<T>(x, x);
  if (terms == 4) return quartet<T>(x, square, index);
  // In f32, a fourth power would be denormal too often.
  if (terms == 6) return mulAdd<T>(square, quartet<T>(x, square, index + 2), pair<T>(x, index));
  const fourth = v128.mul<T>(square, square);
  const last = terms == 12 ? quartet<T>(x, square, index + 8) : pair<T>(x, index + 8);
  const rest = mulAdd<T>(fourth, last, quartet<T>(x, square, index + 4));
  return mulAdd<T>(fourth, rest, quartet<T>(x, square, index));
}

/** eˣ, or eˣ − 1. With x = n·ln 2 + r, eˣ is 2ⁿ(eʳ − 1) + 2ⁿ. A `rough` r has x's rounding error. */
@inline
function raise<T>(x: v128, lessOne: bool, rough: bool): v128 {
  const narrow = sizeof<T>() == 4;
  const shifter = constant<T>(SHIFTER);
  const shifted = mulAdd<T>(x, constant<T>(LOG2E), shifter);
  const n = v128.sub<T>(shifted, shifter);
  const r = rough
    ? v128.sub<T>(x, v128.mul<T>(n, constant<T>(LN2)))
    : mulAdd<T>(n, constant<T>(MINUS_LN2 + 1), mulAdd<T>(n, constant<T>(MINUS_LN2), x));
  const tail = narrow ? series<T>(r, SERIES + 4, 6) : series<T>(r, SERIES + 10, 12);
  const near = mulAdd<T>(tail, v128.mul<T>(r, r), r);
  const power = narrow ? i32x4.shl(shifted, 23) : i64x2.shl(shifted, 52);
  return mulAdd<T>(power, near, lessOne ? v128.sub<T>(power, constant<T>(ONE)) : power);
}


@inline
function inRange<T>(x: v128): v128 {
  return v128.pmin<T>(v128.pmax<T>(x, constant<T>(LEAST)), constant<T>(MOST));
}

/** eˣ for |x| < 87 (708 for f64). It is quicker than `exp`, and as good if x has been rounded. */
@inline
export function roughExp<T>(x: v128): v128 {
  return raise<T>(x, false, true);
}

/** eˣ. It is 0 below the normal numbers, and stops growing at e⁸⁸ (e⁷⁰⁹ for f64). */
@inline
export function exp<T>(x: v128): v128 {
  return raise<T>(inRange<T>(x), false, false);
}

/** eˣ − 1, without cancellation near 0. */
@inline
export function expm1<T>(x: v128): v128 {
  return raise<T>(inRange<T>(x), true, false);
}

/** ln x for finite x > 0. Zero and the denormals give about −88 (−709 for f64). */
@inline
export function log<T>(x: v128): v128 {
  // x = 2ⁿ·m with √½ ≤ m < √2, and ln m = 2·atanh(s) with |s| < 0.172.
  const narrow = sizeof<T>() == 4;
  const root = constant<T>(SQRT1_2);
  const shifter = constant<T>(SHIFTER);
  const one = constant<T>(ONE);
  const exponent = narrow
    ? i32x4.shr_s(i32x4.sub(x, root), 23)
    : i32x4.shr_s(i64x2.shr_u(i64x2.sub(x, root), 32), 20);
  const m = narrow ? i32x4.sub(x, i32x4.shl(exponent, 23)) : i64x2.sub(x, i64x2.shl(exponent, 52));
  const n = v128.sub<T>(i32x4.add(exponent, shifter), shifter);
  const s = v128.div<T>(v128.sub<T>(m, one), v128.add<T>(m, one));
  const square = v128.mul<T>(s, s);
  const tail = series<T>(square, SERIES, narrow ? 4 : 10);
  const near = mulAdd<T>(v128.mul<T>(s, square), tail, v128.add<T>(s, s));
  return mulAdd<T>(n, constant<T>(LN2), near);
}

/** sin(π·t/2), for |t| ≤ 1. */
@inline
export function quarterSine<T>(t: v128): v128 {
  const angle = v128.mul<T>(t, all<T>(Math.PI / 2));
  const square = v128.mul<T>(angle, angle);
  const narrow = sizeof<T>() == 4;
  return v128.mul<T>(angle, series<T>(square, SERIES + (narrow ? 10 : 22), narrow ? 6 : 10));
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
