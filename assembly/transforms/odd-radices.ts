// FFT passes of odd radix: see butterflies.ts. They pair input k with input r − k. Outputs j and
// r − j are then `mid` ± i·`side`, where `mid` weighs the pairs' sums by cosines and `side`
// their differences by sines. `roots` holds e^(−2πi·k/r) as (re, im), for k < r.
import { bytes, mulAdd, splatAt } from '../wasm/simd';
import { Ptr } from '../wasm/types';
import { add, emit, mul, sub } from './butterflies';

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
