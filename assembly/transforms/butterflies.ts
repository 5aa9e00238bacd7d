// The passes of Stockham's FFT, which needs no reordering. Real and imaginary parts lie apart, and
// each lane works on a signal of its own. With r the radix, p < groups and q < run, a pass computes
//   out[(r·p + j)·run + q] = twiddle(p, j) · Σₖ x[(k·groups + p)·run + q] · e^(−2πi·jk/r).
// `twiddles` holds (re, im) for j = 1 … r − 1, group after group. `run` is a whole number of vectors.
import { bytes, mulAdd, storeTransposed } from '../wasm/simd';
import { Ptr } from '../wasm/types';
import { productIm, productRe } from './complex';


@inline
function add<T>(a: v128, b: v128): v128 {
  return v128.add<T>(a, b);
}


@inline
function sub<T>(a: v128, b: v128): v128 {
  return v128.sub<T>(a, b);
}


@inline
function mul<T>(a: v128, b: v128): v128 {
  return v128.mul<T>(a, b);
}


@inline
function splatAt<T>(table: usize, index: i32): v128 {
  return v128.load_splat<T>(table + bytes<T>(index));
}


@inline
function storeParts(at: usize, gap: usize, re: v128, im: v128): void {
  v128.store(at, re);
  v128.store(at + gap, im);
}

