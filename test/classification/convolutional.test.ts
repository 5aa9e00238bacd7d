import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  createCamera,
  createClassifier,
  trainClassifier,
  trainClassifierAsync,
} from '../../src/index.js';
import { decodeModel, encodeModel } from '../../src/io/index.js';
import { expectClose } from '../support/arrays.js';
import { blobs, errorOn, SMALL } from './support.js';

const SIZE = { width: 12, height: 10 };
const QUICK = {
  method: 'convolutional',
  filters: [4, 6],
  hidden: [12],
  epochs: 12,
  learningRate: 0.01,
};
const camera = createCamera({ ...SIZE, count: 30, seed: 1 });
const [{ images, labels }, unseen] = [blobs(150, 1), blobs(60, 2)];
const { model } = trainClassifier(camera, images, labels, QUICK);

test.each([
  { seed: 2 },
  { patterns: 'orthoprojector', count: 15 },
  { patterns: 'bernoulli', readout: 'binary' },
  { patterns: 'walsh', readout: 'paired' },
  { patterns: 'fourier' },
  { patterns: 'haar' },
  { patterns: 'gaussian', count: 120 },
])('one saved model serves the camera %j', (masks) => {
  const other = createCamera({ ...SIZE, count: 30, ...masks });
  const classifier = createClassifier(decodeModel(encodeModel(model)), { camera: other });
  expect(errorOn(classifier, unseen)).toBe(0);
  const readings = other.measure(unseen.images[0]);
  expect(createClassifier(classifier.model).classify(readings)).toEqual(
    classifier.classify(readings),
  );
});

test('colour, odd sizes, any scale and a few examples with the defaults', () => {
  const shape = { width: 9, height: 7, channels: 3 };
  const [few, others] = [blobs(18, 1, shape), blobs(30, 2, shape)];
  for (const { data } of [...few.images, ...others.images])
    data.forEach((value, i) => (data[i] = 60_000 + 500 * value));
  const own = createCamera({ width: 9, height: 7, count: 12, readout: 'binary' });
  const classifier = trainClassifier(own, few.images, few.labels, { method: 'convolutional' });
  expect(errorOn(classifier, others)).toBe(0);
});

test('stating the noise lowers the error on noisy readings', () => {
  const other = createCamera({ ...SIZE, count: 60, patterns: 'gaussian' });
  const noise = 0.6 * Math.hypot(...other.mask(0).data);
  const [unaware, aware] = [0, noise].map((stated) =>
    errorOn(createClassifier(model, { camera: other, noise: stated }), blobs(300, 3), { noise }),
  );
  expect(aware).toBeLessThan(unaware);
  expect(aware).toBeLessThan(0.1);
});

test('a resumed run gives the model of an unbroken one', async () => {
  const controller = new AbortController();
  let saved;
  const onCheckpoint = (checkpoint) => {
    saved = encodeModel(checkpoint);
    if (checkpoint.epochs === 2) controller.abort();
  };
  const run = (options) => trainClassifierAsync(camera, images, labels, { ...QUICK, ...options });
  await expect(run({ onCheckpoint, signal: controller.signal })).rejects.toThrow(/abort/i);
  const resume = decodeModel(saved);
  expect(createClassifier(resume.model).classes).toBe(3);
  expect((await run({ resume })).model).toEqual(model);
  await expect(run({ resume, filters: [4, 5] })).rejects.toThrow(/another run/);
});

test('a model of format version 1 keeps its answers', () => {
  const bytes = readFileSync(new URL('fixtures/convolutional-v1.npz', import.meta.url));
  const other = createCamera({ ...SIZE, count: 6, seed: 3 });
  const classifier = createClassifier(decodeModel(bytes), { camera: other });
  const { probabilities } = classifier.classify(other.measure(unseen.images[1]));
  expectClose(probabilities, [0.0502, 0.9313, 0.0185], 1e-3);
});

test('bad arguments and damaged models are refused by name', () => {
  const train = (options) => () =>
    trainClassifier(camera, images, labels, { ...QUICK, ...options });
  expect(train({ filters: [] })).toThrow(/filters.length/);
  expect(train({ filters: [4, 0.5] })).toThrow(/filters\[1\]/);
  expect(train({ method: 'network' })).toThrow(/filters.*convolutional/);
  expect(train({ projection: 'corrected' })).toThrow(/projection/);
  const size = { width: 257, height: 256 };
  const large = blobs(3, 1, size);
  expect(() =>
    trainClassifier(createCamera({ ...size, count: 9 }), large.images, large.labels, QUICK),
  ).toThrow(/at most 65536/);

  const turned = createCamera({ width: 10, height: 12, count: 30 });
  expect(() => createClassifier(model, { camera: turned })).toThrow(/12x10.*10x12/);
  expect(() => createClassifier(model, { camera: camera.spec })).toThrow(/createCamera/);
  expect(() => createClassifier(model, { noise: -1 })).toThrow(/noise/);
  const tied = trainClassifier(camera, images, labels, { ...SMALL, epochs: 0 }).model;
  expect(() => createClassifier(tied, { camera })).toThrow(/tied to its camera/);

  const damaged = (change) => () => createClassifier({ ...model, ...change });
  expect(damaged({ convolutions: undefined })).toThrow(/model.convolutions/);
  expect(damaged({ convolutions: model.convolutions.slice(1) })).toThrow(/convolutions\[0\]/);
  expect(damaged({ prior: { ...model.prior, mean: [0] } })).toThrow(/prior.mean/);
  expect(() => createClassifier(model).classify(new Float64Array(30).fill(1e200))).toThrow(
    /far larger/,
  );
});

test('training with the noise of a detector foretells the error on its readings', () => {
  const [own, many] = [createCamera({ width: 12, height: 10, count: 40 }), blobs(1200, 5)];
  const noise = 2 * Math.hypot(...own.mask(0).data);
  const options = {
    method: 'convolutional',
    filters: [4],
    hidden: [8],
    epochs: 4,
    validation: 0.5,
  };
  const trained = trainClassifier(own, many.images, many.labels, { ...options, noise });
  const { validationError, bestEpoch } = trained.model.history;
  const error = errorOn(trained, blobs(600, 6), { noise });
  expect(error).toBeGreaterThan(0.15);
  expect(Math.abs(validationError[bestEpoch - 1] - error)).toBeLessThan(0.07);
});
