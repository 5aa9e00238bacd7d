import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import {
  confusionMatrix,
  createCamera,
  createClassifier,
  trainClassifier,
} from '../../src/index.js';
import { decodeModel, encodeModel } from '../../src/io/index.js';
import { expectClose, mean } from '../support/arrays.js';
import { blobs, errorOf, errorOn, slowScores, SMALL, softmax } from './support.js';

const size = { width: 12, height: 10 };
const camera = createCamera({ ...size, count: 12 });
const [training, unseen] = [blobs(240, 1), blobs(150, 2)];
const { images, labels } = training;
const classifier = trainClassifier(camera, images, labels, SMALL);
const scaled = (set, change) => ({
  ...set,
  images: set.images.map((image) => ({ ...image, data: image.data.map(change) })),
});

describe('training', () => {
  test.each([
    { patterns: 'orthoprojector' },
    { patterns: 'walsh', readout: 'paired' },
    { readout: 'binary' },
    { count: 120 },
  ])('learns through %j', (options) => {
    const trained = trainClassifier(
      createCamera({ ...size, count: 12, ...options }),
      images,
      labels,
      SMALL,
    );
    expect(errorOn(trained, unseen)).toBeLessThan(0.03);
  });

  test.each([
    ['colour', { channels: 3 }, 10],
    ['a single row of pixels', { height: 1, classes: 2 }, 5],
    ['pictures too large for one matrix', { width: 128, height: 128 }, 70],
  ])('learns %s', (_, shape, count) => {
    const [seen, other] = [1, 2].map((seed) => blobs(90, seed, shape));
    const { width, height } = seen.images[0];
    const trained = trainClassifier(
      createCamera({ width, height, count }),
      seen.images,
      seen.labels,
      SMALL,
    );
    expect(errorOn(trained, other)).toBeLessThan(0.06);
  });

  test.each([
    ['1e-20', (x) => 1e-20 * x],
    ['65,535', (x) => 65_535 * x],
    ['1e20', (x) => 1e20 * x],
    ['a small part of a bright level', (x) => 1000 + x],
  ])('learns at a scale of %s', (_, change) => {
    const trained = trainClassifier(camera, scaled(training, change).images, labels, SMALL);
    expect(errorOn(trained, scaled(unseen, change))).toBeLessThan(0.03);
  });

  test('the defaults learn from one picture a class, and a label may be unused', () => {
    const trained = trainClassifier(camera, images.slice(0, 3), [0, 3, 1]);
    expect(trained.classes).toBe(4);
    expect(
      images.slice(0, 3).map((image) => trained.classify(camera.measure(image)).label),
    ).toEqual([0, 3, 1]);
  });

  test('one held-out picture does not choose a barely trained epoch', () => {
    for (let seed = 1; seed <= 6; seed++) {
      const few = blobs(10, seed, { classes: 2 });
      const options = { hidden: [24], epochs: 30, seed };
      const { history } = trainClassifier(camera, few.images, few.labels, options).model;
      expect(history.bestEpoch).toBe(history.trainingLoss.length);
    }
  });

  test('constant pictures give even odds', () => {
    for (const level of [0, 5]) {
      const flat = scaled(training, () => level).images;
      const { probabilities } = trainClassifier(camera, flat, labels, SMALL).classify(
        camera.measure(flat[0]),
      );
      expectClose(probabilities, [1 / 3, 1 / 3, 1 / 3], 0.1);
    }
  });

  test('a seed fixes the result, and the pictures are left alone', () => {
    expect(trainClassifier(camera, images, labels, SMALL).model).toEqual(classifier.model);
    expect(trainClassifier(camera, images, labels, { ...SMALL, seed: 0 }).model).not.toEqual(
      classifier.model,
    );
    expect(images).toEqual(blobs(240, 1).images);
  });

  test("probabilities are calibrated, if the detector's noise is given", () => {
    const [many, other] = [blobs(3000, 3), blobs(1500, 4)];
    const readings = other.images.map((image, seed) => camera.measure(image, { noise: 6, seed }));
    const overconfidence = (noise) => {
      const answers = trainClassifier(camera, many.images, many.labels, {
        ...SMALL,
        epochs: 4,
        validation: 0.4,
        noise,
      }).classify(readings);
      const confidence = mean(
        Array.from(answers.labels, (label, i) => answers.probabilities.data[3 * i + label]),
      );
      expect(errorOf(answers.labels, other.labels)).toBeGreaterThan(0.05);
      return confidence - (1 - errorOf(answers.labels, other.labels));
    };
    expect(Math.abs(overconfidence(6))).toBeLessThan(0.03);
    expect(overconfidence(0)).toBeGreaterThan(0.05);
  });

  test('stops early when the validation pictures gain no more', () => {
    const noisy = blobs(600, 5, { noise: 0.3 });
    const mislabelled = noisy.labels.map((label, i) =>
      i % 4 === 0 ? (label + 1 + (i % 8) / 4) % 3 : label,
    );
    const wide = createCamera({ ...size, rate: 1 });
    const { history } = trainClassifier(wide, noisy.images, mislabelled, {
      hidden: [64],
      epochs: 100,
      augment: 0,
      validation: 0.5,
      learningRate: 0.03,
    }).model;
    expect(history.trainingLoss.length).toBeLessThan(100);
    expect(history.validationLoss).toHaveLength(history.trainingLoss.length);
  });

  test.each([
    [[], [], {}, /images: expected at least 1 item/],
    [images, labels.slice(1), {}, /labels: expected 240 values/],
    [images, labels.with(4, 0.5), {}, /labels\[4\]/],
    [images, labels.map(() => 1), {}, /at least two classes/],
    [
      images.with(2, blobs(1, 1, { width: 9 }).images[0]),
      labels,
      {},
      /images\[2\]: expected 12x10, got 9x10/,
    ],
    [
      images.with(7, { ...size, data: images[0].data.with(3, NaN) }),
      labels,
      {},
      /images\[7\].data\[3\]/,
    ],
    [images, labels, { epoch: 3 }, /"epoch"/],
    [images, labels, { hidden: [60_000, 60_000] }, /hidden: expected at most/],
    [images, labels, { projection: 'corrected' }, /unless the method is 'cs-dbm'/],
    [images, labels, { classNames: ['a'] }, /classNames: expected a list of 3/],
    [images, labels, { noise: -1 }, /noise/],
  ])('refuses bad input %#', (pictures, classes, options, message) => {
    expect(() => trainClassifier(camera, pictures, classes, options)).toThrow(message);
  });
});

