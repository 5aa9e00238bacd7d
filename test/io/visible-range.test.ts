import { expect, test } from 'vitest';
import { Random } from '../../src/linalg/random.js';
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

test.each([2, 3, 199, 200, 401, 4099, 12_800, 65_536])(
  'of %i values, half a percent lie beyond each end',
  (width) => {
    const random = new Random(width);
    const makers = [
      () => random.uniform() - 2,
      (_, i) => i,
      (_, i) => -(i % 7),
      (_, i) => 1 / (i + 1),
    ];
    for (const Floats of [Float32Array, Float64Array]) {
      for (const make of makers) {
        const data = new Floats(width).map(make);
        const [sorted, skip] = [data.toSorted(), Math.floor(width / 200)];
        expect(visibleRange({ width, height: 1, data })).toEqual([
          sorted[skip],
          sorted.at(-1 - skip),
        ]);
      }
    }
  },
);

test('NaN is refused', () => {
  expect(() => visibleRange(picture(2, (i) => (i === 3 ? NaN : 0)))).toThrow('image.data[3]');
});
