import { expect, test } from 'vitest';
import { Random } from '../../src/linalg/random.js';
import { Particles } from '../../src/tracking/following/particles.js';
import { medianOfPlanes, narrow } from '../../src/wasm/kernels.js';
import { withScope } from '../../src/wasm/scope.js';
import { normals } from '../support/arrays.js';

test.each([1, 2, 5, 20, 21])('the median of %d planes passes over hidden values', (count) => {
  for (const pixels of [1, 3, 4, 5, 8, 13, 1030]) {
    const planes = normals(count * pixels, pixels, Float32Array).map((z) =>
      z > 0.4 ? Infinity : z,
    );
    const medians = Array.from({ length: pixels }, (_, pixel) => {
      const seen = planes.filter((value, i) => i % pixels === pixel && value < Infinity).sort();
      return seen[seen.length >> 1];
    });
    let last = medians.find((value) => value !== undefined) ?? 0;
    withScope((scope) => {
      const out = scope.allocate('f32', pixels);
      medianOfPlanes(out, scope.copy('f32', planes), count);
      expect([...out.view()]).toEqual(medians.map((value) => (last = value ?? last)));
    });
  }
});

test('particles are averaged and resampled by their weights', () => {
  const particles = new Particles(4, { x: -2, y: -1, width: 4, height: 2 });
  [10, 20, 30, 40].forEach((x, i) => (particles.values[8 * i] = x));
  withScope((scope) => {
    const weights = scope.copy('f32', [0, 3, 0, 1]);
    expect(particles.estimate(weights).box.x).toBeCloseTo(23, 5);
    particles.resample(weights, new Random(1));
  });
  expect(particles.placeBoxes(2)).toMatchObject({ x: 16, width: 28 });
  expect([...particles.boxes.filter((_, i) => i % 4 === 0)]).toEqual([20, 20, 20, 40]);
});

test.each([0, 1, 2, 3, 8, 9])(
  '%d values are scaled before they are rounded to Float32',
  (length) => {
    const values = normals(length, 1, Float64Array).map((value) => 1e60 * value);
    withScope((scope) => {
      const out = scope.allocate('f32', length);
      narrow(out, 1e-60, scope.copy('f64', values));
      expect([...out.view()]).toEqual([...values].map((value) => Math.fround(1e-60 * value)));
    });
  },
);
