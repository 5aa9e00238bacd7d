import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { lasso, lassoAsync, leastSquares, softThreshold } from '../../src/index.js';
import { expectClose, normals, PRECISIONS, PROPERTY, relativeError } from '../support/arrays.js';
import { solverContract } from './contract.js';
import cases from './fixtures/scikit-learn.json';
import {
  correlations,
  gaussianMatrix,
  largeProblem,
  largestLambda,
  oneNorm,
  residual,
  sparseProblem,
  withNoise,
} from './problems.js';

const forms = { solve: lasso, solveAsync: lassoAsync };
solverContract('lasso', {
  ...forms,
  options: (problem) => ({ lambda: 1e-6 * largestLambda(problem) }),
});
solverContract('lasso with a radius', { ...forms, options: ({ x }) => ({ radius: oneNorm(x) }) });
solverContract('lasso by gradient steps', {
  ...forms,
  options: ({ x }) => ({ radius: oneNorm(x), method: 'gradient' }),
});

const METHODS = ['auto', 'gradient', 'gpsr'];

/** The largest violation of the conditions for a minimum, as a share of λ. */
function violation(A, y, x, { lambda, weights, nonNegative }) {
  const excesses = correlations(A, y, x).map((slope, j) => {
    const price = lambda * (weights?.[j] ?? 1);
    if (x[j] !== 0) return Math.abs(slope - price * Math.sign(x[j]));
    return (nonNegative ? slope : Math.abs(slope)) - price;
  });
  return Math.max(...excesses) / lambda;
}

