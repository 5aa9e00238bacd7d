import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Random } from '../../src/linalg/random.js';
import {
  completeMatrix,
  completeMatrixAsync,
  robustPca,
  robustPcaAsync,
  svd,
} from '../../src/index.js';
import { expectClose, PRECISIONS, PROPERTY, relativeError, transposed } from '../support/arrays.js';
import { fromEntries, randomMatrix, scaled, slowMatmul } from '../support/matrices.js';

/** `size(k)` scales component k, and `weight(i)` both row i and column i. */
function lowRank(rows, cols, rank, { seed = 1, size = () => 1, weight = () => 1, mean = 0 } = {}) {
  const [U, V] = [rows, cols].map((side, i) => randomMatrix(side, rank, 2 * seed + i));
  const left = fromEntries(rows, rank, (i, k) => U.data[i * rank + k] * size(k) * weight(i));
  const X = slowMatmul(
    left,
    fromEntries(rank, cols, (k, j) => V.data[j * rank + k] * weight(j)),
  );
  return { ...X, data: X.data.map((value) => value + mean) };
}

function observe(X, { share = 1, noise = 0, outliers = 0, outlier = (u) => 20 * (u - 0.5) }) {
  const random = new Random(7);
  const spoil = (value) =>
    value + noise * random.normal() + (random.uniform() < outliers ? outlier(random.uniform()) : 0);
  return { ...X, data: X.data.map((value) => (random.uniform() < share ? spoil(value) : NaN)) };
}

const METHODS = [
  {
    name: 'completeMatrix',
    solve: completeMatrix,
    solveAsync: completeMatrixAsync,
    key: 'x',
    damage: { share: 0.5 },
  },
  {
    name: 'robustPca',
    solve: robustPca,
    solveAsync: robustPcaAsync,
    key: 'lowRank',
    damage: { share: 0.9, outliers: 0.08 },
  },
];

describe.each(METHODS)('$name', ({ solve, solveAsync, key, damage }) => {
  const X = lowRank(70, 55, 3);
  const Y = observe(X, damage);

  it.each(PRECISIONS)('recovers a matrix and its rank at any scale in $name', ({ Floats }) => {
    for (const scale of [1e-30, 1, 1e30]) {
      const input = scaled(Y, scale, Floats);
      const before = structuredClone(input);
      const result = solve(input);
      expect(result).toMatchObject({ rank: 3, converged: true });
      expect(result[key].data).toBeInstanceOf(Floats);
      expectClose(result[key].data, scaled(X, scale).data, 1e-4);
      expectClose(slowMatmul(result.left, transposed(result.right)).data, result[key].data, 1e-6);
      expect(input).toEqual(before);
    }
  });

  it('recovers at random shapes', () => {
    const side = fc.integer({ min: 45, max: 90 });
    fc.assert(
      fc.property(
        side,
        side,
        fc.integer({ min: 1, max: 4 }),
        fc.nat(),
        (rows, cols, rank, seed) => {
          const truth = lowRank(rows, cols, rank, { seed });
          expectClose(solve(observe(truth, damage))[key].data, truth.data, 1e-4);
        },
      ),
      { ...PROPERTY, numRuns: 12 },
    );
  });

  it.each([
    ['a long, thin shape', 2, lowRank(36, 400, 2)],
    ['a large mean', 4, lowRank(70, 55, 3, { mean: 50 })],
    ['components a thousand times apart', 4, lowRank(70, 55, 4, { size: (k) => 10 ** -k })],
    [
      'rows and columns of unlike sizes',
      3,
      lowRank(70, 55, 3, { weight: (i) => 2 ** ((i % 4) - 2) }),
    ],
  ])('copes with %s', (_, rank, truth) => {
    const result = solve(observe(truth, damage));
    expect(result.rank).toBe(rank);
    expectClose(result[key].data, truth.data, 1e-4);
  });

  it.each(PRECISIONS)('copes with sizes that are orders apart in $name', ({ Floats }) => {
    for (const seed of [1, 2, 3]) {
      const logs = randomMatrix(1, 70, 50 + seed).data;
      const truth = lowRank(70, 55, 4, { seed, weight: (i) => Math.exp(2 * logs[i]) });
      const result = solve(scaled(observe(truth, damage), 1, Floats));
      expect(result).toMatchObject({ rank: 4, converged: true });
      expectClose(result[key].data, truth.data, 1e-4);
    }
  });

  it('lets no component hide in a missing block', () => {
    for (const seed of [1, 2, 3, 4]) {
      const truth = lowRank(70, 55, 1 + seed, { seed });
      const { data } = observe(truth, { ...damage, share: 1 });
      const result = solve(
        fromEntries(70, 55, (i, j) => (i < 35 && j < 28 ? NaN : data[i * 55 + j])),
      );
      expect(result).toMatchObject({ rank: 1 + seed, converged: true });
      expectClose(result[key].data, truth.data, 1e-4);
    }
  });

  it('learns the noise, and errs little more than the degrees of freedom demand', () => {
    const result = solve(observe(X, { ...damage, noise: 0.1 }));
    expect(result.rank).toBe(3);
    expect(result.noise).toBeCloseTo(0.1, 1.7);
    const least = 0.1 * Math.sqrt((3 * (70 + 55 - 3)) / damage.share);
    expectClose(result[key].data, X.data, (1.35 * least) / Math.hypot(...X.data));
  });

  it('gives an empty row the average of the other rows', () => {
    const { data } = solve({ ...Y, data: Y.data.slice().fill(NaN, 0, 55) })[key];
    expectClose(data.subarray(55), X.data.subarray(55), 1e-4);
    const others = fromEntries(1, 70, (_, i) => Number(i > 0) / 69);
    expectClose(data.subarray(0, 55), slowMatmul(others, X).data, 1e-4);
  });

  it('takes the rank as a bound', () => {
    expect([2, 3, 9].map((rank) => solve(Y, { rank }).rank)).toEqual([2, 3, 3]);
  });

  it('finds no components in zeros or in noise', () => {
    expect(solve({ rows: 2, cols: 2, data: [0, 0, NaN, 0] })).toMatchObject({
      [key]: { data: new Float64Array(4) },
      rank: 0,
      converged: true,
    });
    expect(solve(randomMatrix(70, 55, 3)).rank).toBe(0);
  });

  it('gives finite values for the smallest shapes, and owns up to too few entries', () => {
    for (const { Floats } of PRECISIONS)
      for (const rows of [1, 2, 3, 5])
        for (const cols of [1, 2, 3, 5]) {
          const { [key]: x, noise } = solve(randomMatrix(rows, cols, rows + cols, Floats));
          expect([...x.data, noise].filter(Number.isFinite)).toHaveLength(rows * cols + 1);
        }
    expect(solve({ rows: 2, cols: 2, data: [1, NaN, NaN, 2] }).converged).toBe(false);
  });

  it('names a bad argument', () => {
    expect(() => solve({ ...Y, data: Y.data.with(9, Infinity) })).toThrow(/Y\.data\[9\]/);
    expect(() => solve({ rows: 1, cols: 1, data: [NaN] })).toThrow(/known entry/);
    expect(() => solve({ ...Y, rows: 2 })).toThrow(/Y\.data/);
    expect(() => solve(Y, { rank: 56 })).toThrow(/rank/);
    expect(() => solve(Y, { tolerence: 1 })).toThrow(/tolerence/);
  });

  it('reports progress, stops when asked, and runs asynchronously', async () => {
    const seen = [];
    const result = solve(Y, { onProgress: ({ residual }) => seen.push(residual) });
    expect(seen).toHaveLength(result.iterations);
    expect(seen.at(-1)).toBeLessThan(seen[0] / 1000);
    for (const options of [{ onProgress: () => 'stop' }, { maxIterations: 1 }])
      expect(solve(Y, options)).toMatchObject({ iterations: 1, converged: false });
    expect(await solveAsync(Y)).toEqual(result);
    const controller = new AbortController();
    const onProgress = () => controller.abort(new Error('enough'));
    await expect(solveAsync(Y, { signal: controller.signal, onProgress })).rejects.toThrow(
      'enough',
    );
  });
});

