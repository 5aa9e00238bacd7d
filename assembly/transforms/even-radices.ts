// FFT passes of radix 2, 4 and 8: see butterflies.ts.
import { bytes, splatAt, storeTransposed } from '../wasm/simd';
import { Ptr } from '../wasm/types';
import { add, emit, mul, storeParts, sub } from './butterflies';
import { productIm, productRe } from './complex';

/** A constant at each call of a butterfly, so that its other branches compile to nothing. */
const enum Twiddles {
  None,
  Shared,
  PerLane,
}

export function radix2Pass<T>(
  outRe: Ptr<T>,
  outIm: Ptr<T>,
  re: Ptr<T>,
  im: Ptr<T>,
  twiddles: Ptr<T>,
  groups: i32,
  run: i32,
): void {
  const step = bytes<T>(run);
  const far = step * groups;
  const gap = im - re;
  const outGap = outIm - outRe;
  for (let p = 0; p < groups; p++, outRe += step, twiddles += bytes<T>(2)) {
    for (const end = re + step; re < end; re += 16, outRe += 16) {
      const aRe = v128.load(re);
      const aIm = v128.load(re + gap);
      const bRe = v128.load(re + far);
      const bIm = v128.load(re + far + gap);
      emit<T>(outRe, outGap, add<T>(aRe, bRe), add<T>(aIm, bIm), 0, twiddles, 0);
      emit<T>(outRe + step, outGap, sub<T>(aRe, bRe), sub<T>(aIm, bIm), p, twiddles, 1);
    }
  }
}

/** Stores a[0], b[0], c[0], d[0], a[1], b[1], ... */
@inline
function storeInterleaved<T>(at: usize, a: v128, b: v128, c: v128, d: v128): void {
  if (sizeof<T>() == 4) {
    storeTransposed(at, 16, a, b, c, d);
  } else {
    v128.store(at, i64x2.shuffle(a, b, 0, 2));
    v128.store(at, i64x2.shuffle(c, d, 0, 2), 16);
    v128.store(at, i64x2.shuffle(a, b, 1, 3), 32);
    v128.store(at, i64x2.shuffle(c, d, 1, 3), 48);
  }
}

/** The real (0) or imaginary (1) part of (re + i·im) times the twiddle of output j. */
@inline
function twiddled<T>(part: i32, re: v128, im: v128, twiddles: usize, j: i32, kind: Twiddles): v128 {
  if (kind == Twiddles.None || j == 0) return part == 0 ? re : im;
  const shared = kind == Twiddles.Shared;
  const cos = shared ? splatAt<T>(twiddles, 2 * j - 2) : v128.load(twiddles + 32 * j - 32);
  const sin = shared ? splatAt<T>(twiddles, 2 * j - 1) : v128.load(twiddles + 32 * j - 16);
  return part == 0 ? productRe<T>(re, im, cos, sin) : productIm<T>(re, im, cos, sin);
}

/** Stores the transform of a, b, c, d, `step` apart, as outputs j, j + every, ... of a pass. */
@inline
function transformFour<T>(
  out: usize,
  gap: usize,
  step: usize,
  aRe: v128,
  aIm: v128,
  bRe: v128,
  bIm: v128,
  cRe: v128,
  cIm: v128,
  dRe: v128,
  dIm: v128,
  twiddles: usize,
  j: i32,
  every: i32,
  kind: Twiddles,
): void {
  const evenRe = add<T>(aRe, cRe);
  const nearRe = sub<T>(aRe, cRe);
  const evenIm = add<T>(aIm, cIm);
  const nearIm = sub<T>(aIm, cIm);
  const oddRe = add<T>(bRe, dRe);
  const turnRe = sub<T>(bRe, dRe);
  const oddIm = add<T>(bIm, dIm);
  const turnIm = sub<T>(bIm, dIm);
  let re = add<T>(evenRe, oddRe);
  let im = add<T>(evenIm, oddIm);
  const re0 = twiddled<T>(0, re, im, twiddles, j, kind);
  const im0 = twiddled<T>(1, re, im, twiddles, j, kind);
  re = add<T>(nearRe, turnIm);
  im = sub<T>(nearIm, turnRe);
  const re1 = twiddled<T>(0, re, im, twiddles, j + every, kind);
  const im1 = twiddled<T>(1, re, im, twiddles, j + every, kind);
  re = sub<T>(evenRe, oddRe);
  im = sub<T>(evenIm, oddIm);
  const re2 = twiddled<T>(0, re, im, twiddles, j + 2 * every, kind);
  const im2 = twiddled<T>(1, re, im, twiddles, j + 2 * every, kind);
  re = sub<T>(nearRe, turnIm);
  im = add<T>(nearIm, turnRe);
  const re3 = twiddled<T>(0, re, im, twiddles, j + 3 * every, kind);
  const im3 = twiddled<T>(1, re, im, twiddles, j + 3 * every, kind);
  if (kind == Twiddles.PerLane) {
    storeInterleaved<T>(out, re0, re1, re2, re3);
    storeInterleaved<T>(out + gap, im0, im1, im2, im3);
  } else {
    storeParts(out, gap, re0, im0);
    storeParts((out += step), gap, re1, im1);
    storeParts((out += step), gap, re2, im2);
    storeParts(out + step, gap, re3, im3);
  }
}


