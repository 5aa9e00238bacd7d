import fc from 'fast-check';
import { expect, test } from 'vitest';
import { principalAxes } from '../../src/classification/inputs/principal.js';
import { allocateRows, copyRows, pickRows } from '../../src/classification/inputs/rows.js';
import { peakColumns } from '../../src/linalg/block.js';
import { sparseProduct } from '../../src/linalg/sparse-product.js';
import {
  addColumnNoise,
  countConfusions,
  distortPlane,
  drawBernoulli,
  largestLabel,
  splitAbove,
  stepAdam,
} from '../../src/wasm/kernels.js';
import { withScope } from '../../src/wasm/scope.js';
import {
  correlation,
  expectClose,
  innerProduct,
  mean,
  normals,
  PROPERTY,
  std,
  transposed,
} from '../support/arrays.js';

function checkProduct(rows, depth, cols, transposeA, transposeB, beta, threshold) {
  const A = {
    rows,
    cols: depth,
    data: normals(rows * depth, 1).map((x) => (Math.abs(x) > threshold ? x : 0)),
  };
  const B = { rows: depth, cols, data: normals(depth * cols, 2) };
  const before = normals(rows * cols, 3);
  const expected = before.map((old, i) => {
    let total = 0;
    for (let k = 0; k < depth; k++)
      total += A.data[Math.floor(i / cols) * depth + k] * B.data[k * cols + (i % cols)];
    return 1.5 * total + beta * old;
  });
  withScope((scope) => {
    const guarded = scope.allocate('f32', rows * cols + 30).fill(NaN);
    const C = { rows, cols, data: guarded.subarray(0, rows * cols) };
    if (beta !== 0) C.data.set(before);
    guarded.subarray(rows * cols).fill(7);
    const [left, right] = [transposeA ? transposed(A) : A, transposeB ? transposed(B) : B].map(
      (M) => copyRows(scope, M),
    );
    sparseProduct(C, left, right, { transposeA, transposeB, alpha: 1.5, beta });
    expectClose(C.data.read(), expected, 1e-5);
    expect(guarded.subarray(rows * cols).read()).toEqual(new Float32Array(30).fill(7));
  });
}

test('the sparse product agrees with the definition', () => {
  const size = (min) => fc.integer({ min, max: 60 });
  const cases = [
    size(1),
    size(0),
    size(1),
    fc.boolean(),
    fc.boolean(),
    fc.constantFrom(0, 0.5),
    fc.constantFrom(0, 1, 9),
  ];
  fc.assert(fc.property(...cases, checkProduct), { ...PROPERTY, numRuns: 120 });
  for (const transposeA of [false, true]) checkProduct(40, 14_000, 2, transposeA, false, 1, 2);
});

test.each([false, true])(
  'binary sums are within their rounding, and stop at their bound (transposed: %s)',
  (flipped) => {
    withScope((scope) => {
      const A = { rows: 7, cols: 30, data: normals(210, 1).map((x) => Number(x > 0)) };
      const B = {
        rows: 30,
        cols: 101,
        data: normals(3030, 2).map((x, i) => (i % 101 === 0 ? 50 : x)),
      };
      const C = copyRows(scope, { rows: 7, cols: 101, data: Array(707).fill(2) });
      const [left, right] = [A, B].map((M) => copyRows(scope, flipped ? transposed(M) : M));
      sparseProduct(C, left, right, {
        transposeA: flipped,
        transposeB: flipped,
        alpha: -1,
        beta: 0.5,
        binarySums: 32,
      });
      C.data.read().forEach((value, i) => {
        const exact = innerProduct(
          A.data.subarray(30 * Math.floor(i / 101)).slice(0, 30),
          B.data.filter((_, k) => k % 101 === i % 101),
        );
        expect(Math.abs(1 - Math.min(32, exact) - value)).toBeLessThan((30 * 32) / 2 ** 16);
      });
    });
  },
);

test('Bernoulli draws have their probability, and are independent of neighbours and other seeds', () => {
  withScope((scope) => {
    const p = scope.allocate('f32', 100_003);
    const draw = (chance, seed) => {
      drawBernoulli(p, p.fill(chance), seed);
      return p.read();
    };
    for (const chance of [0, 0.02, 0.5, 1])
      expect(Math.abs(mean(draw(chance, 5)) - chance)).toBeLessThanOrEqual(
        4 * Math.sqrt((chance * (1 - chance)) / 1e5),
      );
    const [a, b] = [draw(0.5, 1), draw(0.5, 2)];
    expect(Math.abs(correlation(a, b))).toBeLessThan(0.013);
    for (const lag of [1, 2, 4, 16])
      expect(Math.abs(correlation(a.slice(lag), a.slice(0, -lag)))).toBeLessThan(0.013);
  });
});

test("noise is Gaussian, with each column's own spread", () => {
  withScope((scope) => {
    const x = scope.zeros('f32', 150_000);
    addColumnNoise(x, scope.copy('f32', [1, 2, 3]), 3, 9);
    const z = x.read().map((value, i) => value / (1 + (i % 3)));
    expect(Math.abs(mean(z))).toBeLessThan(0.01);
    expect(Math.abs(std(z) - 1)).toBeLessThan(0.01);
    expect(Math.abs(mean(z.map((value) => Number(Math.abs(value) > 2))) - 0.0455)).toBeLessThan(
      0.002,
    );
    expect(Math.abs(correlation(z.slice(1), z.slice(0, -1)))).toBeLessThan(0.01);
  });
});

