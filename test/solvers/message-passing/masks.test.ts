import { expect, it } from 'vitest';
import { adjointOf, compose, createCamera, emGamp, waveletOperator } from '../../../src/index.js';
import { Random } from '../../../src/linalg/random.js';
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

it('finds bright pixels through pairs of masks', () => {
  // Here the mean sees every unknown alike.
  for (const seed of range(8)) {
    const options = { width: 16, height: 16, count: 166, readout: 'paired', seed };
    const { operator } = createCamera({ ...options, patterns: 'bernoulli' });
    const x = new Float64Array(256);
    for (const pixel of new Random(seed).sample(256, 50)) x[pixel] = 1;
    const result = emGamp(operator, operator.apply(x), { maxIterations: 100 });
    expect(result.converged).toBe(true);
    expect(relativeError(result.x, x)).toBeLessThan(1e-4);
  }
});