describe('lasso', () => {
  it.each(cases)("agrees with scikit-learn's answers %#", ({ A, y, lambda, ...answers }) => {
    for (const method of METHODS) {
      const [options, error] =
        method === 'auto' ? [{}, 1e-10] : [{ method, tolerance: 1e-11 }, 1e-7];
      expectClose(lasso(A, y, { lambda, ...options }).x, answers.lasso, error);
      expectClose(
        lasso(A, y, { lambda, nonNegative: true, ...options }).x,
        answers.positiveLasso,
        error,
      );
    }
    expectClose(lasso(A, y, { radius: oneNorm(answers.lasso) }).x, answers.lasso, 1e-8);
  });

  it('meets the conditions for a minimum with ties, twin columns, zero weights and warm starts', () => {
    const size = (max) => fc.integer({ min: 1, max });
    fc.assert(
      fc.property(
        size(12),
        size(40),
        size(1e6),
        size(4),
        fc.boolean(),
        (rows, cols, seed, power, nonNegative) => {
          const A = { rows, cols, data: normals(rows * cols, seed).map(Math.round) };
          A.data.forEach((_, i) => (i % cols) % 5 === 1 && (A.data[i] = -A.data[i - 1]));
          const y = normals(rows, seed + 1);
          const weights =
            seed % 2 ? normals(cols, seed + 2).map((w) => Math.abs(Math.round(2 * w))) : undefined;
          const initial = seed % 3 ? undefined : normals(cols, seed + 3);
          const options = { lambda: 10 ** (1 - power), weights, nonNegative, initial };
          const { x, converged } = lasso(A, y, options);
          expect(violation(A, y, x, options)).toBeLessThan(1e-8);
          expect(converged && (!nonNegative || x.every((value) => value >= 0))).toBe(true);
        },
      ),
      { ...PROPERTY, numRuns: 200 },
    );
  });

  describe.each(PRECISIONS)('in $name', ({ Floats }) => {
    const problem = withNoise(sparseProblem(40, 90, 6, 1, Floats), 0.05);
    const { A, y } = problem;

    it.each(METHODS)('gives a true objective and gap, also when cut short, by %s', (method) => {
      const weights = Floats.from({ length: 90 }, (_, j) => 100 * (j % 7));
      const options = { lambda: 1e-3, weights, method };
      const objectiveOf = (x) =>
        Math.hypot(...residual(A, y, x)) ** 2 / 2 +
        1e-3 * oneNorm(x.map((value, j) => value * weights[j]));
      const best = objectiveOf(lasso(A, y, { ...options, method: 'auto' }).x);
      for (const maxIterations of [1, 10_000]) {
        const { x, objective, dualityGap, converged } = lasso(A, y, { ...options, maxIterations });
        expectClose([objective], [objectiveOf(x)], 1e-5);
        expect(objective - dualityGap).toBeLessThan(best * (1 + 1e-5));
        expect([converged, dualityGap <= 1e-4 * objective]).toEqual([
          maxIterations > 1,
          maxIterations > 1,
        ]);
      }
    });

    it('solves a tall problem, cold and warm', () => {
      const tall = withNoise(sparseProblem(1501, 203, 50, 2, Floats), 0.05);
      const lambda = 0.02 * largestLambda(tall);
      const cold = lasso(tall.A, tall.y, { lambda });
      const warm = lasso(tall.A, tall.y, { lambda: lambda / 2, initial: cold.x });
      expect(violation(tall.A, tall.y, cold.x, { lambda })).toBeLessThan(1e-3);
      expect(violation(tall.A, tall.y, warm.x, { lambda: lambda / 2 })).toBeLessThan(1e-3);
      expect([cold.converged, warm.converged]).toEqual([true, true]);
    });

    it.each(METHODS)('solves a tiny lambda or says that it has not, by %s', (method) => {
      const exact = sparseProblem(40, 90, 6, 1, Floats);
      const options = { lambda: 1e-8 * largestLambda(exact), method, maxIterations: 500 };
      const { x, converged } = lasso(exact.A, exact.y, options);
      expect(!converged || relativeError(x, exact.x) < 1e-5).toBe(true);
      if (method === 'auto') expect(converged).toBe(true);
    });

    it.each(METHODS)('gives zero for a large lambda, by %s', (method) => {
      for (const lambda of [1.01 * largestLambda(problem), 1e300]) {
        const result = lasso(A, y, { lambda, method, initial: problem.x });
        expect([oneNorm(result.x), result.converged]).toEqual([0, true]);
      }
    });

    it('solves a large support by coordinate descent, or goes on when that is slow', () => {
      for (const [blur, last] of [
        [0, 'coordinates'],
        [0.995, 'active-set'],
      ]) {
        const tall = gaussianMatrix(1500, 260, 1, Floats);
        tall.data.forEach(
          (value, i) => (tall.data[i] = (1 - blur) * value + blur * (tall.data[i - 1] ?? 0)),
        );
        const readings = normals(1500, 2, Floats);
        const stages = [];
        const options = {
          lambda: 0.01 * (1 - blur),
          onProgress: ({ stage }) => stages.push(stage),
        };
        const { x, converged } = lasso(tall, readings, options);
        expect([converged, stages.includes('coordinates'), stages.at(-1)]).toEqual([
          true,
          true,
          last,
        ]);
        expect(violation(tall, readings, x, options)).toBeLessThan(0.02);
      }
    });

    it('solves a large matrix-free problem', () => {
      const large = largeProblem(4000, 8192, 700, Floats);
      const result = lasso(large.A, large.y, { lambda: 3e-3 });
      expectClose(result.x, large.x, 0.01);
      expect(result.converged).toBe(true);
    });
  });

  it('is least squares without a penalty, or far inside the radius', () => {
    const { A, y } = withNoise(sparseProblem(30, 8, 4, 1), 0.1);
    for (const options of [{ lambda: 0 }, { radius: 1e6 }, { lambda: 0, method: 'gradient' }]) {
      const result = lasso(A, y, options);
      expectClose(result.x, leastSquares(A, y, { tolerance: 1e-14 }).x, 1e-9);
      expect(result.converged).toBe(true);
    }
  });

  it.each(METHODS)('is quicker from a warm start, by %s', (method) => {
    const { A, y } = withNoise(sparseProblem(60, 200, 12, 1), 0.01);
    const initial = lasso(A, y, { lambda: 0.011 }).x;
    const [cold, warm] = [undefined, initial].map((initial) =>
      lasso(A, y, { lambda: 0.01, method, initial }),
    );
    expectClose(warm.x, cold.x, 1e-3);
    expect(warm.iterations).toBeLessThan(cold.iterations);
  });

  it('names what is wrong with its options', () => {
    const { A, y } = sparseProblem(4, 3, 1, 1);
    expect(() => lasso(A, y, {})).toThrow(/lambda or radius, got neither/);
    expect(() => lasso(A, y, { lambda: 1, radius: 1 })).toThrow(/got both/);
    expect(() => lasso(A, y, { lambda: -1 })).toThrow(/lambda.*at least 0/);
    expect(() => lasso(A, y, { radius: 1, method: 'gpsr' })).toThrow(/gpsr/);
    expect(() => lasso(A, y, { lambda: 1, weights: [1, -1, 1] })).toThrow(/weights\[1\]/);
    expect(() => lasso(A, y, { lambda: 1, initial: [1] })).toThrow(/initial: expected 3 values/);
  });
});

describe('softThreshold', () => {
  it('changes nothing at zero', () => {
    expect(softThreshold([0, 1, -2], 0)).toEqual(Float64Array.of(0, 1, -2));
  });

  it('shrinks by the weighted threshold, in the precision of its input', () => {
    const x = Float32Array.of(3, -3, 0.5, -0.5, -4);
    expect(softThreshold(x, 1)).toEqual(Float32Array.of(2, -2, 0, 0, -3));
    expect(softThreshold(x, 1, { weights: [2, 0, 0, 1, 5] })).toEqual(
      Float32Array.of(1, -3, 0.5, 0, 0),
    );
    expect(softThreshold(x, 1, { nonNegative: true })).toEqual(Float32Array.of(2, 0, 0, 0, 0));
  });
});
