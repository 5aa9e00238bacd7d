import { describe, expect, test } from 'vitest';
import { runSteps } from '../../src/core/iteration.js';
import {
  diagonalOperator,
  leastSquares,
  leastSquaresAsync,
  NumericalError,
  operatorNorm,
} from '../../src/index.js';
import { bindOperator } from '../../src/operators/bind.js';
import { leastSquaresSteps } from '../../src/operators/least-squares.js';
import { withScope } from '../../src/wasm/scope.js';
import { expectClose, normals, PRECISIONS, slowProduct, transposed } from '../support/arrays.js';
import { asFunctions, randomMatrix, scaled, slowMatmul } from '../support/matrices.js';

describe.each(PRECISIONS)('$name', ({ Floats }) => {
  const accuracy = Floats === Float32Array ? 1e-4 : 1e-10;

  test.each([
    [1, 1],
    [1e-20, 1],
    [1e20, 1],
    [1, 1e-20],
    [1, 1e20],
    [1e20, 1e20],
    [1e-20, 1e-20],
  ])('A scaled by %d and y by %d', (gain, level) => {
    const A = randomMatrix(50, 20, 1);
    const y = normals(50, 2);
    for (const damping of [0, 3]) {
      const result = leastSquares(
        scaled(A, gain),
        Floats.from(y, (value) => value * level),
        { damping: damping * gain },
      );
      expect(result.x).toBeInstanceOf(Floats);
      expect(result.converged).toBe(true);
      // The normal equations: Aᵀ·A·x + damping²·x = Aᵀ·y.
      const x = Float64Array.from(result.x, (value) => (value * gain) / level);
      const fit = slowProduct(A, x);
      const left = slowProduct(transposed(A), fit).map((value, i) => value + damping ** 2 * x[i]);
      expectClose(left, slowProduct(transposed(A), y), accuracy);
      expectClose(
        [result.residualNorm / level],
        [Math.hypot(...fit.map((value, i) => value - y[i]))],
        accuracy,
      );
    }
  });

  test('of many solutions it gives the shortest', () => {
    const deficient = slowMatmul(randomMatrix(40, 6, 1), randomMatrix(6, 30, 2));
    for (const A of [randomMatrix(15, 40, 1), deficient]) {
      const shortest = slowProduct(transposed(A), normals(A.rows, 3));
      const { x, converged } = leastSquares(A, Floats.from(slowProduct(A, shortest)));
      expect(converged).toBe(true);
      expectClose(x, shortest, accuracy);
    }
    const { x } = leastSquares({ rows: 2, cols: 2, data: [1, 1, 1, 1] }, Floats.of(1, 3));
    expectClose(x, [1, 1], accuracy);
  });

  test('nothing to fit gives zeros at once', () => {
    const A = { rows: 2, cols: 1, data: [1, 0] };
    const expected = { x: Floats.of(0), iterations: 0, converged: true };
    expect(leastSquares(A, Floats.of(0, 0))).toEqual({ ...expected, residualNorm: 0 });
    expect(leastSquares(A, Floats.of(0, 2))).toEqual({ ...expected, residualNorm: 2 });
  });

  test.each([1e-20, 1, 1e20])('the norm at scale %d', (scale) => {
    const matrix = { rows: 2, cols: 2, data: Floats.from([3, 0, 4, 5], (value) => value * scale) };
    expectClose([operatorNorm(matrix)], [Math.sqrt(45) * scale], accuracy);
  });
});

test('the norm is found at the edge of a continuous spectrum, and just beyond one', () => {
  const weights = Float64Array.from({ length: 5000 }, (_, i) => i / 4999);
  for (const top of [1, 1.03]) {
    weights[7] = top;
    const estimate = operatorNorm(diagonalOperator(weights));
    expect(estimate).toBeLessThanOrEqual(top + 1e-12);
    expect(estimate).toBeGreaterThan(top * (1 - 1e-3));
  }
  expect(operatorNorm({ rows: 1, cols: 2, data: [0, 0] })).toBe(0);
});

const A = randomMatrix(30, 20, 1);
const y = slowProduct(A, normals(20, 2));

test('a warm start that is already right takes no steps, and a wrong one is corrected', () => {
  withScope((scope) => {
    const [bound, readings] = [bindOperator(scope, 'f64', A), scope.copy('f64', y)];
    const solve = (x) => runSteps(leastSquaresSteps(x, bound, readings, { warmStart: true }));
    expect(solve(scope.copy('f64', normals(20, 2))).iterations).toBe(0);
    const x = scope.copy('f64', normals(20, 5));
    expect(solve(x).converged).toBe(true);
    expectClose(x.read(), normals(20, 2), 1e-10);
  });
});

test('an unfinished or misled run says so', async () => {
  expect(leastSquares(A, y, { maxIterations: 2 })).toMatchObject({
    iterations: 2,
    converged: false,
  });
  expect(leastSquares(A, y, { onProgress: () => 'stop' })).toMatchObject({
    iterations: 1,
    converged: false,
  });
  for (const factor of [0.5, 2])
    expect(leastSquares(asFunctions(A, factor), y).converged).toBe(false);
  expect(await leastSquaresAsync(A, y)).toEqual(leastSquares(A, y));
  await expect(leastSquaresAsync(A, y, { signal: AbortSignal.abort() })).rejects.toThrow('abort');
});

test('bad input is named', () => {
  expect(() => leastSquares(A, [1])).toThrow('y: expected 30 values, got 1');
  expect(() => leastSquares(A, y.with(4, NaN))).toThrow('y[4]');
  expect(() => leastSquares(A, y, { damping: -1 })).toThrow('damping');
  expect(() => leastSquares({ rows: 1, cols: 1, data: [1e-30] }, Float32Array.of(1e30))).toThrow(
    NumericalError,
  );
  expect(() => operatorNorm(A, { tolerance: NaN })).toThrow('tolerance');
});
