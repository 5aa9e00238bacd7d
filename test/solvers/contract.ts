// What every solver promises. Each solver's test file calls `solverContract`.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { isSparsightError } from '../../src/index.js';
import { expectClose, PRECISIONS, PROPERTY, slowProduct } from '../support/arrays.js';
import {
  builtInOperator,
  residual,
  sparseProblem,
  sparseVector,
  usersOperator,
} from './problems.js';

const times = (values, factor) => values.map((value) => value * factor);

/**
 * `options({ A, y, x, sparsity })` gives the options with which the solver recovers the sparse x
 * from y = A·x to within `tolerance`. A is always the Matrix, at the scale of the test.
 */
export function solverContract(
  name,
  { solve, solveAsync, options = () => ({}), tolerance = 1e-3 },
) {
  const run = (problem, A = problem.A, more = {}) =>
    solve(A, problem.y, { ...options(problem), ...more });

  function expectRecovered(problem, A = problem.A) {
    const result = run(problem, A);
    expectClose(result.x, problem.x, tolerance);
    expect(result.converged).toBe(true);
    return result;
  }

  function scaled(problem, aScale, yScale) {
    const { A, x, y } = problem;
    return {
      ...problem,
      A: { ...A, data: times(A.data, aScale) },
      x: times(x, yScale / aScale),
      y: times(y, yScale),
    };
  }

  describe.each(PRECISIONS)(`${name} keeps the contract in $name`, ({ Floats, epsilon }) => {
    const problem = sparseProblem(61, 127, 6, 1, Floats);
    const { A, y } = problem;

    it.each([
      ['a matrix', (matrix) => matrix],
      ['a built-in operator', builtInOperator],
      ["a user's operator", usersOperator],
    ])('recovers a sparse vector through %s, at any scale', (_, form) => {
      for (const [aScale, yScale] of [
        [1, 1],
        [1, 1e-20],
        [1, 1e20],
        [1e-20, 1],
        [1e20, 1],
        [1e-20, 1e-20],
        [100, 1e-6],
      ]) {
        const each = scaled(problem, aScale, yScale);
        const { x, residualNorm, iterations } = expectRecovered(each, form(each.A));
        expect(x).toBeInstanceOf(Floats);
        expect(iterations).toBeGreaterThan(0);
        const mismatch = residualNorm - Math.hypot(...residual(each.A, each.y, x));
        expect(Math.abs(mismatch)).toBeLessThan(50 * epsilon * Math.hypot(...each.y));
      }
    });

    it('recovers at random shapes and scales', () => {
      const exponent = fc.integer({ min: -15, max: 15 });
      const sizes = [fc.integer({ min: 48, max: 90 }), fc.integer({ min: 30, max: 150 })];
      const seeds = fc.integer({ min: 0, max: 1e6 });
      fc.assert(
        fc.property(...sizes, seeds, exponent, exponent, (rows, cols, seed, a, b) => {
          const base = sparseProblem(rows, cols, 1 + (seed % 4), seed, Floats);
          expectRecovered(scaled(base, 10 ** a, 10 ** b));
        }),
        { ...PROPERTY, numRuns: 15 },
      );
    });

    it('gives finite values of the right shape for the smallest problems', () => {
      for (const rows of [1, 2, 3, 5]) {
        for (const cols of [1, 2, 3, 5]) {
          const { x, residualNorm } = run(sparseProblem(rows, cols, 1, rows + cols, Floats));
          expect(x).toHaveLength(cols);
          expect([...x, residualNorm].every(Number.isFinite)).toBe(true);
        }
      }
    });

    it('recovers through a matrix of zeros and ones', () => {
      const { A: signed } = sparseProblem(64, 128, 8, 2, Floats);
      const masks = { ...signed, data: signed.data.map((value) => Number(value > 0)) };
      const x = sparseVector(128, 8, 2, Floats);
      expectRecovered({ A: masks, x, y: Floats.from(slowProduct(masks, x)), sparsity: 8 });
    });

    it('gives zeros at once for y = 0', () => {
      expect(solve(A, new Floats(A.rows), options(problem))).toMatchObject({
        x: new Floats(A.cols),
        iterations: 0,
        converged: true,
        residualNorm: 0,
      });
    });

    it('gives zeros for A = 0', () => {
      const { x } = run(problem, { ...A, data: new Floats(A.data.length) });
      expect(x.every((value) => value === 0)).toBe(true);
    });

    it('leaves its inputs unchanged', () => {
      const each = scaled(problem, 1e5, 1e-5);
      const before = structuredClone(each);
      run(each);
      expect(each).toEqual(before);
    });

    it('names the index of a value that is not finite', () => {
      for (const bad of [NaN, Infinity]) {
        expect(() => solve(A, y.with(7, bad), options(problem))).toThrow(/y\[7\]/);
        expect(() => run(problem, { ...A, data: A.data.with(9, bad) })).toThrow(/A\.data\[9\]/);
      }
    });
  });

  describe(`${name} keeps the contract`, () => {
    const problem = sparseProblem(61, 127, 6, 1);
    const { A, y } = problem;

    it('computes in Float32 only if y and the matrix both are', () => {
      const narrow = { ...A, data: Float32Array.from(A.data) };
      expect(solve(A, Float32Array.from(y), options(problem)).x).toBeInstanceOf(Float64Array);
      expect(solve(narrow, [...y], options(problem)).x).toBeInstanceOf(Float64Array);
    });

    it('refuses a wrong length, a wrong kind of A and a misspelt option', () => {
      expect(() => solve(A, y.slice(1), options(problem))).toThrow(/y: expected 61 values, got 60/);
      expect(() => run(problem, [[1]])).toThrow(/A: expected a Matrix or a LinearOperator/);
      expect(() => run(problem, A, { tolerence: 1 })).toThrow(/tolerence/);
    });

    it("refuses a user's operator with a false adjoint or non-finite results", () => {
      const operator = usersOperator(A);
      const doubled = { ...operator, adjoint: (v) => times(operator.adjoint(v), 2) };
      expect(() => run(problem, doubled)).toThrow(/dotTest/);
      let calls = 0;
      const failing = { ...operator, apply: (v) => times(operator.apply(v), calls++ ? NaN : 1) };
      expect(() => run(problem, failing)).toThrow(expect.toSatisfy(isSparsightError));
    });

    it('reports progress, and stops when asked', () => {
      const seen = [];
      run(problem, A, { onProgress: (progress) => seen.push(progress) });
      expect(seen.map(({ iteration }) => iteration)).toEqual(seen.map((_, i) => i + 1));
      expect(seen.at(-1).residual).toBeLessThan(seen[0].residual);
      let calls = 0;
      const stopped = run(problem, A, { onProgress: () => (calls++, 'stop') });
      expect([calls, stopped.converged]).toEqual([1, false]);
    });

    it('gives the same result asynchronously, and can be aborted', async () => {
      expect(await solveAsync(A, y, options(problem))).toEqual(run(problem));
      const controller = new AbortController();
      const aborted = solveAsync(A, y, {
        ...options(problem),
        signal: controller.signal,
        onProgress: () => controller.abort(new Error('enough')),
      });
      await expect(aborted).rejects.toThrow('enough');
    });
  });
}
