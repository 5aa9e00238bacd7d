import { expect, test } from 'vitest';
import { Random } from '../../src/core/random.js';
import { createKalmanFilter, scoreTrack, smoothTrack } from '../../src/index.js';
import { path } from './support.js';

const matrix = (...rows) => ({ rows: rows.length, cols: rows[0].length, data: rows.flat() });
const near = (values) => values.map((value) => expect.closeTo(value, 9));
const model = {
  transition: matrix([1, 1], [0, 1]),
  control: matrix([0.5], [1]),
  processNoise: matrix([0, 0], [0, 1]),
  observation: matrix([1, 0]),
  observationNoise: matrix([2]),
  mean: [0, 1],
  covariance: matrix([1, 0], [0, 1]),
};

test('one step agrees with the equations, worked through', () => {
  const filter = createKalmanFilter(model);
  const predicted = filter.predict({ input: [2] });
  expect([...predicted.mean, ...predicted.covariance.data]).toEqual(near([2, 3, 2, 1, 1, 2]));
  // S = 4, so the gain is (1/2, 1/4).
  const { mean, covariance } = filter.update([6]);
  expect([...mean, ...covariance.data]).toEqual(near([4, 4, 1, 0.5, 0.5, 1.75]));
});

test('a constant is estimated by the weighted mean of its measurements', () => {
  const [one, zero] = [matrix([1]), matrix([0])];
  const filter = createKalmanFilter({
    transition: one,
    processNoise: zero,
    observation: one,
    observationNoise: one,
    mean: [0],
    covariance: one,
  });
  filter.update([3]);
  expect(filter.update([6], { observationNoise: matrix([0.5]) }).mean[0]).toBeCloseTo(15 / 4, 12);
});

test('refuses wrong shapes and impossible noise', () => {
  expect(() => createKalmanFilter({ ...model, transition: matrix([1]) })).toThrow('a 2 x 2 matrix');
  const filter = createKalmanFilter(model);
  expect(() => filter.update([1, 2])).toThrow('measurement');
  expect(() => filter.update([NaN])).toThrow('measurement[0]');
  expect(() => filter.update([1], { observationNoise: matrix([-5]) })).toThrow('positive definite');
});

test('smoothing keeps a straight track, fills its gaps, and removes jitter', () => {
  const truth = path(60, 5, 5, 2, 1);
  const gappy = truth.map((box, t) => (t < 2 || (t > 20 && t < 30) ? undefined : box));
  expect(scoreTrack(smoothTrack(gappy), truth).centreError).toBeLessThan(1e-3);
  const random = new Random(1);
  const noisy = truth.map((box) => ({
    ...box,
    x: box.x + random.normal(),
    y: box.y + random.normal(),
  }));
  const [before, after] = [noisy, smoothTrack(noisy)].map(
    (boxes) => scoreTrack(boxes, truth).centreError,
  );
  expect(after).toBeLessThan(0.5 * before);
  expect(smoothTrack([truth[0]])[0].x).toBeCloseTo(5);
  expect(() => smoothTrack([undefined])).toThrow('at least 1');
});
