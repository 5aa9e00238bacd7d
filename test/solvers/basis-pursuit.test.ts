import { describe, expect, it } from 'vitest';
import { basisPursuit, basisPursuitAsync, leastSquares } from '../../src/index.js';
import { expectClose, PRECISIONS, relativeError, slowProduct } from '../support/arrays.js';
import { solverContract } from './contract.js';
import cases from './fixtures/scikit-learn.json';
import {
  largeProblem,
  oneNorm,
  residual,
  sparseProblem,
  supportOf,
  withNoise,
} from './problems.js';

const forms = { solve: basisPursuit, solveAsync: basisPursuitAsync };
solverContract('basisPursuit', { ...forms, tolerance: 1e-5 });
solverContract('basisPursuit by gradient steps', {
  ...forms,
  options: () => ({ method: 'gradient' }),
});

describe('basisPursuit', () => {
  it.each(cases)("gives scikit-learn's lasso at that residual %#", ({ A, y, lasso }) => {
    const sigma = Math.hypot(...residual(A, y, lasso));
    expectClose(basisPursuit(A, y, { sigma }).x, lasso, 1e-8);
    expectClose(basisPursuit(A, y, { sigma, method: 'gradient', tolerance: 1e-9 }).x, lasso, 1e-5);
  });

  it('gives a least-squares fit, and has not converged, if nothing meets sigma', () => {
    const { A, y } = withNoise(sparseProblem(30, 8, 4, 1), 0.1);
    const result = basisPursuit(A, y, { sigma: 0.01 });
    expectClose(result.x, leastSquares(A, y, { tolerance: 1e-14 }).x, 1e-9);
    expect(result.converged).toBe(false);
  });

  it('converges, to an exact fit, where the support fills all the rows', () => {
    const { A, y } = sparseProblem(280, 400, 170, 1);
    const { x, converged, residualNorm, dualityGap, objective } = basisPursuit(A, y);
    expect([converged, supportOf(x).length]).toEqual([true, 280]);
    expect(Math.max(residualNorm, dualityGap / objective)).toBeLessThan(1e-8);
  });

  describe.each(PRECISIONS)('in $name', ({ Floats }) => {
    it('finds the least norm where recovery fails, by both methods', () => {
      const { A, x, y } = sparseProblem(30, 80, 25, 1, Floats);
      const [exact, stepped] = ['auto', 'gradient'].map((method) => basisPursuit(A, y, { method }));
      expect([exact.converged, stepped.converged]).toEqual([true, true]);
      expect(supportOf(exact.x)).toHaveLength(30);
      expect(exact.residualNorm).toBeLessThan(1e-6);
      expect(exact.objective).toBeLessThan(oneNorm(x));
      expectClose([exact.objective, stepped.objective], [oneNorm(exact.x), oneNorm(exact.x)], 2e-4);
    });

    it('gives exact zeros off the support', () => {
      const { A, x, y } = sparseProblem(60, 120, 18, 1, Floats);
      expect(supportOf(basisPursuit(A, y).x)).toEqual(supportOf(x));
    });

    it('gives zero if sigma allows it', () => {
      const { A, x, y } = sparseProblem(20, 40, 3, 1, Floats);
      const result = basisPursuit(A, y, { sigma: Math.hypot(...y), initial: x });
      expect([oneNorm(result.x), result.converged]).toEqual([0, true]);
    });

    it('recovers more with non-negativity, or with weights that know the support', () => {
      const { A, x: signed } = sparseProblem(120, 400, 42, 2, Floats);
      const x = signed.map(Math.abs);
      const y = Floats.from(slowProduct(A, x));
      expect(relativeError(basisPursuit(A, y).x, x)).toBeGreaterThan(0.05);
      expectClose(basisPursuit(A, y, { nonNegative: true }).x, x, 1e-5);
      const weights = x.map((value, j) => (value > 0 ? j % 2 : 1));
      expectClose(basisPursuit(A, y, { weights }).x, x, 1e-5);
    });

    it.each([0, 1e-3, 0.1])('meets a sigma of %f |y| in a large matrix-free problem', (share) => {
      const { A, x, y } = largeProblem(4000, 8192, 700, Floats);
      const size = Math.hypot(...y);
      const result = basisPursuit(A, y, { sigma: share * size });
      expect(Math.abs(result.residualNorm / size - share)).toBeLessThan(1.1e-4);
      expectClose(result.x, x, 1e-3 + 3 * share);
      expect(result.converged).toBe(true);
    });
  });
});