/** Stores output j of a group, times its twiddle. Those of group 0 are all 1. */
@inline
function emit<T>(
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

const enum Twiddles {
  None,
  Shared,
  PerLane,
}


@inline
function twiddleAt<T>(twiddles: usize, index: i32, kind: Twiddles): v128 {
  return kind == Twiddles.Shared ? splatAt<T>(twiddles, index) : v128.load(twiddles + 16 * index);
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
  const aRe = v128.load(a);
  const cRe = v128.load(c);
  const evenRe = add<T>(aRe, cRe);
  const nearRe = sub<T>(aRe, cRe);
  const aIm = v128.load(a + gap);
  const cIm = v128.load(c + gap);
  const evenIm = add<T>(aIm, cIm);
  const nearIm = sub<T>(aIm, cIm);
  const bRe = v128.load(b);
  const dRe = v128.load(d);
  const oddRe = add<T>(bRe, dRe);
  const turnRe = sub<T>(bRe, dRe);
  const bIm = v128.load(b + gap);
  const dIm = v128.load(d + gap);
  const oddIm = add<T>(bIm, dIm);
  const turnIm = sub<T>(bIm, dIm);
  const re0 = add<T>(evenRe, oddRe);
  let re2 = sub<T>(evenRe, oddRe);
  const im0 = add<T>(evenIm, oddIm);
  let im2 = sub<T>(evenIm, oddIm);
  let re1 = add<T>(nearRe, turnIm);
  let re3 = sub<T>(nearRe, turnIm);
  let im1 = sub<T>(nearIm, turnRe);
  let im3 = add<T>(nearIm, turnRe);
  if (kind != Twiddles.None) {
    let cos = twiddleAt<T>(twiddles, 0, kind);
    let sin = twiddleAt<T>(twiddles, 1, kind);
    let re = productRe<T>(re1, im1, cos, sin);
    im1 = productIm<T>(re1, im1, cos, sin);
    re1 = re;
    cos = twiddleAt<T>(twiddles, 2, kind);
    sin = twiddleAt<T>(twiddles, 3, kind);
    re = productRe<T>(re2, im2, cos, sin);
    im2 = productIm<T>(re2, im2, cos, sin);
    re2 = re;
    cos = twiddleAt<T>(twiddles, 4, kind);
    sin = twiddleAt<T>(twiddles, 5, kind);
    re = productRe<T>(re3, im3, cos, sin);
    im3 = productIm<T>(re3, im3, cos, sin);
    re3 = re;
  }
  if (kind == Twiddles.PerLane) {
    storeInterleaved<T>(out, re0, re1, re2, re3);
    storeInterleaved<T>(out + outGap, im0, im1, im2, im3);
  } else {
    storeParts(out, outGap, re0, im0);
    storeParts((out += step), outGap, re1, im1);
    storeParts((out += step), outGap, re2, im2);
    storeParts(out + step, outGap, re3, im3);
  }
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
  do {
    butterfly4<T>(outRe, outGap, step, re, gap, far, twiddles, Twiddles.None);
    outRe += 16;
  } while ((re += 16) < end);
  for (; re < last; re += 16, outRe += 16) {
    if (re == end) {
      end += step;
      outRe += 3 * step;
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

// The odd radices pair input k with input r − k. Outputs j and r − j are then `mid` ± i·`side`, where
// `mid` weighs the pairs' sums by cosines and `side` their differences by sines.
// `roots` holds e^(−2πi·k/r) as (re, im), for k < r.

export function radix3Pass<T>(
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
  const cos = splatAt<T>(roots, 2);
  const sin = splatAt<T>(roots, 3);
  for (let p = 0; p < groups; p++, outRe += 2 * step, twiddles += bytes<T>(4)) {
    for (const end = re + step; re < end; re += 16, outRe += 16) {
      const b = re + far;
      const c = b + far;
      const sumRe = add<T>(v128.load(b), v128.load(c));
      const sideRe = mul<T>(sin, sub<T>(v128.load(b), v128.load(c)));
      const sumIm = add<T>(v128.load(b + gap), v128.load(c + gap));
      const sideIm = mul<T>(sin, sub<T>(v128.load(b + gap), v128.load(c + gap)));
      const aRe = v128.load(re);
      const aIm = v128.load(re + gap);
      const midRe = mulAdd<T>(cos, sumRe, aRe);
      const midIm = mulAdd<T>(cos, sumIm, aIm);
      emit<T>(outRe, outGap, add<T>(aRe, sumRe), add<T>(aIm, sumIm), 0, twiddles, 0);
      emit<T>(outRe + step, outGap, sub<T>(midRe, sideIm), add<T>(midIm, sideRe), p, twiddles, 1);
      emit<T>(
        outRe + 2 * step,
        outGap,
        add<T>(midRe, sideIm),
        sub<T>(midIm, sideRe),
        p,
        twiddles,
        2,
      );
    }
  }
}


@inline
function emitPairOfFive<T>(
  out: usize,
  gap: usize,
  step: usize,
  aRe: v128,
  aIm: v128,
  sum1Re: v128,
  sum1Im: v128,
  diff1Re: v128,
  diff1Im: v128,
  sum2Re: v128,
  sum2Im: v128,
  diff2Re: v128,
  diff2Im: v128,
  roots: usize,
  group: i32,
  twiddles: usize,
  j: i32,
): void {
  const cos1 = splatAt<T>(roots, 2 * j);
  const cos2 = splatAt<T>(roots, 4 * j);
  const midRe = mulAdd<T>(cos2, sum2Re, mulAdd<T>(cos1, sum1Re, aRe));
  const midIm = mulAdd<T>(cos2, sum2Im, mulAdd<T>(cos1, sum1Im, aIm));
  const sin1 = splatAt<T>(roots, 2 * j + 1);
  const sin2 = splatAt<T>(roots, 4 * j + 1);
  const sideRe = mulAdd<T>(sin2, diff2Re, mul<T>(sin1, diff1Re));
  const sideIm = mulAdd<T>(sin2, diff2Im, mul<T>(sin1, diff1Im));
  emit<T>(out + step * j, gap, sub<T>(midRe, sideIm), add<T>(midIm, sideRe), group, twiddles, j);
  emit<T>(
    out + step * (5 - j),
    gap,
    add<T>(midRe, sideIm),
    sub<T>(midIm, sideRe),
    group,
    twiddles,
    5 - j,
  );
}

export function radix5Pass<T>(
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
  for (let p = 0; p < groups; p++, outRe += 4 * step, twiddles += bytes<T>(8)) {
    for (const end = re + step; re < end; re += 16, outRe += 16) {
      const b = re + far;
      const c = b + far;
      const d = c + far;
      const e = d + far;
      const sum1Re = add<T>(v128.load(b), v128.load(e));
      const diff1Re = sub<T>(v128.load(b), v128.load(e));
      const sum1Im = add<T>(v128.load(b + gap), v128.load(e + gap));
      const diff1Im = sub<T>(v128.load(b + gap), v128.load(e + gap));
      const sum2Re = add<T>(v128.load(c), v128.load(d));
      const diff2Re = sub<T>(v128.load(c), v128.load(d));
      const sum2Im = add<T>(v128.load(c + gap), v128.load(d + gap));
      const diff2Im = sub<T>(v128.load(c + gap), v128.load(d + gap));
      const aRe = v128.load(re);
      const aIm = v128.load(re + gap);
      emit<T>(
        outRe,
        outGap,
        add<T>(aRe, add<T>(sum1Re, sum2Re)),
        add<T>(aIm, add<T>(sum1Im, sum2Im)),
        0,
        twiddles,
        0,
      );
      emitPairOfFive<T>(
        outRe,
        outGap,
        step,
        aRe,
        aIm,
        sum1Re,
        sum1Im,
        diff1Re,
        diff1Im,
        sum2Re,
        sum2Im,
        diff2Re,
        diff2Im,
        roots,
        p,
        twiddles,
        1,
      );
      emitPairOfFive<T>(
        outRe,
        outGap,
        step,
        aRe,
        aIm,
        sum1Re,
        sum1Im,
        diff1Re,
        diff1Im,
        sum2Re,
        sum2Im,
        diff2Re,
        diff2Im,
        roots,
        p,
        twiddles,
        2,
      );
    }
  }
}

/** Any odd radix, in radix² steps. `pairs` is scratch for 2·radix vectors. */
export function oddRadixPass<T>(
  outRe: Ptr<T>,
  outIm: Ptr<T>,
  re: Ptr<T>,
  im: Ptr<T>,
  twiddles: Ptr<T>,
  groups: i32,
  run: i32,
  roots: Ptr<T>,
  radix: i32,
  pairs: Ptr<T>,
): void {
  const step = bytes<T>(run);
  const far = step * groups;
  const gap = im - re;
  const outGap = outIm - outRe;
  const half = radix >> 1;
  for (let p = 0; p < groups; p++, outRe += step * (radix - 1), twiddles += bytes<T>(4 * half)) {
    for (const end = re + step; re < end; re += 16, outRe += 16) {
      const aRe = v128.load(re);
      const aIm = v128.load(re + gap);
      let totalRe = aRe;
      let totalIm = aIm;
      for (let k = 1, pair = pairs; k <= half; k++, pair += 64) {
        const b = re + far * k;
        const c = re + far * (radix - k);
        const sumRe = add<T>(v128.load(b), v128.load(c));
        const sumIm = add<T>(v128.load(b + gap), v128.load(c + gap));
        v128.store(pair, sumRe);
        v128.store(pair, sumIm, 16);
        v128.store(pair, sub<T>(v128.load(b), v128.load(c)), 32);
        v128.store(pair, sub<T>(v128.load(b + gap), v128.load(c + gap)), 48);
        totalRe = add<T>(totalRe, sumRe);
        totalIm = add<T>(totalIm, sumIm);
      }
      emit<T>(outRe, outGap, totalRe, totalIm, 0, twiddles, 0);
      for (let j = 1; j <= half; j++) {
        let midRe = aRe;
        let midIm = aIm;
        let sideRe = i32x4.splat(0);
        let sideIm = sideRe;
        for (let k = 1, pair = pairs, turn = j; k <= half; k++, pair += 64) {
          const cos = splatAt<T>(roots, 2 * turn);
          const sin = splatAt<T>(roots, 2 * turn + 1);
          midRe = mulAdd<T>(cos, v128.load(pair), midRe);
          midIm = mulAdd<T>(cos, v128.load(pair, 16), midIm);
          sideRe = mulAdd<T>(sin, v128.load(pair, 32), sideRe);
          sideIm = mulAdd<T>(sin, v128.load(pair, 48), sideIm);
          turn += select(j - radix, j, turn + j >= radix);
        }
        emit<T>(
          outRe + step * j,
          outGap,
          sub<T>(midRe, sideIm),
          add<T>(midIm, sideRe),
          p,
          twiddles,
          j,
        );
        emit<T>(
          outRe + step * (radix - j),
          outGap,
          add<T>(midRe, sideIm),
          sub<T>(midIm, sideRe),
          p,
          twiddles,
          radix - j,
        );
      }
    }
  }
}
