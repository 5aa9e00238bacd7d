import { expect, test } from 'vitest';
import { visibleRange } from '../../src/io/index.js';

const picture = (side, at) => ({
  width: side,
  height: side,
  data: new Float32Array(side * side).map((_, i) => at(i)),
});

test.each([40, 512])('a hot pixel does not dim a ramp of side %i', (side) => {
  const [low, high] = visibleRange(picture(side, (i) => (i === 7 ? 1e6 : 1e-4 * (i % side))));
  expect(low).toBeLessThan(0.01 * 1e-4 * side);
  expect(high / (1e-4 * (side - 1))).toBeCloseTo(1, 1);
});

test('a lone star stays visible, and a flat picture is mid-grey', () => {
  expect(visibleRange(picture(40, (i) => (i === 7 ? 3 : 0)))).toEqual([0, 3]);
  expect(visibleRange(picture(4, () => 5))).toEqual([0, 10]);
  expect(visibleRange(picture(1, () => 0))).toEqual([-1, 1]);
});

test('NaN is refused', () => {
  expect(() => visibleRange(picture(2, (i) => (i === 3 ? NaN : 0)))).toThrow('image.data[3]');
});
