import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Random } from '../../src/linalg/random.js';
import { cosamp, cosampAsync } from '../../src/index.js';
import { PLAIN_MODEL, treeModel } from '../../src/solvers/greedy/models.js';
import { withScope } from '../../src/wasm/scope.js';
import {
  expectClose,
  normals,
  PRECISIONS,
  PROPERTY,
  relativeError,
  slowProduct,
} from '../support/arrays.js';
import { solverContract } from './contract.js';
import {
  correlations,
  gaussianMatrix,
  largeProblem,
  sparseProblem,
  supportOf,
  withNoise,
} from './problems.js';

solverContract('cosamp', {
  solve: cosamp,
  solveAsync: cosampAsync,
  options: ({ sparsity }) => ({ sparsity }),
  tolerance: 1e-5,
});

const binaryTree = (length) => Int32Array.from({ length }, (_, node) => (node - 1) >> 1);

describe('cosamp', () => {
  it('recovers more non-zeros than a third of the rows', () => {
    for (const seed of [1, 2, 3]) {
      const { A, x, y } = sparseProblem(100, 140, 40, seed);
      expectClose(cosamp(A, y, { sparsity: 40 }).x, x, 1e-10);
    }
  });

  it('ends at a least-squares fit of noisy readings, and says whether it met sigma', () => {
    const { A, x, y } = withNoise(sparseProblem(60, 120, 6, 1), 0.01);
    const result = cosamp(A, y, { sparsity: 6 });
    const slopes = correlations(A, y, result.x);
    expect(supportOf(result.x)).toEqual(supportOf(x));
    for (const index of supportOf(x)) expect(Math.abs(slopes[index])).toBeLessThan(1e-10);
    const met = (sigma) => cosamp(A, y, { sparsity: 6, sigma }).converged;
    expect([undefined, 1e-3, 0.1].map(met)).toEqual([false, false, true]);
  });

  it.each(PRECISIONS)(
    'converges without sigma only on the right answer, in $name',
    ({ Floats }) => {
      const outcomes = Array.from({ length: 20 }, (_, seed) => {
        const { A, x, y, sparsity } = sparseProblem(30, 120, 3 + (seed % 12), seed, Floats);
        const result = cosamp(A, y, { sparsity });
        expect(result.converged).toBe(relativeError(result.x, x) < 1e-4);
        return result.converged;
      });
      expect(new Set(outcomes).size).toBe(2);
    },
  );

  it('starts from an estimate', () => {
    const { A, x, y } = sparseProblem(30, 200, 14, 1);
    expectClose(cosamp(A, y, { sparsity: 14, initial: x.map(Math.sign) }).x, x, 1e-10);
  });

  it.each(PRECISIONS)('recovers through a large operator in $name', ({ Floats, epsilon }) => {
    const { A, x, y, sparsity } = largeProblem(2000, 8192, 300, Floats);
    expectClose(cosamp(A, y, { sparsity }).x, x, 100 * epsilon);
  });

  function expectModelHelps(rows, cols, support, model) {
    const values = normals(cols, 2);
    const x = values.map((value, j) => (support.includes(j) ? value + Math.sign(value) : 0));
    const A = gaussianMatrix(rows, cols, 1);
    const [y, sparsity] = [slowProduct(A, x), support.length];
    expectClose(cosamp(A, y, { sparsity, ...model }).x, x, 1e-10);
    expect(relativeError(cosamp(A, y, { sparsity }).x, x)).toBeGreaterThan(0.1);
  }

  it('needs fewer readings for blocks', () => {
    const support = [3, 20, 41].flatMap((block) =>
      Array.from({ length: 10 }, (_, i) => 10 * block + i),
    );
    expectModelHelps(90, 600, support, { blockSize: 10 });
  });

  it('needs fewer readings for a tree', () => {
    const random = new Random(1);
    const support = [0];
    while (support.length < 30) {
      const child = 2 * support[random.below(support.length)] + 1 + random.below(2);
      if (child < 1023 && !support.includes(child)) support.push(child);
    }
    expectModelHelps(100, 1023, support, { parents: binaryTree(1023) });
  });

  it('names what is wrong with a model', () => {
    const { A, y } = sparseProblem(8, 12, 2, 1);
    expect(() => cosamp(A, y, {})).toThrow(/sparsity/);
    expect(() => cosamp(A, y, { sparsity: 2, blockSize: 4 })).toThrow(/counts entries/);
    expect(() => cosamp(A, y, { sparsity: 2, parents: binaryTree(12).with(3, 3) })).toThrow(
      /parents\[3\]/,
    );
    expect(() => cosamp(A, y, { sparsity: 2, blockSize: 2, parents: binaryTree(12) })).toThrow(
      /both/,
    );
  });
});

describe('sparsity models', () => {
  const vectors = fc.array(fc.integer({ min: -6, max: 6 }), { minLength: 1, maxLength: 40 });
  const select = (model, kind, x, size) =>
    withScope((scope) => [...model(scope).select(scope.copy(kind, x), size)]);

  it.each(['f32', 'f64'])(
    'the plain one takes the largest non-zeros, ties first, in %s',
    (kind) => {
      fc.assert(
        fc.property(vectors, fc.integer({ min: 1, max: 45 }), (x, size) => {
          const sorted = supportOf(x).sort((i, j) => Math.abs(x[j]) - Math.abs(x[i]));
          expect(select(() => PLAIN_MODEL, kind, x, size).sort()).toEqual(
            sorted.slice(0, size).sort(),
          );
        }),
        PROPERTY,
      );
    },
  );

  it('the tree takes parents with their children, and all of a vector that fits', () => {
    fc.assert(
      fc.property(vectors, fc.integer({ min: 1, max: 45 }), (x, size) => {
        const parents = binaryTree(x.length);
        const nodes = select((scope) => treeModel(scope, parents), 'f64', x, size);
        expect(nodes.length).toBeLessThanOrEqual(size);
        for (const node of nodes) expect([-1, ...nodes]).toContain(parents[node]);
        if (size >= x.length) expect(nodes).toEqual(expect.arrayContaining(supportOf(x)));
      }),
      PROPERTY,
    );
  });

  it('the tree reaches a large value through small ones', () => {
    expect(
      select((scope) => treeModel(scope, binaryTree(7)), 'f64', [1, 2, 0, 2, 2, 0, 9], 3).sort(),
    ).toEqual([0, 2, 6]);
  });
});
