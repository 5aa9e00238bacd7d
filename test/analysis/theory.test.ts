import { describe, expect, it } from 'vitest';
import {
  bayesianCramerRao,
  donohoTanner,
  gamp,
  noiseSensitivity,
  noiseSensitivityBound,
  randomProblem,
} from '../../src/index.js';
import { mean } from '../support/arrays.js';

const density = (z) => Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);

/** E[(Z − z)₊²], by the midpoint rule. */
const excessSquared = (z) =>
  10 *
  mean(
    Array.from({ length: 1000 }, (_, i) => ((i + 0.5) / 100) ** 2 * density(z + (i + 0.5) / 100)),
  );
const THRESHOLDS = Array.from({ length: 400 }, (_, i) => [
  (i + 1) / 100,
  excessSquared((i + 1) / 100),
]);

describe('donohoTanner', () => {
  it.each([
    [0.1, 0.1894],
    [0.3, 0.2908],
    [0.5, 0.3857],
    [0.7, 0.4988],
    [1, 1],
  ])('at %d is %d', (delta, rho) => expect(donohoTanner(delta)).toBeCloseTo(rho, 4));

  it.each([0.001, 0.02, 0.6, 0.9])('at %d is the maximum that defines it', (delta) => {
    const best = Math.max(
      ...THRESHOLDS.map(([z, g]) => (1 - (2 * g) / delta) / (1 + z * z - 2 * g)),
    );
    expect(donohoTanner(delta)).toBeCloseTo(best, 4);
  });

  it('refuses a rate outside (0, 1]', () => {
    for (const delta of [0, 1.1, NaN]) expect(() => donohoTanner(delta)).toThrow(/delta/);
  });
});

describe('noiseSensitivityBound', () => {
  it('follows from the minimax risk of soft thresholding', () => {
    const share = 0.25 * 0.1;
    const risk = Math.min(...THRESHOLDS.map(([z, g]) => share * (1 + z * z) + (1 - share) * 2 * g));
    expect(noiseSensitivityBound(0.25, 0.1)).toBeCloseTo(risk / (1 - risk / 0.25), 4);
  });

  it('is finite exactly below the Donoho-Tanner curve', () => {
    expect(noiseSensitivityBound(0.4, 0)).toBeCloseTo(0, 12);
    expect(noiseSensitivityBound(0.4, donohoTanner(0.4) - 1e-6)).toSatisfy(Number.isFinite);
    expect(noiseSensitivityBound(0.4, donohoTanner(0.4) + 1e-6)).toBe(Infinity);
  });

  it.each(['amp', 'lasso'])('is what %s reaches on the worst signals', (solver) => {
    const [cell] = noiseSensitivity(solver, {
      cols: 400,
      deltas: [0.5],
      rhos: [0.1],
      trials: 12,
    }).cells;
    expect(Math.abs(cell.sensitivity / cell.bound - 1)).toBeLessThan(0.2);
  });
});

describe('bayesianCramerRao', () => {
  it('adds the information of the readings and of the prior', () => {
    expect(
      bayesianCramerRao({ rows: 100, entryStd: 0.5, noise: 2, density: 0.2, std: 0.1 }),
    ).toBeCloseTo(1 / (6.25 + 20), 12);
    expect(bayesianCramerRao({ rows: 100, noise: 0 })).toBe(0);
  });

  it('inverts the information matrix of any basis', () => {
    // J = [[2, 1], [1, 3]], and then [[2, 1], [1, 2]].
    const run = (rows, data) =>
      bayesianCramerRao({ rows: 9, noise: 1, basis: { rows, cols: 2, data } });
    expect(run(2, [1, 1, 0, 1])).toBeCloseTo(0.5, 12);
    expect(run(1, [1, 1])).toBeCloseTo(2 / 3, 12);
  });

  it('lies just below the best error for a Gaussian signal and many readings', () => {
    const prior = { kind: 'bernoulli-gaussian', density: 1, std: 1 };
    const { A, y } = randomProblem({ rows: 1000, cols: 50, sparsity: 50, noise: 0.5 });
    const { variance } = gamp(A, y, { prior, channel: { kind: 'gaussian', noise: 0.5 } });
    const ratio = mean(variance) / bayesianCramerRao({ rows: 1000, noise: 0.5 });
    expect(ratio).toBeGreaterThan(1);
    expect(ratio).toBeLessThan(1.1);
  });
});