it('completes a small multiplication table', () => {
  const { x } = completeMatrix({ rows: 3, cols: 3, data: [1, 2, 3, 2, 4, 6, 3, 6, NaN] });
  expect(x.data[8]).toBeCloseTo(9, 3);
});

it('denoises a whole matrix better than the truncated SVD of the true rank', () => {
  const X = lowRank(70, 55, 3);
  const Y = observe(X, { noise: 2 });
  const { u: U, s, vt } = svd(Y, { rank: 3 });
  const truncated = slowMatmul({ ...U, data: U.data.map((u, i) => u * s[i % 3]) }, vt);
  expectClose(completeMatrix(Y).x.data, X.data, relativeError(truncated.data, X.data));
});

it.each([
  ['none', 0, () => 0],
  ['small', 0.1, (u) => 0.1 + u],
  ['many, and all alike', 0.25, () => 10],
  ['near the largest Float32', 0.1, () => 1e37],
])('robustPca finds outliers that are %s', (_, outliers, outlier) => {
  const X = lowRank(70, 55, 3);
  const Y = scaled(observe(X, { outliers, outlier }), 1, Float32Array);
  const truth = Y.data.map((value, i) => value - Math.fround(X.data[i]));
  const { lowRank: found, sparse, outlierRate } = robustPca(Y);
  expectClose(found.data, X.data, 1e-4);
  expectClose(sparse.data, truth, 1e-4);
  expect(outlierRate).toBeCloseTo(truth.filter(Boolean).length / truth.length, 2);
});

it('robustPca keeps no spare component when half the matrix is missing as one block', () => {
  for (const seed of [1, 2, 3, 4, 5, 6]) {
    const truth = lowRank(100, 90, 1 + (seed % 3), { seed });
    const { data } = observe(truth, { outliers: 0.05 });
    const result = robustPca(
      fromEntries(100, 90, (i, j) => (i < 71 && j < 64 ? NaN : data[i * 90 + j])),
    );
    expect(result).toMatchObject({ rank: 1 + (seed % 3), converged: true });
    expectClose(result.lowRank.data, truth.data, 1e-4);
  }
});

it('counts it as noise if every entry looks like an outlier', () => {
  const { noise, outlierRate } = robustPca({ rows: 1, cols: 2, data: [-388367.66, 9.5] });
  expect(noise).toBeLessThan(4e5);
  expect(outlierRate).toBeLessThan(1);
});
