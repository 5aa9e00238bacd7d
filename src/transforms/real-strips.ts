// The FFT of real signals, which keeps the frequencies from 0 to ⌊length/2⌋.
import type { Precision } from '../core/types.js';
import { blendWithConjugate, combine } from '../wasm/kernels.js';
import type { Scope } from '../wasm/scope.js';
import { complexStripMap, swapped } from './complex-strips.js';
import { complexTable, unitRoot } from './roots.js';
import {
  allocateParts,
  copyPoints,
  type Parts,
  type StripMap,
  type StripPlanner,
} from './strips.js';

type Maps = Record<'forward' | 'inverse', StripMap['apply']>;

export function halfSpectrumLength(length: number): number {
  return Math.floor(length / 2) + 1;
}

/**
 * With Z the FFT of x[2j] + i·x[2j + 1], of half the length h, and a[k] = (1 − i·e^(−πik/h))/2,
 * X[k] = a[k]·Z[k] + (1 − a[k])·conj(Z[h − k]). The same with conj(a) leads from X back to Z.
 */
function evenLength(scope: Scope, precision: Precision, length: number, breadth: number): Maps {
  const half = length / 2;
  const { apply: fft, input: packed } = complexStripMap(scope, precision, half, breadth);
  const [weights, inverseWeights] = [-1, 1].map((sign) =>
    complexTable(scope, precision, half, breadth, (k) => {
      const [cos, sin] = unitRoot(k, length);
      return [(1 + sin) / 2, (sign * cos) / 2];
    }),
  );
  const [firstRe, firstIm] = packed.map((part) => part.part(0, breadth));
  // Frequencies 0 and h are real, and share Z[0]; the callers put them right afterwards.
  function blend(out: Parts, x: Parts, [re, im]: Parts): void {
    for (let part = 0; part < 2; part++)
      copyPoints(breadth, half - 1, out[part], 1, 1, x[part], half - 1, -1);
    blendWithConjugate(out[0], out[1], x[0], x[1], re, im, half * breadth);
  }
  return {
    forward(out, [x]) {
      for (let part = 0; part < 2; part++)
        copyPoints(breadth, half, packed[part], 0, 1, x, part, 2);
      fft(packed, packed);
      blend(out, packed, weights);
      for (const k of [0, half]) {
        combine(out[0].part(k, breadth), 1, firstRe, k === 0 ? 1 : -1, firstIm);
        out[1].part(k, breadth).fill(0);
      }
    },
    inverse([out], x) {
      blend(packed, x, inverseWeights);
      combine(firstRe, 0.5, x[0], 0.5, x[0].part(half, breadth));
      combine(firstIm, 0.5, x[0], -0.5, x[0].part(half, breadth));
      fft(swapped(packed), swapped(packed));
      for (let part = 0; part < 2; part++)
        copyPoints(breadth, half, out, part, 2, packed[part], 0, 1, 2);
    },
  };
}

/** A complex FFT of the whole length. */
function oddLength(scope: Scope, precision: Precision, length: number, breadth: number): Maps {
  const kept = halfSpectrumLength(length);
  const { apply: fft, input: full } = complexStripMap(scope, precision, length, breadth);
  return {
    forward(out, [x]) {
      fft(full, [x, full[1].fill(0)]);
      for (let part = 0; part < 2; part++)
        copyPoints(breadth, kept, out[part], 0, 1, full[part], 0, 1);
      out[1].part(0, breadth).fill(0);
    },
    inverse([out], x) {
      for (let part = 0; part < 2; part++) {
        copyPoints(breadth, kept, full[part], 0, 1, x[part], 0, 1);
        copyPoints(
          breadth,
          kept - 1,
          full[part],
          kept,
          1,
          x[part],
          kept - 1,
          -1,
          part === 0 ? 1 : -1,
        );
      }
      full[1].part(0, breadth).fill(0);
      fft([full[1], out], swapped(full));
    },
  };
}

/** The inverse is `length` times too large. */
export const REAL_FFT: StripPlanner = {
  key: 'rfft',
  plan(scope, precision, length, breadth) {
    const { forward, inverse } = (length % 2 === 0 ? evenLength : oddLength)(
      scope,
      precision,
      length,
      breadth,
    );
    const signal = allocateParts(scope, precision, 1, length * breadth);
    const spectrum = allocateParts(scope, precision, 2, halfSpectrumLength(length) * breadth);
    return {
      forward: { breadth, input: signal, output: spectrum, apply: forward },
      inverse: { breadth, input: spectrum, output: signal, apply: inverse },
    };
  },
};
