// The passes of Stockham's FFT, which needs no reordering. Real and imaginary parts lie apart, and
// each lane works on a signal of its own. With r the radix, p < groups and q < run, a pass computes
//   out[(r·p + j)·run + q] = twiddle(p, j) · Σₖ x[(k·groups + p)·run + q] · e^(−2πi·jk/r).
// `twiddles` holds (re, im) for j = 1 … r − 1, group after group. `run` is a whole number of vectors.
import { bytes, mulAdd } from '../wasm/simd';
import { Ptr } from '../wasm/types';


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
    v128.store(at, re);
    v128.store(at + gap, im);
  } else {
    const cos = splatAt<T>(twiddles, 2 * j - 2);
    const sin = splatAt<T>(twiddles, 2 * j - 1);
    v128.store(at, sub<T>(mul<T>(re, cos), mul<T>(im, sin)));
    v128.store(at + gap, add<T>(mul<T>(re, sin), mul<T>(im, cos)));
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
  for (let p = 0; p < groups; p++, outRe += 3 * step, twiddles += bytes<T>(6)) {
    for (const end = re + step; re < end; re += 16, outRe += 16) {
      const b = re + far;
      const c = b + far;
      const d = c + far;
      const aRe = v128.load(re);
      const cRe = v128.load(c);
      const evenRe = add<T>(aRe, cRe);
      const nearRe = sub<T>(aRe, cRe);
      const aIm = v128.load(re + gap);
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
      let at = outRe;
      emit<T>(at, outGap, add<T>(evenRe, oddRe), add<T>(evenIm, oddIm), 0, twiddles, 0);
      emit<T>((at += step), outGap, add<T>(nearRe, turnIm), sub<T>(nearIm, turnRe), p, twiddles, 1);
      emit<T>((at += step), outGap, sub<T>(evenRe, oddRe), sub<T>(evenIm, oddIm), p, twiddles, 2);
      emit<T>(at + step, outGap, sub<T>(nearRe, turnIm), add<T>(nearIm, turnRe), p, twiddles, 3);
    }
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
      for (let j = 1; j <= 2; j++) {
        const cos1 = splatAt<T>(roots, 2 * j);
        const cos2 = splatAt<T>(roots, 4 * j);
        const midRe = mulAdd<T>(cos2, sum2Re, mulAdd<T>(cos1, sum1Re, aRe));
        const midIm = mulAdd<T>(cos2, sum2Im, mulAdd<T>(cos1, sum1Im, aIm));
        const sin1 = splatAt<T>(roots, 2 * j + 1);
        const sin2 = splatAt<T>(roots, 4 * j + 1);
        const sideRe = mulAdd<T>(sin2, diff2Re, mul<T>(sin1, diff1Re));
        const sideIm = mulAdd<T>(sin2, diff2Im, mul<T>(sin1, diff1Im));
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
          outRe + step * (5 - j),
          outGap,
          add<T>(midRe, sideIm),
          sub<T>(midIm, sideRe),
          p,
          twiddles,
          5 - j,
        );
      }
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
