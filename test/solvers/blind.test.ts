import { describe, expect, it } from 'vitest';
import { Random } from '../../src/linalg/random.js';
import {
  blindBlockDiagonal,
  blindBlockDiagonalAsync,
  blindFiniteSet,
  blindFiniteSetAsync,
  blindSparseBasis,
  blindSparseBasisAsync,
  polarFactor,
} from '../../src/index.js';
import { expectClose, normals, PRECISIONS, relativeError, transposed } from '../support/arrays.js';
import {
  asFunctions,
  fromEntries,
  identity,
  randomMatrix,
  rowOf,
  scaled,
  slowMatmul,
} from '../support/matrices.js';

function sparseRows(rows, cols, count, seed) {
  const random = new Random(seed);
  const data = new Float64Array(rows * cols);
  for (let row = 0; row < rows; row++)
    for (const col of random.sample(cols, count)) data[row * cols + col] = random.normal();
  return { rows, cols, data };
}

const through = (map, rows) => slowMatmul(rows, transposed(map));
const rotation = (size, seed) => polarFactor(randomMatrix(size, size, seed));

const A = randomMatrix(28, 40, 1);
const bases = [2, 3, 4, 5, 6].map((seed) => rotation(40, seed));
const blocks = [7, 8, 9, 10].map((seed) => rotation(10, seed));
const blockBasis = fromEntries(40, 40, (i, j) =>
  Math.floor(i / 10) === Math.floor(j / 10)
    ? blocks[Math.floor(i / 10)].data[(i % 10) * 10 + (j % 10)]
    : 0,
);
const dictionary = randomMatrix(40, 60, 11);

function shareRecovered(x, X, tolerance) {
  const rows = Array.from({ length: X.rows }, (_, row) => row);
  return (
    rows.filter((row) => relativeError(rowOf(x, row), rowOf(X, row)) < tolerance).length / X.rows
  );
}

describe.each([
  {
    solve: blindFiniteSet,
    solveAsync: blindFiniteSetAsync,
    options: { bases },
    X: through(bases[3], sparseRows(20, 40, 3, 1)),
  },
  {
    solve: blindSparseBasis,
    solveAsync: blindSparseBasisAsync,
    options: { dictionary },
    X: through(dictionary, slowMatmul(sparseRows(100, 40, 2, 2), sparseRows(40, 60, 2, 3))),
  },
  {
    solve: blindBlockDiagonal,
    solveAsync: blindBlockDiagonalAsync,
    options: { blockSize: 10, sparsity: 2 },
    X: through(blockBasis, sparseRows(300, 40, 2, 4)),
  },
])('$solve.name', ({ solve, solveAsync, options, X }) => {
  const Y = through(A, X);

  it.each(PRECISIONS)('recovers the signals at any scale in $name', ({ Floats }) => {
    for (const [aScale, yScale] of [
      [1, 1],
      [1e-20, 1],
      [1e20, 1e20],
      [1, 1e-20],
    ]) {
      const inputs = [scaled(A, aScale, Floats), scaled(Y, yScale, Floats)];
      const before = structuredClone(inputs);
      const { x, converged } = solve(...inputs, options);
      expect(x.data).toBeInstanceOf(Floats);
      // OMP misses a few signals. With no `sparsity` to stop at, that shows.
      const allRight = shareRecovered(x, scaled(X, yScale / aScale), 1e-3) === 1;
      expect(converged).toBe(allRight || 'sparsity' in options);
      expect(shareRecovered(x, scaled(X, yScale / aScale), 1e-3)).toBeGreaterThanOrEqual(0.95);
      expect(inputs).toEqual(before);
    }
  });

  it("takes a user's operator, and states its residual", () => {
    const noise = normals(Y.data.length, 5);
    const noisy = { ...Y, data: Y.data.map((value, i) => value + 1e-3 * noise[i]) };
    const { x, residualNorm } = solve(asFunctions(A), noisy, options);
    expect(shareRecovered(x, X, 1e-2)).toBeGreaterThanOrEqual(0.9);
    const residual = through(A, x).data.map((value, i) => value - noisy.data[i]);
    expect(residualNorm).toBeCloseTo(Math.hypot(...residual), 8);
  });

  it('gives zeros for zeros', () => {
    for (const inputs of [
      [A, scaled(Y, 0)],
      [scaled(A, 0), Y],
    ])
      expect(solve(...inputs, options).x.data.every((value) => value === 0)).toBe(true);
  });

  it('names a bad argument', () => {
    expect(() => solve(A, { ...Y, data: Y.data.with(7, NaN) }, options)).toThrow(/Y\.data\[7\]/);
    expect(() => solve({ ...A, data: A.data.with(9, NaN) }, Y, options)).toThrow(/A\.data\[9\]/);
    expect(() => solve(A, X, options)).toThrow(/Y\.cols/);
    expect(() => solve(A, Y, { ...options, sparsity: 29 })).toThrow(/sparsity/);
    expect(() => solve(A, Y, { ...options, sparsty: 2 })).toThrow(/sparsty/);
    expect(() => solve(A, Y, {})).toThrow(new RegExp(Object.keys(options)[0]));
  });

  it('reports progress, and runs asynchronously', async () => {
    const seen = [];
    const result = solve(A, Y, { ...options, onProgress: ({ fraction }) => seen.push(fraction) });
    expect(seen.at(-1)).toBeGreaterThan(0);
    expect(await solveAsync(A, Y, options)).toEqual(result);
    const controller = new AbortController();
    const onProgress = () => controller.abort(new Error('enough'));
    await expect(
      solveAsync(A, Y, { ...options, signal: controller.signal, onProgress }),
    ).rejects.toThrow('enough');
  });
});

