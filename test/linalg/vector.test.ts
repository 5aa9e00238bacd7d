import { describe, expect, test } from 'vitest';
import { norm, normalise } from '../../src/linalg/vector.js';
import * as kernels from '../../src/wasm/kernels.js';
import { withScope } from '../../src/wasm/scope.js';
import { expectClose, innerProduct, mean, normals } from '../support/arrays.js';

describe.each([
  ['f32', Float32Array, 2 ** -23],
  ['f64', Float64Array, 2 ** -52],
])('%s', (kind, Floats, epsilon) => {
  test.each([1, 2, 3, 4, 5, 17, 1027, 5001])(
    'kernels match their definitions on %i values',
    (n) => {
      const [a, b] = [normals(n, 1, Floats), normals(n, 2, Floats)];
      withScope((scope) => {
        // Unaligned, and between guards that would spoil any result they entered.
        const guarded = () => scope.allocate(kind, n + 5).fill(NaN);
        const [x, y] = [a, b].map((values) =>
          guarded()
            .subarray(1, n + 1)
            .set(values),
        );
        const frame = guarded();
        const out = frame.subarray(1, n + 1);
        const check = (definition) => {
          expectClose(out.read(), Float64Array.from(a, definition), 4 * epsilon);
          expect(frame.read().filter(Number.isNaN).length).toBe(5);
        };
        kernels.affine(out, 2, x, 3);
        check((value) => 2 * value + 3);
        kernels.combine(out, 2, x, -3, y);
        check((value, i) => 2 * value - 3 * b[i]);
        kernels.multiply(out, x, y);
        check((value, i) => value * b[i]);
        kernels.clamp(out, x, -0.5, 1);
        check((value) => Math.min(1, Math.max(-0.5, value)));

        expect(Math.abs(kernels.dot(x, y) - innerProduct(a, b))).toBeLessThan(4 * epsilon * n);
        expect(Math.abs(kernels.sum(x) / n - mean(a))).toBeLessThan(4 * epsilon);
        expect(kernels.maxAbs(x)).toBe(Math.max(...a.map(Math.abs)));
        expect(kernels.findNonFinite(x)).toBe(-1);
        expect(kernels.findNonFinite(x.set([-Infinity], n - 1))).toBe(n - 1);
      });
    },
  );

  test('normalise is exact from the least scale of the type to the greatest', () => {
    for (const scale of kind === 'f32' ? [2 ** -147, 1, 2 ** 125] : [2 ** -1070, 1, 2 ** 1021]) {
      withScope((scope) => {
        const x = scope.copy(kind, [3 * scale, -4 * scale]);
        const unit = normalise(x);
        expect(unit * norm(x)).toBe(5 * scale);
      });
    }
  });
});
