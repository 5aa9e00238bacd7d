// The internal routines, on blocks inside larger matrices whose other values must stay untouched.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { blockOf, rowOf, transposeInto } from '../../src/linalg/block.js';
import { factorCholesky, solveFactored, solveFactoredMany } from '../../src/linalg/cholesky.js';
import { conjugateGradients } from '../../src/linalg/conjugate-gradients.js';
import { gramOfColumns, gramOfRows, matrixProduct } from '../../src/linalg/product.js';
import { bindMatrix } from '../../src/operators/dense.js';
import { withScope } from '../../src/wasm/scope.js';
import { expectClose, normals, PROPERTY, slowProduct, transposed } from '../support/arrays.js';
import { positiveDefinite, randomMatrix, slowMatmul } from '../support/matrices.js';

/** A copy of the matrix in a frame of NaN, `margin` wide. */
function framed(scope, kind, { rows, cols, data }, margin = 1) {
  const [height, width] = [rows + 2 * margin, cols + 2 * margin];
  const whole = { rows: height, cols: width, data: scope.allocate(kind, height * width).fill(NaN) };
  const block = blockOf(whole, margin, margin, rows, cols);
  for (let i = 0; i < rows; i++) rowOf(block, i).set(data.subarray(i * cols, (i + 1) * cols));
  const read = () => {
    const values = new Float64Array(rows * cols);
    for (let i = 0; i < rows; i++) values.set(rowOf(block, i).view(), i * cols);
    expect(whole.data.view().filter(Number.isNaN).length).toBe(height * width - rows * cols);
    return { rows, cols, data: values };
  };
  return { ...block, read };
}

describe.each([
  ['f32', 2e-5],
  ['f64', 4e-14],
])('%s', (kind, tolerance) => {
  function checkProduct(rows, inner, cols, transposeA, transposeB, beta, margin) {
    const [A, B] = [randomMatrix(rows, inner, 1), randomMatrix(inner, cols, 2)];
    const start = randomMatrix(rows, cols, 3);
    withScope((scope) => {
      const C = framed(
        scope,
        kind,
        beta ? start : { ...start, data: start.data.map(() => NaN) },
        margin,
      );
      const left = framed(scope, kind, transposeA ? transposed(A) : A, margin);
      const right = framed(scope, kind, transposeB ? transposed(B) : B, margin);
      matrixProduct(C, left, right, { transposeA, transposeB, alpha: -1.5, beta });
      const expected = slowMatmul(A, B).data.map((value, i) => beta * start.data[i] - 1.5 * value);
      expectClose(C.read().data, expected, tolerance);
    });
  }

  test('products of small shapes', () => {
    const side = fc.integer({ min: 0, max: 40 });
    const [flag, beta, margin] = [fc.boolean(), fc.constantFrom(0, 1, 0.5), fc.nat(1)];
    fc.assert(fc.property(side, side, side, flag, flag, beta, margin, checkProduct), {
      ...PROPERTY,
      numRuns: 300,
    });
  });

  test.each([
    [261, 530, 35],
    [35, 20, 1100],
    [1, 300, 301],
    [301, 300, 1],
    [5, 1100, 70],
    [70, 1100, 5],
    [3, 70, 2100],
    [2100, 70, 3],
    [3, 8195, 7],
    [2, 5, 8195],
  ])('product of %d x %d x %d', (rows, inner, cols) => {
    for (const flags of [0, 1, 2, 3])
      checkProduct(rows, inner, cols, flags % 2 > 0, flags > 1, flags % 3, flags >> 1);
  });

  test.each([
    [1, 1],
    [3, 5],
    [17, 2],
    [50, 300],
    [1050, 3],
  ])('Gram products and transpose of %d x %d', (rows, cols) => {
    const A = randomMatrix(rows, cols, 1);
    const expected = slowMatmul(A, transposed(A));
    withScope((scope) => {
      const [block, C] = [A, expected].map((matrix) => framed(scope, kind, matrix));
      const flipped = framed(scope, kind, randomMatrix(cols, rows, 2));
      transposeInto(flipped, block);
      expectClose(flipped.read().data, transposed(block.read()).data, 0);
      gramOfRows(C, block, { alpha: 3, beta: -2 });
      expectClose(C.read().data, expected.data, tolerance);
      gramOfColumns(C, flipped);
      expectClose(C.read().data, expected.data, tolerance);
    });
  });

  test.each([1, 2, 3, 5, 16, 17, 33, 70, 150])('Cholesky and its solves at size %d', (size) => {
    const A = positiveDefinite(size, 1);
    withScope((scope) => {
      const lowerOnly = A.data.map((value, i) => (i % size > i / size ? NaN : value));
      const L = framed(scope, kind, { ...A, data: lowerOnly });
      expect(factorCholesky(L)).toBe(true);
      expectClose(slowMatmul(L.read(), transposed(L.read())).data, A.data, tolerance);
      const x = normals(size, 2);
      const b = scope.copy(kind, slowProduct(A, x));
      solveFactored(L, b);
      expectClose(b.read(), x, tolerance);
      for (const count of [1, 3, 37]) {
        const X = randomMatrix(size, count, 3);
        const B = framed(scope, kind, slowMatmul(A, X));
        solveFactoredMany(L, B);
        expectClose(B.read().data, X.data, tolerance);
      }
      A.data[size * size - 1] = 0;
      expect(factorCholesky(framed(scope, kind, A))).toBe(false);
    });
  });

  test.each([1e-20, 1, 1e20])('conjugate gradients at scale %d', (scale) => {
    const A = positiveDefinite(40, 1);
    const truth = normals(40, 2).map((value) => value * scale);
    withScope((scope) => {
      const { apply } = bindMatrix({ ...A, data: scope.copy(kind, A.data) });
      const [x, b] = [scope.allocate(kind, 40), scope.copy(kind, slowProduct(A, truth))];
      const options = { tolerance: tolerance / 10, maxIterations: 100 };
      expect(conjugateGradients(x, apply, b, options).converged).toBe(true);
      expectClose(x.read(), truth, 3 * tolerance);
      const warm = { ...options, tolerance, warmStart: true };
      expect(conjugateGradients(x, apply, b, warm).iterations).toBe(0);

      const L = framed(scope, kind, A);
      factorCholesky(L);
      const precondition = (out, r) => solveFactored(L, out.set(r));
      expect(
        conjugateGradients(x, apply, b, { ...options, tolerance, precondition }).iterations,
      ).toBe(1);
      expectClose(x.read(), truth, tolerance);
    });
  });
});
