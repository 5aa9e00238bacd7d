import { describe, expect, it } from 'vitest';
import { Random } from '../../src/linalg/random.js';
import { fillNormal, fillUniform } from '../../src/linalg/vector.js';
import { withScope } from '../../src/wasm/scope.js';

const COUNT = 200_000;
const FILLS = { fillNormal, fillUniform };

function draw(fill, kind, length, seed = 1, ...rest) {
  return withScope((scope) => fill(scope.allocate(kind, length), new Random(seed), ...rest).read());
}

const average = (x, of) => x.reduce((total, value, i) => total + of(value, i), 0) / x.length;

describe.each(Object.entries(FILLS))('%s', (_, fill) => {
  it('gives a prefix of one list at every length, in both precisions', () => {
    const whole = draw(fill, 'f32', 40);
    for (const kind of ['f32', 'f64'] as const) {
      for (let length = 0; length < 20; length++) {
        withScope((scope) => {
          const padded = scope.allocate(kind, length + 8).fill(7);
          fill(padded.subarray(0, length), new Random(1));
          expect([...padded.view()]).toEqual([...whole.subarray(0, length), ...Array(8).fill(7)]);
        });
      }
    }
  });

  it('has no correlation of values or of their squares, at any near lag or between seeds', () => {
    for (const power of [1, 2]) {
      const [x, other] = [1, 2].map((seed) => {
        const values = draw(fill, 'f64', COUNT, seed).map((value) => value ** power);
        const centre = average(values, (value) => value);
        const spread = Math.sqrt(average(values, (value) => (value - centre) ** 2));
        return values.map((value) => (value - centre) / spread);
      });
      const products = [1, 2, 3, 4, 5, 8, 16].map((lag) => (v, i) => v * x[(i + lag) % COUNT]);
      for (const product of [...products, (v, i) => v * other[i]])
        expect(Math.abs(average(x, product))).toBeLessThan(4 / Math.sqrt(COUNT));
    }
  });
});

/** Within four standard errors. */
function expectShareBelow(x, bound, share) {
  const found = average(x, (value) => Number(value < bound));
  expect(Math.abs(found - share)).toBeLessThan(4 * Math.sqrt((share * (1 - share)) / x.length));
}

it('fillNormal follows the normal distribution', () => {
  const x = draw(fillNormal, 'f32', COUNT, 3, 2.5);
  for (const [z, share] of [
    [0, 0.5],
    [0.5, 0.691462],
    [1, 0.841345],
    [2, 0.97725],
    [3, 0.99865],
  ]) {
    expectShareBelow(x, 2.5 * z, share);
    expectShareBelow(x, -2.5 * z, 1 - share);
  }
});

it('fillUniform is even, and stays off its ends', () => {
  const x = draw(fillUniform, 'f32', COUNT, 3, 0);
  for (const share of [0.001, 0.1, 0.5, 0.8, 0.999]) expectShareBelow(x, share, share);
  expect(x.every((value) => value > 0 && value < 1)).toBe(true);
});
