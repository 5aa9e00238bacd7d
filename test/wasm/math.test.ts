import { describe, expect, it } from 'vitest';
import { exponential, logarithm } from '../../src/wasm/kernels.js';
import { withScope } from '../../src/wasm/scope.js';
import { normals, PRECISIONS } from '../support/arrays.js';

describe.each(PRECISIONS)('elementary functions in $name', ({ name, Floats, epsilon }) => {
  const largest = name === 'Float32' ? 87 : 708;
  const exponents = normals(1001, 1, Floats).map(
    (value, i) => largest * Math.sin(value) * 2 ** -(i % 20),
  );
  const through = (kernel, values) =>
    withScope((scope) => {
      const array = scope.copy(name === 'Float32' ? 'f32' : 'f64', values);
      kernel(array, array);
      return [...array.read()];
    });
  const worst = (kernel, truth, values) =>
    Math.max(...through(kernel, values).map((value, i) => Math.abs(value / truth(values[i]) - 1)));

  it('raises e to within two units in the last place', () => {
    expect(worst(exponential, Math.exp, exponents)).toBeLessThan(2 * epsilon);
  });

  it('takes logarithms to within three', () => {
    const values = exponents.map(Math.exp).filter((value) => value !== 1);
    expect(worst(logarithm, Math.log, values)).toBeLessThan(3 * epsilon);
  });

  it('stays finite beyond the range of the type', () => {
    const [none, tiny, one, huge] = through(exponential, [-Infinity, -1e4, 0, 1e4]);
    expect([none, tiny, one, Number.isFinite(huge)]).toEqual([0, 0, 1, true]);
    const [atZero, atOne] = through(logarithm, [0, 1]);
    expect(Math.abs(atZero + largest + 1)).toBeLessThan(0.1);
    expect(atOne).toBe(0);
  });
});
