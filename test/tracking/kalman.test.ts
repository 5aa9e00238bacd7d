import { expect, test } from 'vitest';
import { Random } from '../../src/linalg/random.js';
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

test('the last smoothed box is what a filter of nearly constant velocity believes', () => {
  const xs = [3, 1, 4, 1, 5, 9, 2, 6];
  const filter = createKalmanFilter({
    ...model,
    processNoise: matrix([0, 0], [0, 2 ** -4]),
    observationNoise: matrix([1]),
    mean: [0, 0],
    covariance: matrix([1e8, 0], [0, 1e8]),
  });
  const [last] = xs.map((x) => (filter.predict(), filter.update([x]))).at(-1).mean;
  const boxes = xs.map((x) => ({ x, y: 0, width: 1, height: 1 }));
  expect(smoothTrack(boxes, { span: 2 }).at(-1).x).toBeCloseTo(last, 5);
});

test('a box that grows on through a long gap stays finite', () => {
  const { x, width } = smoothTrack([...path(3, 5, 5, 0, 0, 2), ...Array(2000)]).at(-1);
  expect([x, width].every(Number.isFinite)).toBe(true);
});

test('refuses what is no covariance, and a state that overflows', () => {
  for (const covariance of [matrix([1, 0], [0, -1]), matrix([1, 0.5], [0, 1])])
    expect(() => createKalmanFilter({ ...model, covariance })).toThrow('covariance: expected');
  const huge = matrix([1e308, 0], [0, 1e308]);
  const filter = createKalmanFilter({ ...model, covariance: huge, processNoise: huge });
  expect(() => filter.predict({ transition: matrix([1, 0], [0, 1]) })).toThrow('overflow');
});
