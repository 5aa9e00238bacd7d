import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { polarFactor, qr, svd, symmetricEigen } from '../../src/index.js';
import { expectClose, PRECISIONS, PROPERTY, transposed } from '../support/arrays.js';
import {
  diagonalMatrix,
  fromEntries,
  identity,
  randomMatrix,
  scaled,
  slowMatmul,
} from '../support/matrices.js';

const triple = (A, values, B) => slowMatmul(slowMatmul(A, diagonalMatrix(values)), B);

/** A matrix with the given singular values. */
function withSpectrum(rows, cols, valueAt) {
  const values = Array.from({ length: Math.min(rows, cols) }, (_, i) => valueAt(i));
  const [U, V] = [rows, cols].map((size, seed) => qr(randomMatrix(size, values.length, seed)).q);
  return { values, matrix: triple(U, values, transposed(V)) };
}

const HARD = {
  zero: fromEntries(9, 6, () => 0),
  constant: fromEntries(70, 45, () => 3),
  identity: identity(40),
  hilbert: fromEntries(50, 50, (i, j) => 1 / (i + j + 1)),
  'rank 3': slowMatmul(randomMatrix(60, 3, 1), randomMatrix(3, 75, 2)),
  'repeated and empty columns': fromEntries(80, 37, (i, j) => (j % 5 ? Math.sin(i * (j % 7)) : 0)),
  graded: withSpectrum(90, 70, (i) => 0.6 ** i).matrix,
  clustered: withSpectrum(70, 70, (i) => (i < 35 ? 1 : 1 / 8) - 1e-9 * i).matrix,
  'columns of many scales': fromEntries(30, 20, (i, j) => Math.cos(i * i + j * i) * 0.01 ** j),
  wilkinson: fromEntries(61, 61, (i, j) =>
    i === j ? Math.abs(i - 30) : Number(Math.abs(i - j) === 1),
  ),
  'second differences': fromEntries(100, 100, (i, j) => [2, -1][Math.abs(i - j)] ?? 0),
};

describe.each(PRECISIONS)('$name', ({ Floats, epsilon }) => {
  const tolerance = 100 * epsilon;
  const expectOrthonormalRows = (Q) =>
    expectClose(slowMatmul(Q, transposed(Q)).data, identity(Q.rows).data, tolerance);
  const expectFalling = (values) => expect(values).toEqual(values.toSorted((a, b) => b - a));

  function checkAll(matrix, scale = 1) {
    const A = scaled(matrix, scale, Floats);
    const { q, r } = qr(A);
    expectOrthonormalRows(transposed(q));
    expectClose(slowMatmul(q, r).data, A.data, tolerance);
    const sideOf = (i) => (i % r.cols) - Math.floor(i / r.cols);
    expect(
      r.data.every((value, i) => sideOf(i) > 0 || (sideOf(i) < 0 ? value === 0 : value >= 0)),
    ).toBe(true);

    const { u, s, vt } = svd(A);
    expect(s).toBeInstanceOf(Floats);
    expectOrthonormalRows(transposed(u));
    expectOrthonormalRows(vt);
    expectFalling(s);
    expectClose(triple(u, s, vt).data, A.data, tolerance);

    const size = s.length;
    const at = (i, j) => A.data[Math.max(i, j) * A.cols + Math.min(i, j)];
    const symmetric = scaled(fromEntries(size, size, at), 1, Floats);
    const { values, vectors } = symmetricEigen(symmetric);
    expectOrthonormalRows(vectors);
    expectFalling(values);
    expectClose(triple(vectors, values, transposed(vectors)).data, symmetric.data, tolerance);
    expect(A).toEqual(scaled(matrix, scale, Floats));
  }

  test('random shapes at any scale', () => {
    const side = fc.oneof(fc.integer({ min: 1, max: 5 }), fc.integer({ min: 6, max: 70 }));
    const extreme = Floats === Float32Array ? 1e30 : 1e290;
    const scale = fc.constantFrom(1, 3e4, 1e-4, extreme, 1 / extreme);
    fc.assert(
      fc.property(side, side, scale, (rows, cols, factor) =>
        checkAll(randomMatrix(rows, cols, 1), factor),
      ),
      PROPERTY,
    );
  });

  test.each(Object.keys(HARD))('%s', (name) => checkAll(HARD[name]));

  // In Float64, the reference's own long sums would be the larger error.
  if (Floats === Float32Array)
    test('long columns whose rounding errors all lean one way', () => {
      checkAll(fromEntries(70000, 3, (i, j) => 1.1 + (i % (j + 2) === 0 ? 0.01 : 0)));
    });

  test('the eigenvalues of second differences', () => {
    const { values } = symmetricEigen(scaled(HARD['second differences'], 1, Floats));
    expectClose(
      values,
      Array.from(values, (_, i) => 2 + 2 * Math.cos((Math.PI * (i + 1)) / 101)),
      tolerance,
    );
  });

  test.each([
    ['exactly low rank', 1, (i) => Math.max(0, 2 - i)],
    ['falling fast', 1e20, (i) => 0.5 ** i],
    ['falling slowly', 1e-20, (i) => 1 / (1 + i)],
    ['nearly flat', 1, (i) => 1 - i / 1000],
    ['zero', 1, () => 0],
  ])('the leading terms of a spectrum that is %s', (_, scale, valueAt) => {
    const { values, matrix } = withSpectrum(170, 150, (i) => scale * valueAt(i));
    for (const A of [matrix, transposed(matrix)]) {
      const { u, s, vt } = svd(scaled(A, 1, Floats), { rank: 3 });
      expectClose(s, values.slice(0, 3), tolerance);
      expectOrthonormalRows(transposed(u));
      expectOrthonormalRows(vt);
      const residualTolerance = Floats === Float32Array ? 2e-5 : 2e-12;
      expectClose(
        slowMatmul(transposed(u), A).data,
        slowMatmul(diagonalMatrix(s), vt).data,
        residualTolerance,
      );
      expectClose(
        slowMatmul(A, transposed(vt)).data,
        slowMatmul(u, diagonalMatrix(s)).data,
        tolerance,
      );
    }
  });

  test('the polar factor undoes a positive definite stretch', () => {
    const { q } = qr(randomMatrix(50, 20, 1));
    const root = randomMatrix(20, 60, 2);
    const A = scaled(slowMatmul(q, slowMatmul(root, transposed(root))), 1e-20, Floats);
    expectClose(polarFactor(A).data, q.data, tolerance);
    expectClose(polarFactor(transposed(A)).data, transposed(q).data, tolerance);
    expectOrthonormalRows(polarFactor(scaled(HARD['rank 3'], 1, Floats)));
  });
});

test('bad input is named', () => {
  const A = { rows: 2, cols: 2, data: [1, 2, 3, 4] };
  expect(() => symmetricEigen(A)).toThrow('a symmetric matrix, got 2 at (0, 1) and 3 at (1, 0)');
  expect(() => symmetricEigen(randomMatrix(2, 3, 1))).toThrow('a square matrix, got 2 x 3');
  expect(() => svd(A, { rank: 3 })).toThrow(
    'rank: expected an integer that is at least 1 and at most 2',
  );
  for (const decompose of [qr, svd, polarFactor, symmetricEigen]) {
    expect(() => decompose({ ...A, data: [1, 2, NaN, 4] })).toThrow('A.data[2]');
    expect(() => decompose([1, 2])).toThrow(TypeError);
  }
});
