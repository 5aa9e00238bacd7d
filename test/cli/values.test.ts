import { expect, test } from 'vitest';
import { survey } from '../../src/cli/files/values.js';
import { drawBoxes } from '../../src/cli/tracks/draw.js';
import { Random } from '../../src/linalg/random.js';

test.each([1, 2, 3, 4, 5, 6, 7, 33])('a survey of %i values agrees with plain loops', (length) => {
  const random = new Random(length);
  for (let round = 0; round < 50; round++) {
    const values = Array.from({ length }, () => [0, 1, -2, 7, 0.25, 255][random.below(6)]);
    expect(survey(values)).toEqual({
      low: Math.min(0, ...values),
      high: Math.max(0, ...values),
      least: Math.min(...values.filter(Boolean).map(Math.abs)),
      hasZero: values.includes(0),
      allWhole: values.every(Number.isInteger),
    });
  }
});

test('a box is outlined as far as it lies in the frame', () => {
  const frame = { width: 5, height: 4, data: new Float32Array(20).fill(2) };
  const boxes = [
    { x: 2, y: -1, width: 9, height: 4 },
    { x: -9, y: 1, width: 3, height: 2 },
  ];
  const { data } = drawBoxes(
    frame,
    [2, 4],
    boxes.map((box) => ({ frame: 0, id: 1, box })),
  );
  expect(data.subarray(0, 20).join('')).toBe('00111' + '00101' + '00111' + '00000');
});
