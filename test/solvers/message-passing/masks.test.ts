import { expect, it } from 'vitest';
import { adjointOf, compose, createCamera, emGamp, waveletOperator } from '../../../src/index.js';
import { range, relativeError } from '../../support/arrays.js';

const size = { width: 28, height: 28 };

it.each(['scrambled-hadamard', 'bernoulli'])('does as well with pairs of %s masks', (patterns) => {
  // The mean of the 0/1 masks sees only the coarsest coefficients.
  const wavelets = waveletOperator(size, { wavelet: 'db4', levels: 2 });
  const ring = range(784).map((i) =>
    Math.exp(-((Math.hypot((i % 28) - 14, i / 28 - 14) - 7) ** 2) / 6),
  );
  const x = wavelets.apply(ring);
  const [signed, paired] = ['signed', 'paired'].map((readout) => {
    const { operator } = createCamera({ ...size, rate: 0.15, patterns, readout });
    const A = compose([operator, adjointOf(wavelets)]);
    return relativeError(emGamp(A, A.apply(x)).x, x);
  });
  expect(paired).toBeLessThan(Math.min(0.7, 1.3 * signed));
});