describe('classifying', () => {
  const rows = blobs(300, 6, { jitter: 0.2 }).images.map((image) => camera.measure(image));

  test('one vector, a list and a matrix all give what the model defines', () => {
    const { model } = classifier;
    const expected = rows.flatMap((row) =>
      softmax(
        slowScores(
          model,
          model.mean.map((centre, k) => (row[k] - centre) / model.unit),
        ),
      ),
    );
    const batch = classifier.classify(rows);
    expectClose(batch.probabilities.data, expected, 1e-5);
    expect(
      classifier.classify({ rows: 300, cols: 12, data: rows.flatMap((row) => [...row]) }),
    ).toEqual(batch);
    const one = classifier.classify([...rows[299]]);
    expect(one.label).toBe(batch.labels[299]);
    expectClose(one.probabilities, expected.slice(-3), 1e-5);
  });

  test("takes off the detector's offset and gain", () => {
    const raw = Array.from(rows[0], (value) => 1e6 + 40 * value);
    expectClose(
      classifier.classify(raw, { offset: 1e6, gain: 40 }).probabilities,
      classifier.classify(rows[0]).probabilities,
      1e-5,
    );
  });

  test('refuses readings that do not fit', () => {
    expect(() => classifier.classify(rows[0].slice(1))).toThrow(
      'readings: expected 12 values, got 11',
    );
    expect(() => classifier.classify([rows[0], rows[1].with(2, NaN)])).toThrow('readings[1][2]');
    expect(() => classifier.classify({ rows: 12, cols: 2, data: Array(24).fill(0) })).toThrow(
      'transpose',
    );
    expect(() => classifier.classify(Array(12).fill(1e300))).toThrow(RangeError);
  });

  test('a model survives saving, cannot be changed from outside, and is checked', () => {
    const model = decodeModel(encodeModel(classifier.model));
    const copy = createClassifier(model);
    model.layers[1].bias[0] = NaN;
    copy.model.mean.fill(9);
    expect(copy.classify(rows)).toEqual(classifier.classify(rows));
    expect(() => createClassifier(model)).toThrow('model.layers[1].bias[0]');
    expect(() => createClassifier({ ...model, camera: camera.first(5).spec })).toThrow(
      'model.mean',
    );
    expect(() => createClassifier({ ...model, kind: 'template' })).toThrow('model.kind');
  });

  // Stored data: never write these files again.
  test.each(['classifier-v1.npz', 'cs-dbm-v1.npz'])('%s still opens and answers', (name) => {
    const frozen = createClassifier(
      decodeModel(readFileSync(new URL(`fixtures/${name}`, import.meta.url))),
    );
    expect(frozen.model.classNames).toEqual(['east', 'south-west', 'north-west']);
    expect(errorOn(frozen, unseen)).toBeLessThan(0.03);
    const { model } = frozen;
    const expected = softmax(
      slowScores(
        model,
        model.mean.map((centre, k) => (rows[0][k] - centre) / model.unit),
      ),
    );
    expectClose(frozen.classify(rows[0]).probabilities, expected, 1e-5);
  });
});

test('the confusion matrix has true classes down and answers across', () => {
  expect(confusionMatrix([0, 0, 1, 1], [0, 2, 1, 1])).toEqual({
    counts: { rows: 3, cols: 3, data: Int32Array.of(1, 0, 1, 0, 2, 0, 0, 0, 0) },
    error: 0.25,
  });
  expect(() => confusionMatrix([0, 3], [0, 1], { classes: 3 })).toThrow('truth[1]');
});
