import { describe, expect, it } from 'vitest';
import { amp, ampAsync, emGamp, emGampAsync, gamp, gampAsync } from '../../../src/index.js';
import {
  expectClose,
  normals,
  PRECISIONS,
  relativeError,
  slowProduct,
} from '../../support/arrays.js';
import { solverContract } from '../contract.js';
import {
  builtInOperator,
  gaussianMatrix,
  sparseProblem,
  sparseVector,
  withNoise,
} from '../problems.js';
import { mapEntries, partialCosines, withCorrelatedRows } from './problems.js';

const priorFor = ({ x, sparsity }) => ({
  prior: {
    kind: 'bernoulli-gaussian',
    density: sparsity / x.length,
    std: Math.max(...x.map(Math.abs)) / 2,
  },
});

const SOLVERS = [
  { name: 'amp', solve: amp, solveAsync: ampAsync, options: () => ({}) },
  { name: 'gamp', solve: gamp, solveAsync: gampAsync, options: priorFor },
  { name: 'emGamp', solve: emGamp, solveAsync: emGampAsync, options: () => ({}) },
];

for (const solver of SOLVERS) solverContract(solver.name, solver);

const uneven = (index) => 10 ** Math.sin(2.4 * index);
const changed = (change) => (seed, Floats) =>
  mapEntries(gaussianMatrix(64, 128, seed, Floats), change);

const MATRICES = [
  ['zeros and ones', 8, changed((value) => Number(value > 0))],
  ['a mean of 20 deviations', 8, changed((value) => 8 * value + 20)],
  ['unequal columns', 8, changed((value, _, j) => value * uneven(j))],
  ['unequal rows', 8, changed((value, i) => value * uneven(i))],
  ['all three at once', 6, changed((value, i, j) => Number(value > 0) * uneven(i) * uneven(j))],
  ['partial cosines', 8, (seed, Floats) => partialCosines(64, 128, seed, Floats)],
  ['all cosines', 30, (seed, Floats) => partialCosines(96, 96, seed, Floats)],
  ['a rate of 95%', 40, (seed, Floats) => gaussianMatrix(95, 100, seed, Floats)],
  ['more rows than columns', 50, (seed, Floats) => gaussianMatrix(120, 50, seed, Floats)],
  [
    'more rows than columns, of zeros and ones',
    70,
    (seed, Floats) => mapEntries(gaussianMatrix(130, 70, seed, Floats), (a) => Number(a > 0)),
  ],
  [
    'correlated rows',
    8,
    (seed, Floats) => withCorrelatedRows(gaussianMatrix(64, 128, seed, Floats)),
  ],
];

describe.each(SOLVERS)('$name', ({ solve, options }) => {
  it.each(MATRICES)('recovers through %s, stored or not', (_, sparsity, make) => {
    PRECISIONS.forEach(({ Floats }, seed) => {
      const A = make(seed, Floats);
      const x = sparseVector(A.cols, sparsity, seed, Floats);
      const y = Floats.from(slowProduct(A, x));
      for (const form of [A, builtInOperator(A)]) {
        const result = solve(form, y, options({ x, sparsity }));
        expectClose(result.x, x, 2e-4);
        expect(result.converged).toBe(true);
      }
    });
  });

  it('does not claim convergence when the readings are too few', () => {
    for (let seed = 0; seed < 4; seed++) {
      const problem = sparseProblem(60, 120, 55, seed);
      const result = solve(problem.A, problem.y, options(problem));
      expect(relativeError(result.x, problem.x)).toBeGreaterThan(0.1);
      expect(result.converged).toBe(false);
    }
  });

  it('claims convergence only for right answers, around the phase transition and under a blur', () => {
    const blur = (A) => mapEntries(A, (_, i, j) => Math.exp(-((j - (i + 0.5) * 2.4) ** 2) / 8));
    for (const [sparsity, change] of [22, 26, 30, 38].flatMap((k) => [
      [k, (A) => A],
      [k - 12, blur],
    ])) {
      const A = change(gaussianMatrix(70, 168, sparsity));
      const x = normals(168, sparsity).map((value, j) => ((j * 37) % 168 < sparsity ? value : 0));
      const result = solve(A, slowProduct(A, x), options({ x, sparsity }));
      expect(result.converged && relativeError(result.x, x) > 1e-3).toBe(false);
    }
  });

  it('converges for a very sparse signal in noise, at a low rate', () => {
    const problem = withNoise(sparseProblem(100, 1000, 6, 2), 0.003);
    const result = solve(problem.A, problem.y, options(problem));
    expectClose(result.x, problem.x, 0.03);
    expect(result.converged).toBe(true);
  });

  it('reaches a tight tolerance in Float64, and keeps to a limit on iterations', () => {
    const problem = sparseProblem(60, 120, 8, 1);
    const run = (more) => solve(problem.A, problem.y, { ...options(problem), ...more });
    expectClose(run({ tolerance: 1e-13 }).x, problem.x, 1e-12);
    expect(run({ maxIterations: 3 })).toMatchObject({ iterations: 3, converged: false });
    expect(() => run({ tolerance: -1 })).toThrow(/tolerance/);
  });
});

it('amp with noise meets the optimality conditions of a lasso', () => {
  const { A, y } = sparseProblem(100, 200, 10, 3);
  const noisy = y.map((value, i) => value + 0.02 * Math.sin(i * i));
  const { x, converged } = amp(A, noisy, { threshold: 1.5 });
  const fitted = slowProduct(A, x);
  const pulls = [...x].map((_, j) => {
    const column = A.data.filter((_, at) => at % A.cols === j);
    return (
      column.reduce((sum, a, i) => sum + a * (noisy[i] - fitted[i]), 0) / Math.hypot(...column)
    );
  });
  const penalty = Math.max(...pulls.map(Math.abs));
  expect(converged).toBe(true);
  // Rows are weighted a little by their norms, so the pulls are not exactly equal.
  x.forEach(
    (value, j) =>
      value !== 0 && expect((pulls[j] * Math.sign(value)) / penalty).toBeGreaterThan(0.85),
  );
  expect(x.filter(Boolean).length).toBeLessThan(50);
});
