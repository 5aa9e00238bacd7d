import { describe, expect, it } from 'vitest';
import { emGamp, gamp } from '../../../src/index.js';
import { expectClose, relativeError, slowProduct } from '../../support/arrays.js';
import { builtInOperator, gaussianMatrix } from '../problems.js';
import { drawSparse, partialCosines, readingsOf, squaredError, total } from './problems.js';

describe('emGamp', () => {
  const A = gaussianMatrix(400, 800, 1);
  const truth = { kind: 'bernoulli-gaussian', density: 0.12, mean: 5, std: 1 };
  const x = drawSparse(800, truth, 1);
  const y = readingsOf(A, x, (z, random) => z + 0.1 * random.normal(), 1);

  it('learns the noise, and does nearly as well as the true prior', () => {
    const result = emGamp(A, y);
    const error = squaredError(x, result.x);
    expect(result.noise).toBeCloseTo(0.1, 1.7);
    expect(error).toBeLessThan(1.3 * squaredError(x, gamp(A, y, { prior: truth }).x));
    expect(Math.abs(Math.log(error / total(result.variance)))).toBeLessThan(Math.log(1.5));
    expectClose(gamp(A, y, { prior: structuredClone(result.priors[0]) }).x, result.x, 1e-3);
  });

  it('learns the parameters of the family that it starts from', () => {
    const prior = { kind: 'bernoulli-gaussian', density: 0.3, mean: 1, std: 4 };
    const { priors, noise } = emGamp(A, y, { prior, noise: 0.1 });
    const [spike, slab] = priors[0].components;
    expect([spike.mean, spike.std]).toEqual([0, 0]);
    expect(noise).toBeCloseTo(0.1, 12);
    expect(slab.weight).toBeCloseTo(x.filter(Boolean).length / 800, 2);
    expect(Math.abs(slab.mean - 5)).toBeLessThan(0.3);
    expect(Math.abs(slab.std - 1)).toBeLessThan(0.25);
  });

  it('recovers more non-zeros than ℓ1 can', () => {
    // At half rate the Donoho-Tanner curve allows 154.
    const full = drawSparse(800, { density: 0.25, std: 1 }, 2);
    expect(full.filter(Boolean).length).toBeGreaterThan(185);
    expectClose(emGamp(A, slowProduct(A, full)).x, full, 1e-4);
  });

  it.each([
    ['a matrix', gaussianMatrix(150, 600, 3), (matrix) => matrix],
    [
      'an orthonormal operator',
      partialCosines(150, 600, 3),
      (matrix) => ({ ...builtInOperator(matrix), orthonormalRows: true }),
    ],
  ])('with groups, recovers through %s what one prior cannot', (_, matrix, form) => {
    const groups = Array.from({ length: 600 }, (_, j) => (j % 7 === 0 ? 2 : 0));
    const [dense, sparse] = [1, 0.02].map((density) => drawSparse(600, { density, std: 1 }, 4));
    const mixed = dense.map((value, j) => (groups[j] ? value : sparse[j]));
    const readings = slowProduct(matrix, mixed);
    expect(relativeError(emGamp(form(matrix), readings).x, mixed)).toBeGreaterThan(0.1);
    const { x: found, priors, converged } = emGamp(form(matrix), readings, { groups });
    expectClose(found, mixed, 1e-4);
    expect([converged, priors.length]).toEqual([true, 3]);
    expect(priors[0].components[0].weight).toBeGreaterThan(0.95);
    expect(priors[2].components[0].weight).toBeLessThan(0.05);
  });

  it.each([
    [{ groups: [0, 1] }, /groups: expected 800 values/],
    [{ groups: new Array(800).fill(0.5) }, /groups\[0\]/],
    [{ prior: { kind: 'laplace', scale: 1 } }, /prior\.kind/],
    [{ noise: NaN }, /noise/],
  ])('names what is wrong with its options (%#)', (options, message) => {
    expect(() => emGamp(A, y, options)).toThrow(message);
  });
});
