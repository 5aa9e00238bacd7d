import { describe, expect, test } from 'vitest';
import { treeLasso } from '../../src/adaptive/index.js';
import { bindTreeShrink, checkTreeNorm } from '../../src/adaptive/tree-norm.js';
import { balancedParents } from '../../src/adaptive/tree.js';
import { Random } from '../../src/linalg/random.js';
import { lasso } from '../../src/solvers/index.js';
import { withScope } from '../../src/wasm/scope.js';
import { expectClose, innerProduct, normals, slowProduct } from '../support/arrays.js';
import { slowShrink, treeNorm } from './support.js';

describe.each(['l2', 'linf'])('the %s tree norm', (norm) => {
  test.each([
    ['f32', 1e-5],
    ['f64', 1e-13],
  ])('shrinks random forests in %s as the definition does', (precision, tolerance) => {
    for (const [seed, cols] of [1, 2, 3, 5, 8, 259].entries()) {
      const random = new Random(seed);
      const rows = 1 + 4 * seed;
      const parents = new Int32Array(rows).map((_, node) => random.below(node + 1) - 1);
      const weights = Array.from(parents, () => random.below(3) / 2);
      const codes = normals(rows * cols, seed).map((value, i) => (i % 7 === 3 ? 0 : value));
      const shrunk = withScope((scope) => {
        const data = scope.copy(precision, codes);
        bindTreeShrink(
          scope,
          precision,
          parents,
          checkTreeNorm({ norm, weights }, rows),
        )({ rows, cols, data }, 0.6);
        return data.read();
      });
      for (let col = 0; col < cols; col++) {
        const column = (values) => values.filter((_, i) => i % cols === col);
        expectClose(
          column(shrunk),
          slowShrink(column(codes), parents, 0.6, norm, weights),
          tolerance,
        );
      }
    }
  });

  test('treeLasso finds a rooted subtree that no small move improves', () => {
    const A = { rows: 12, cols: 21, data: normals(12 * 21, 1) };
    const [y, parents, lambda] = [normals(12, 2), balancedParents(21, 4), 1.5];
    const { x, converged } = treeLasso(A, y, { parents, lambda, norm, tolerance: 1e-8 });
    const cost = (point) => {
      const residual = slowProduct(A, point).map((value, i) => value - y[i]);
      return innerProduct(residual, residual) / 2 + lambda * treeNorm(point, parents, norm);
    };
    expect(converged).toBe(true);
    expect(x.filter((value) => value === 0).length).toBeGreaterThan(0);
    x.forEach((value, node) => {
      if (value !== 0 && node > 0) expect(Math.abs(x[parents[node]])).toBeGreaterThan(0);
      for (const step of [-1e-4, 1e-4])
        expect(cost(x.with(node, value + step))).toBeGreaterThan(cost(x) - 1e-10);
    });
  });
});

test.each([1, 1e-12, 1e12])(
  'treeLasso on roots alone is the lasso, with A scaled by %s',
  (gain) => {
    const A = { rows: 10, cols: 15, data: normals(150, 3).map((value) => gain * value) };
    const y = normals(10, 4).map((value) => 1e5 * value);
    const options = { lambda: 1e5 * gain, tolerance: 1e-8 };
    expectClose(
      treeLasso(A, y, { ...options, parents: Array(15).fill(-1) }).x,
      lasso(A, y, options).x,
      1e-5,
    );
  },
);

test('treeLasso refuses a loop and a negative weight', () => {
  const A = { rows: 1, cols: 2, data: Float64Array.of(1, 2) };
  expect(() => treeLasso(A, [1], { parents: [1, 0], lambda: 1 })).toThrow('parents[0]');
  expect(() => treeLasso(A, [1], { parents: [-1, 0], lambda: 1, weights: [1, -1] })).toThrow(
    'weights[1]',
  );
});
