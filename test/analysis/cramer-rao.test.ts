import { expect, it } from 'vitest';
import { bayesianCramerRao, svd } from '../../src/index.js';
import { randomMatrix } from '../support/matrices.js';

it.each([1, 1e-2, 1e-3, 1e-9])('bounds by the singular values of a basis at noise %d', (noise) => {
  for (const basis of [randomMatrix(7, 12, 1), randomMatrix(12, 7, 2)]) {
    const shares = [...svd(basis).s].map((value) => 1 / (1 + (value / noise) ** 2));
    const expected = shares.reduce((total, share) => total + share, basis.cols - 7) / basis.cols;
    expect(bayesianCramerRao({ rows: 5, noise, basis }) / expected).toBeCloseTo(1, 8);
  }
});