test('distortion is exact on a ramp, and repeats the edge', () => {
  withScope((scope) => {
    const ramp = (x, y) => 2 * Math.min(4, Math.max(0, x)) - 3 * Math.min(2, Math.max(0, y));
    const picture = scope.copy(
      'f32',
      Array.from({ length: 15 }, (_, i) => ramp(i % 5, Math.floor(i / 5))),
    );
    const [xs, ys] = [1, 2].map((seed) => normals(51, seed).map((value) => 1.5 + 2 * value));
    const out = allocateRows(scope, 1, 51).data;
    distortPlane(out, picture, 5, 3, scope.copy('f32', xs), scope.copy('f32', ys));
    expectClose(
      out.read(),
      xs.map((x, i) => ramp(x, ys[i])),
      1e-6,
    );
  });
});

test('a step of Adam follows its formula', () => {
  withScope((scope) => {
    const [x, g, m, root] = [1, 2, 3, 4].map((seed) => normals(7, seed));
    const v = root.map((value) => value * value);
    const arrays = [x, g, m, v].map((values) => scope.copy('f32', values));
    stepAdam(...arrays, 0.1, 0.01, 0.3, 0.9);
    const step = (i) => (0.9 * m[i] + 0.1 * g[i]) / Math.sqrt(0.99 * v[i] + 0.01 * g[i] ** 2);
    expectClose(
      arrays[0].read(),
      x.map((value, i) => 0.9 * value - 0.3 * step(i)),
      1e-6,
    );
  });
});

test.each([1, 2, 3, 4, 5, 9])('rows are picked, and their peaks found, with %i columns', (cols) => {
  const data = normals(6 * cols, cols).map(Math.round);
  const rows = Array.from({ length: 6 }, (_, i) => [...data.subarray(i * cols, (i + 1) * cols)]);
  withScope((scope) => {
    const A = copyRows(scope, { rows: 6, cols, data });
    expect([...peakColumns(A)]).toEqual(rows.map((row) => row.indexOf(Math.max(...row))));
    const picked = (out, list) => [...pickRows(out, A, list).data.read()];
    expect(picked(allocateRows(scope, 3, cols), [4, 0, 4])).toEqual(
      [4, 0, 4].flatMap((i) => rows[i]),
    );
    expect(picked(A, [0, 2, 5])).toEqual([0, 2, 5].flatMap((i) => rows[i]));
  });
});

test.each([0, 1, 2, 3, 4, 5, 9])('%i values are split, and as many labels counted', (length) => {
  const values = [...new Float32Array(normals(length, 3))];
  const [truth, answers] = [5, 7].map((by) => values.map((x) => Math.floor(Math.abs(by * x)) % 4));
  withScope((scope) => {
    const [x, out] = [scope.copy('f32', values), scope.allocate('f32', length)];
    const above = values.filter((value) => value > 0.25);
    expect(splitAbove(x, 0.25, out)).toBe(above.length);
    expect([...x.read()]).toEqual(values.map((value) => Number(value > 0.25)));
    expect([...out.read()]).toEqual([
      ...above,
      ...values.filter((value) => value <= 0.25).reverse(),
    ]);

    const [a, b, counts] = [truth, answers, Array(16).fill(0)].map((list) =>
      scope.copy('i32', list),
    );
    expect(largestLabel(a)).toBe(Math.max(0, ...truth));
    expect(countConfusions(a, b, counts, 4)).toBe(truth.filter((t, i) => t !== answers[i]).length);
    counts
      .read()
      .forEach((count, at) =>
        expect(count).toBe(truth.filter((t, i) => 4 * t + answers[i] === at).length),
      );
  });
});

test.each([
  [40, 7],
  [7, 40],
  [300, 260],
])('the principal axes of %i rows of %i are those that were planted', (rows, cols) => {
  const sizes = [1, 0.1, 1e-5];
  const wave = (k, i, n) => Math.SQRT2 * Math.cos((Math.PI * (k + 1) * (i + 0.5)) / n);
  const axis = (k) => Array.from({ length: cols }, (_, j) => wave(k, j, cols) / Math.sqrt(cols));
  const planted = sizes.map((_, k) => axis(k));
  const data = new Float32Array(rows * cols).map((_, at) =>
    sizes.reduce(
      (sum, size, k) => sum + size * wave(k, Math.floor(at / cols), rows) * planted[k][at % cols],
      0,
    ),
  );
  withScope((scope) => {
    const { axes, spreads } = principalAxes(scope, copyRows(scope, { rows, cols, data }), 3, 'f64');
    sizes.forEach((size, k) => {
      expect(spreads[k] / size).toBeCloseTo(1, 1);
      expect(Math.abs(innerProduct(axes.data.part(k, cols).read(), planted[k]))).toBeCloseTo(1, 2);
    });
  });
});
