import { describe, it } from 'vitest';
import { planDct2, planFft2, planRfft2 } from '../../src/transforms/plans.js';
import { withScope } from '../../src/wasm/scope.js';
import { expectClose, normals, PRECISIONS } from '../support/arrays.js';
import { joined, slowDct2, slowDft2, slowRealDft2 } from './references.js';

// Every radix, Bluestein's method, and sizes around the width of a vector and of a strip.
const LENGTHS = [
  1, 2, 3, 4, 5, 6, 7, 8, 9, 12, 16, 25, 30, 49, 61, 64, 67, 134, 143, 240, 256, 257,
];
const SIZES = [
  ...LENGTHS.map((length) => [length, 1]),
  [1, 7],
  [2, 2],
  [3, 5],
  [5, 3],
  [8, 8],
  [20, 12],
  [67, 3],
  [2, 71],
  [134, 2],
  [33, 14],
];

const read = ({ re, im }) => joined({ re: re.read(), im: im.read() });

describe.each(PRECISIONS)('plans in $name', ({ Floats, epsilon }) => {
  const precision = Floats === Float32Array ? 'f32' : 'f64';
  const tolerance = 12 * epsilon;

  it.each(SIZES)('match the definitions on %i x %i, and invert', (width, height) => {
    const [re, im] = [1, 2].map((seed) => normals(width * height, seed, Floats));
    withScope((scope) => {
      const dirty = (length) => scope.allocate(precision, length).fill(NaN);
      const x = { re: scope.copy(precision, re), im: scope.copy(precision, im) };
      const out = { re: dirty(re.length), im: dirty(re.length) };

      const fft = planFft2(scope, precision, width, height);
      fft.forward(out, x);
      expectClose(read(out), joined(slowDft2({ re, im }, width, height)), tolerance);
      fft.inverse(out, out);
      expectClose(read(out), joined({ re, im }), tolerance);

      const rfft = planRfft2(scope, precision, width, height);
      const expected = slowRealDft2(re, width, height);
      const half = { re: dirty(expected.re.length), im: dirty(expected.re.length) };
      rfft.forward(half, x.re);
      rfft.inverse(out.re.fill(NaN), half);
      expectClose(read(half), joined(expected), tolerance);
      expectClose(out.re.read(), re, tolerance);

      const dct = planDct2(scope, precision, width, height);
      dct.forward(out.re.fill(NaN), x.re);
      expectClose(out.re.read(), slowDct2(re, width, height), tolerance);
      dct.inverse(out.re, out.re);
      expectClose(out.re.read(), re, tolerance);

      expectClose(read(x), joined({ re, im }), 0);
    });
  });
});
