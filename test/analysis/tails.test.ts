import { expect, it } from 'vitest';
import { decayOf } from '../../src/analysis/error-bound.js';
import { normals } from '../support/arrays.js';

it.each([1, 2, 3, 257, 1000])('finds the energy outside the largest of %i values', (length) => {
  const values = normals(length, 1).map((value) => value ** 9);
  const squares = [...values].map((value) => value ** 2).sort((a, b) => a - b);
  const below = (count) => squares.slice(0, count).reduce((total, each) => total + each, 0);
  const { tails } = decayOf(values);
  for (let k = 0; k < length; k++)
    expect((tails[k] * below(length)) / below(length - k)).toBeCloseTo(1, 9);
  expect(tails[length]).toBe(0);
});
