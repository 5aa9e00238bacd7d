import { describe, expect, it } from 'vitest';
import * as kernels from '../../src/wasm/kernels.js';
import { withScope } from '../../src/wasm/scope.js';
import { expectClose, normals } from '../support/arrays.js';
import { fromEntries, slowMatmul } from '../support/matrices.js';

/** Three signals with room for two atoms, of which they use 2, 0 and 1. */
const codesIn = (scope) => [
  scope.copy('i32', [3, 1, 9, 9, 1, 9]),
  scope.copy('f64', [2, -5, NaN, NaN, 7, NaN]),
  scope.copy('f64', [0.5, 2, 0, 0, 0, 1, 4, 1, 0]),
];

describe.each(['f32', 'f64'])('in %s', (kind) => {
  it.each([1, 2, 3, 4, 5, 17])('rows of %i values go to length 1 and back', (cols) =>
    withScope((scope) => {
      const rows = [1, 0, 1e-30, 1e30].map((size) => normals(cols, 1).map((x) => size * x));
      const matrix = scope.copy(
        kind,
        rows.flatMap((row) => [...row]),
      );
      const lengths = scope.allocate('f64', 4);
      kernels.makeRowsUnit(lengths, matrix, cols);
      rows.forEach((row, i) => {
        const length = Math.hypot(...row);
        expectClose([lengths.view()[i]], [length], 1e-6);
        expectClose(
          matrix.part(i, cols).read(),
          row.map((x) => x / (length || 1)),
          1e-6,
        );
      });
      kernels.scaleRowsInFloat64(lengths, matrix, cols);
      rows.forEach((row, i) => expectClose(matrix.part(i, cols).read(), row, 1e-6));
    }),
  );

  it.each([1, 3, 4, 5])('codes give their weighted moments with %i readings', (cols) =>
    withScope((scope) => {
      const S = [
        [0, -5, 0, 2],
        [0, 0, 0, 0],
        [0, 7, 0, 0],
      ];
      const weighted = fromEntries(4, 3, (atom, row) => S[row][atom] * [1, 1, 0.25][row]);
      const Y = { rows: 3, cols, data: normals(3 * cols, 2) };
      const [gram, cross] = [16, 4 * cols].map((length) => scope.zeros(kind, length));
      const data = scope.copy(kind, Y.data);
      kernels.addCodeMoments(data, 3, cols, 1, 2, ...codesIn(scope), gram, cross, 4);
      expectClose(
        gram.read(),
        slowMatmul(weighted, { rows: 3, cols: 4, data: S.flat() }).data,
        1e-6,
      );
      expectClose(cross.read(), slowMatmul(weighted, Y).data, 1e-6);
    }),
  );
});

it('lists the non-zeros of codes, and sums the logarithms of their residuals', () =>
  withScope((scope) => {
    const [support, values, reports] = codesIn(scope);
    const [units, peaks] = [scope.copy('f64', [2, 2, 8]), scope.allocate('f64', 2)];
    expect(kernels.listCodes(units, 2, 10, 4, 2, support, values, reports, peaks)).toBe(3);
    expect([...support.read().slice(0, 3)]).toEqual([43, 41, 49]);
    expect([...values.read().slice(0, 3), ...peaks.read()]).toEqual([2, -5, 28, 5, 28]);
    expect(kernels.sumLogResiduals(reports, 3, 1e-200)).toBeCloseTo(Math.LN2 + 400 * Math.LN10, 9);
  }));
