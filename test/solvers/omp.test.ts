import { describe, expect, it } from 'vitest';
import { compose, diagonalOperator, LimitError, omp, ompAsync } from '../../src/index.js';
import { expectClose, normals, PRECISIONS } from '../support/arrays.js';
import { solverContract } from './contract.js';
import cases from './fixtures/scikit-learn.json';
import {
  builtInOperator,
  gaussianMatrix,
  largeProblem,
  supportOf,
  usersOperator,
} from './problems.js';

const forms = { solve: omp, solveAsync: ompAsync, tolerance: 1e-5 };
solverContract('omp', forms);
solverContract('omp with several atoms a step', { ...forms, options: () => ({ atomsPerStep: 2 }) });

describe('omp', () => {
  it.each(cases)(
    "agrees with scikit-learn's answers %#",
    ({ A, y, sigma, ompOfSix, ompToSigma }) => {
      for (const form of [A, usersOperator(A)]) {
        expectClose(omp(form, y, { sparsity: 6 }).x, ompOfSix, 1e-12);
        expectClose(omp(form, y, { sigma }).x, ompToSigma, 1e-12);
      }
    },
  );

  it('does not need unit columns', () => {
    const { x } = omp({ rows: 2, cols: 2, data: [1, 10, 0, 10] }, [1, 0], { sparsity: 1 });
    expect([...x]).toEqual([1, 0]);
  });

  it('takes one of two equal columns', () => {
    const result = omp({ rows: 2, cols: 3, data: [1, 1, 0, 0, 0, 0] }, [2, 0], { sparsity: 2 });
    expect(result).toEqual({
      x: Float64Array.of(2, 0, 0),
      iterations: 1,
      converged: true,
      residualNorm: 0,
    });
  });

  it('takes sigma as a norm, never a square', () => {
    const A = { rows: 2, cols: 2, data: [1, 0, 0, 1] };
    expect([...omp(A, [3, 0.5], { sigma: 0.4 }).x]).toEqual([3, 0.5]);
    expect([...omp(A, [3, 0.5], { sigma: 0.5 }).x]).toEqual([3, 0]);
  });

  it('has not converged if no x meets sigma', () => {
    const result = omp({ rows: 2, cols: 1, data: [1, 0] }, [1, 1], { sigma: 0.5 });
    expect(result).toMatchObject({ converged: false, residualNorm: 1 });
  });

  it('names the limits on sparsity', () => {
    const tooMany = () => omp(gaussianMatrix(4, 8, 1), [0, 0, 0, 0], { sparsity: 9 });
    expect(tooMany).toThrow(RangeError);
    expect(tooMany).toThrow(/sparsity.*at most 4/);
    const ones = new Float32Array(9000).fill(1);
    expect(() => omp(diagonalOperator(ones), ones, { sparsity: 9000 })).toThrow(LimitError);
  });

  describe.each(PRECISIONS)('in $name', ({ Floats, epsilon }) => {
    it('takes the same atoms with the 8-bit screen as without, even in near ties', () => {
      for (const [rows, cols] of [
        [128, 256],
        [75, 443],
        [301, 110],
      ]) {
        const A = gaussianMatrix(rows, cols, rows, Floats);
        A.data.forEach((value, i) => {
          if ((i % cols) % 4 === 1) A.data[i] = 3 * A.data[i - 1] + 3e-3 * value;
        });
        const y = normals(rows, 3, Floats);
        const [screened, plain] = [A, builtInOperator(A)].map(
          (form) => omp(form, y, { sparsity: 25 }).x,
        );
        expect(supportOf(screened)).toEqual(supportOf(plain));
        expectClose(screened, plain, 100 * epsilon);
      }
    });

    it('takes the same atoms when columns are spiky or empty, and many pass the screen', () => {
      const [rows, cols] = [203, 401];
      const A = gaussianMatrix(rows, cols, 8, Floats);
      A.data.forEach(
        (value, i) => (A.data[i] = [value, value ** 5, 1e4 * value, 0][(i % cols) % 4]),
      );
      const y = normals(rows, 9, Floats);
      const [screened, plain] = [A, builtInOperator(A)].map((form) =>
        omp(form, y, { sparsity: 120 }),
      );
      expect(supportOf(screened.x)).toEqual(supportOf(plain.x));
    });

    it.each([1, 20])(
      'recovers through a large operator with uneven columns, %i a step',
      (atomsPerStep) => {
        const { A, x, y } = largeProblem(3000, 8192, 360, Floats);
        const gains = Floats.from(x, (_, j) => (j % 3 === 0 ? 30 : 1));
        const result = omp(compose([A, diagonalOperator(gains)]), y, { atomsPerStep });
        expectClose(
          result.x.map((value, j) => value * gains[j]),
          x,
          1000 * epsilon,
        );
        expect(result.converged).toBe(true);
      },
    );
  });
});