@inline
function butterfly4<T>(
  out: usize,
  outGap: usize,
  step: usize,
  a: usize,
  gap: usize,
  far: usize,
  twiddles: usize,
  kind: Twiddles,
): void {
  const b = a + far;
  const c = b + far;
  const d = c + far;
  transformFour<T>(
    out,
    outGap,
    step,
    v128.load(a),
    v128.load(a + gap),
    v128.load(b),
    v128.load(b + gap),
    v128.load(c),
    v128.load(c + gap),
    v128.load(d),
    v128.load(d + gap),
    twiddles,
    0,
    1,
    kind,
  );
}

export function radix4Pass<T>(
  outRe: Ptr<T>,
  outIm: Ptr<T>,
  re: Ptr<T>,
  im: Ptr<T>,
  twiddles: Ptr<T>,
  groups: i32,
  run: i32,
): void {
  const step = bytes<T>(run);
  const far = step * groups;
  const gap = im - re;
  const outGap = outIm - outRe;
  const last = re + far;
  let end = re + step;
  for (; re < end; re += 16, outRe += 16) {
    butterfly4<T>(outRe, outGap, step, re, gap, far, twiddles, Twiddles.None);
  }
  for (; re < last; re += 16, outRe += 16) {
    if (re == end) {
      end += step;
      outRe += step * 3;
      twiddles += bytes<T>(6);
    }
    butterfly4<T>(outRe, outGap, step, re, gap, far, twiddles, Twiddles.Shared);
  }
}

/**
 * The first pass of a single signal, whose run is 1. Here each lane takes a group, so `twiddles` has
 * a vector in place of each value. If need be, the last vector of groups overlaps the one before.
 */
export function leadingPass<T>(
  outRe: Ptr<T>,
  outIm: Ptr<T>,
  re: Ptr<T>,
  im: Ptr<T>,
  twiddles: Ptr<T>,
  groups: i32,
): void {
  const far = bytes<T>(groups);
  const gap = im - re;
  const outGap = outIm - outRe;
  for (let next: usize = 0; next < far; next += 16, twiddles += 6 * 16) {
    const at = min(next, far - 16);
    butterfly4<T>(outRe + 4 * at, outGap, 0, re + at, gap, far, twiddles, Twiddles.PerLane);
  }
}

/** Sums of inputs k and k + 4 give the even outputs; differences, turned by e^(−2πi·k/8), the odd. */
@inline
function butterfly8<T>(
  out: usize,
  outGap: usize,
  step: usize,
  a: usize,
  gap: usize,
  far: usize,
  twiddles: usize,
  kind: Twiddles,
  roots: usize,
): void {
  const b = a + far;
  const c = b + far;
  const d = c + far;
  const half = far * 4;
  let low = v128.load(a);
  let high = v128.load(a + half);
  const aSumRe = add<T>(low, high);
  const aRe = sub<T>(low, high);
  low = v128.load(a + gap);
  high = v128.load(a + gap + half);
  const aSumIm = add<T>(low, high);
  const aIm = sub<T>(low, high);
  low = v128.load(b);
  high = v128.load(b + half);
  const bSumRe = add<T>(low, high);
  const bRe = sub<T>(low, high);
  low = v128.load(b + gap);
  high = v128.load(b + gap + half);
  const bSumIm = add<T>(low, high);
  const bIm = sub<T>(low, high);
  low = v128.load(c);
  high = v128.load(c + half);
  const cSumRe = add<T>(low, high);
  const cMinusRe = sub<T>(high, low);
  low = v128.load(c + gap);
  high = v128.load(c + gap + half);
  const cSumIm = add<T>(low, high);
  const cIm = sub<T>(low, high);
  low = v128.load(d);
  high = v128.load(d + half);
  const dSumRe = add<T>(low, high);
  const dMinusRe = sub<T>(high, low);
  low = v128.load(d + gap);
  high = v128.load(d + gap + half);
  const dSumIm = add<T>(low, high);
  const dIm = sub<T>(low, high);
  transformFour<T>(
    out,
    outGap,
    step * 2,
    aSumRe,
    aSumIm,
    bSumRe,
    bSumIm,
    cSumRe,
    cSumIm,
    dSumRe,
    dSumIm,
    twiddles,
    0,
    2,
    kind,
  );
  const rootHalf = splatAt<T>(roots, 2);
  transformFour<T>(
    out + step,
    outGap,
    step * 2,
    aRe,
    aIm,
    mul<T>(rootHalf, add<T>(bRe, bIm)),
    mul<T>(rootHalf, sub<T>(bIm, bRe)),
    cIm,
    cMinusRe,
    mul<T>(rootHalf, add<T>(dIm, dMinusRe)),
    mul<T>(rootHalf, sub<T>(dMinusRe, dIm)),
    twiddles,
    1,
    2,
    kind,
  );
}

/** `roots` holds e^(−2πi·k/8) as (re, im). */
export function radix8Pass<T>(
  outRe: Ptr<T>,
  outIm: Ptr<T>,
  re: Ptr<T>,
  im: Ptr<T>,
  twiddles: Ptr<T>,
  groups: i32,
  run: i32,
  roots: Ptr<T>,
): void {
  const step = bytes<T>(run);
  const far = step * groups;
  const gap = im - re;
  const outGap = outIm - outRe;
  const last = re + far;
  let end = re + step;
  for (; re < end; re += 16, outRe += 16) {
    butterfly8<T>(outRe, outGap, step, re, gap, far, twiddles, Twiddles.None, roots);
  }
  for (; re < last; re += 16, outRe += 16) {
    if (re == end) {
      end += step;
      outRe += step * 7;
      twiddles += bytes<T>(14);
    }
    butterfly8<T>(outRe, outGap, step, re, gap, far, twiddles, Twiddles.Shared, roots);
  }
}