it.each([{}, { sparsity: 3 }, { sigma: 0.3 }])(
  'picks each true basis through noise, given %o',
  (rule) => {
    bases.forEach((basis, index) => {
      const Y = through(A, through(basis, sparseRows(4, 40, 3, index)));
      normals(Y.data.length, index).forEach((noise, i) => (Y.data[i] += 0.05 * noise));
      const result = blindFiniteSet(A, Y, { bases, ...rule });
      expect(result.index).toBe(index);
      expect([...result.excessBits].map(Math.sign)).toEqual(
        bases.map((_, i) => Number(i !== index)),
      );
    });
  },
);

it('learns the block basis itself, through masks of zeros and ones', () => {
  const masks = { ...A, data: A.data.map((value) => Number(value > 0)) };
  const Y = through(masks, through(blockBasis, sparseRows(300, 40, 2, 6)));
  const { basis, codes, x } = blindBlockDiagonal(masks, Y, { blockSize: 10, sparsity: 2 });
  const overlaps = slowMatmul(transposed(basis), blockBasis);
  expect(overlaps.data.filter((value) => Math.abs(value) > 1 - 1e-9)).toHaveLength(40);
  expectClose(through(basis, codes).data, x.data, 1e-12);
});

it('stops when asked, and refuses bases and blocks that do not fit', () => {
  const Y = randomMatrix(3, 28, 1);
  const onProgress = () => 'stop';
  expect(blindFiniteSet(A, Y, { bases, onProgress }).converged).toBe(false);
  expect(blindBlockDiagonal(A, Y, { blockSize: 10, sparsity: 2, onProgress })).toMatchObject({
    iterations: 1,
    converged: false,
  });
  expect(() => blindFiniteSet(A, Y, { bases: [bases[0], identity(3)] })).toThrow(
    /bases\[1\]\.rows/,
  );
  expect(() => blindBlockDiagonal(A, Y, { blockSize: 7, sparsity: 2 })).toThrow(/divisor/);
});

it('does not claim to have recovered signals that are sparse in nothing', () => {
  const [A, Y, basis] = [randomMatrix(24, 48, 1), randomMatrix(3, 24, 2), randomMatrix(48, 48, 3)];
  expect(blindSparseBasis(A, Y, { dictionary: basis }).converged).toBe(false);
  expect(blindFiniteSet(A, Y, { bases: [basis] }).converged).toBe(false);
});

it.each([
  ['sparse', true, 300, 2, 0],
  ['sparse, with noise', true, 300, 2, 0.1],
  ['dense', false, 300, 40, 0],
  ['less sparse than stated', false, 300, 3, 0],
  ['far less sparse', false, 300, 8, 0],
  ['so few that any basis fits', false, 3, 40, 0],
])(
  'blindBlockDiagonal on signals that are %s has converged: %s',
  (_, converged, count, atoms, noise) => {
    const Y = through(A, through(blockBasis, sparseRows(count, 40, atoms, 8)));
    normals(Y.data.length, 9).forEach((value, i) => (Y.data[i] += noise * value));
    expect(blindBlockDiagonal(A, Y, { blockSize: 10, sparsity: 2 }).converged).toBe(converged);
  },
);
