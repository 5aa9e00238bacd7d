import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Random } from '../../src/linalg/random.js';
import {
  admira,
  admiraAsync,
  selectionOperator,
  sparcs,
  sparcsAsync,
  svd,
} from '../../src/index.js';
import {
  expectClose,
  normals,
  PRECISIONS,
  PROPERTY,
  relativeError,
  slowProduct,
} from '../support/arrays.js';
import { randomMatrix, slowMatmul } from '../support/matrices.js';

const lowRankMatrix = (rows, cols, rank, seed) =>
  slowMatmul(randomMatrix(rows, rank, seed), randomMatrix(rank, cols, seed + 1)).data;

describe.each(PRECISIONS)('in $name', ({ Floats, epsilon }) => {
  const shape = { rows: 14, cols: 21, rank: 2 };
  const lowRank = lowRankMatrix(14, 21, 2, 1);
  const A = randomMatrix(220, 14 * 21, 3, Floats);

  it.each([1e-20, 1, 1e20])('admira recovers a matrix of scale %d', (scale) => {
    const x = lowRank.map((value) => scale * value);
    const result = admira(A, Floats.from(slowProduct(A, x)), shape);
    expect(result.x).toBeInstanceOf(Floats);
    expectClose(result.x, x, 1000 * epsilon);
    expect(result.converged).toBe(true);
  });

  it('sparcs tells the two parts apart', async () => {
    const sparse = new Float64Array(A.cols);
    const size = Math.max(...lowRank);
    new Random(4).sample(A.cols, 8).forEach((index, k) => (sparse[index] = size * (-1) ** k));
    const y = Floats.from(
      slowProduct(
        A,
        lowRank.map((value, i) => value + sparse[i]),
      ),
    );
    const result = sparcs(A, y, { ...shape, sparsity: 8 });
    expectClose(result.lowRank, lowRank, 1000 * epsilon);
    expectClose(result.sparse, sparse, 1000 * epsilon);
    expect(await sparcsAsync(A, y, { ...shape, sparsity: 8 })).toEqual(result);
  });
});

it('completes a matrix from a third of its entries, to within their noise', async () => {
  const x = lowRankMatrix(60, 50, 2, 5);
  const A = selectionOperator(new Random(6).sample(3000, 1000), { length: 3000 });
  const noise = normals(1000, 7);
  const y = A.apply(x).map((value, i) => value + 0.001 * Math.max(...x) * noise[i]);
  const result = await admiraAsync(A, y, { rows: 60, cols: 50, rank: 2 });
  expect(relativeError(result.x, x)).toBeLessThan(0.02);
});

it('gives the truncated SVD when it sees every entry, at any shape', () => {
  const side = fc.integer({ min: 1, max: 9 });
  fc.assert(
    fc.property(side, side, side, fc.nat(), (rows, cols, most, seed) => {
      const rank = Math.min(rows, cols, most);
      const matrix = randomMatrix(rows, cols, seed);
      const all = selectionOperator([...matrix.data.keys()], { length: rows * cols });
      const { residualNorm } = admira(all, matrix.data, { rows, cols, rank });
      expect(residualNorm).toBeCloseTo(Math.hypot(...svd(matrix).s.subarray(rank)), 8);
    }),
    PROPERTY,
  );
});

it('gives zeros for zeros, and names bad options', () => {
  const [A, y] = [randomMatrix(4, 6, 1), [0, 0, 0, 0]];
  const { x, lowRank, sparse } = sparcs(A, y, { rows: 2, cols: 3, rank: 1, sparsity: 1 });
  expect([...x, ...lowRank, ...sparse]).toEqual(Array(18).fill(0));
  expect(() => admira(A, y, { rows: 2, cols: 2, rank: 1 })).toThrow(/A.cols/);
  expect(() => admira(A, y, { rows: 2, cols: 3, rank: 3 })).toThrow(/rank/);
  expect(() => sparcs(A, y, { rows: 2, cols: 3, rank: 1 })).toThrow(/sparsity/);
});
