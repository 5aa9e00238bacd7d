import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  classifyPictures,
  classifyReconstructed,
  createCamera,
  trainClassifier,
  trainDbmClassifier,
} from '../../src/index.js';
import { decodeModel } from '../../src/io/index.js';
import { expectClose, innerProduct, slowProduct, transposed } from '../support/arrays.js';
import { blobs, errorOf, errorOn, slowScores } from './support.js';

const size = { width: 12, height: 10 };
const [{ images, labels }, unseen] = [blobs(300, 1), blobs(150, 2)];
const DEEP = { hidden: [20, 16], pretrainingEpochs: 10, jointEpochs: 2, epochs: 10 };
const dbm = trainDbmClassifier(images, labels, DEEP);
const cameraOf = (count) => createCamera({ ...size, patterns: 'orthoprojector', count });
const projected = (camera, projection, pictures = images) =>
  trainClassifier(camera, pictures, labels, { dbm, projection, epochs: 0, validation: 0 });
const firstInputs = ({ layers }, input) => slowScores({ layers: layers.slice(0, 1) }, input);
const inputsFor = (model, readings) =>
  firstInputs(
    model,
    model.mean.map((mean, k) => (readings[k] - mean) / model.unit),
  );

test('a DBM classifies pictures, signed ones too', () => {
  expect(errorOf(classifyPictures(dbm, unseen.images).labels, unseen.labels)).toBeLessThan(0.02);
  const [signed, other] = [1, 2].map((seed) => blobs(300, seed, { noise: 0.2 }));
  const gaussian = trainDbmClassifier(signed.images, signed.labels, DEEP);
  expect(gaussian.machine.visible).toBe('gaussian');
  expect(errorOf(classifyPictures(gaussian, other.images).labels, other.labels)).toBeLessThan(0.03);
});

test.each([5, 120])('pictures on a dark level of %d times their range are learned', (level) => {
  const raised = (pictures) =>
    pictures.map((image) => ({ ...image, data: image.data.map((value) => 500 * (level + value)) }));
  const deep = trainDbmClassifier(raised(images), labels, DEEP);
  const others = { ...unseen, images: raised(unseen.images) };
  expect(errorOf(classifyPictures(deep, others.images).labels, unseen.labels)).toBeLessThan(0.03);
  const adapted = trainClassifier(cameraOf(30), raised(images), labels, { dbm: deep });
  expect(errorOn(adapted, others)).toBeLessThan(0.05);
});

test("the dissertation's projection is ΦW", () => {
  const camera = cameraOf(8);
  const readings = camera.measure(unseen.images[0]);
  const backProjected = camera.operator.adjoint(readings).map((value) => value / dbm.unit);
  expectClose(
    inputsFor(projected(camera, 'dissertation').model, readings),
    firstInputs(dbm.network, backProjected),
    1e-4,
  );
});

test('the corrected projection leaves errors that are unbiased and uncorrelated with the readings', () => {
  const camera = cameraOf(8);
  const { model } = projected(camera, 'corrected');
  const readings = images.map((image) => camera.measure(image));
  const wanted = images.flatMap(({ data }) =>
    firstInputs(
      dbm.network,
      data.map((value) => value / dbm.unit),
    ),
  );
  const [given, found] = [wanted, readings.flatMap((row) => inputsFor(model, row))].map((data) =>
    transposed({ rows: 300, cols: 20, data }),
  );
  for (const regressor of [readings.map(() => 1), ...model.mean.keys()].map((k) =>
    Array.isArray(k) ? k : readings.map((row) => row[k]),
  ))
    expectClose(slowProduct(found, regressor), slowProduct(given, regressor), 1e-3);
  expect(innerProduct(wanted, wanted)).toBeGreaterThan(1);
});

test('fine-tuning takes small steps where the camera loses little, unless a rate is given', () => {
  const firstStep = (count, options) => {
    const oneStep = { dbm, epochs: 1, batchSize: 300, validation: 0, ...options };
    const { weights } = trainClassifier(cameraOf(count), images, labels, oneStep).model.layers[1];
    const before = dbm.network.layers[1].weights.data;
    return Math.max(...weights.data.map((weight, i) => Math.abs(weight - before[i])));
  };
  const [whole, full] = [size.width * size.height, firstStep(1)];
  expect(firstStep(whole) / full).toBeCloseTo(0.1, 2);
  expect(firstStep(whole, { learningRate: 0.01 }) / full).toBeCloseTo(1, 1);
});

test('one DBM adapts to several cameras, and the corrected start is the better one', () => {
  const [corrected, plain] = ['corrected', 'dissertation'].map((projection) =>
    errorOn(projected(cameraOf(6), projection), unseen),
  );
  expect(corrected).toBeLessThan(0.05);
  expect(plain).toBeGreaterThan(0.15);
  for (const camera of [cameraOf(6), createCamera({ ...size, count: 12, readout: 'binary' })]) {
    for (const projection of ['corrected', 'dissertation'])
      expect(
        errorOn(trainClassifier(camera, images, labels, { dbm, projection }), unseen),
      ).toBeLessThan(0.04);
  }
});

test('refuses a DBM for other pictures or classes', () => {
  const camera = cameraOf(6);
  expect(() =>
    trainClassifier(camera, blobs(300, 1, { channels: 3 }).images, labels, { dbm }),
  ).toThrow('12x10 with 3 channels');
  expect(() => trainClassifier(camera, images, labels.with(0, 3), { dbm })).toThrow('4 classes');
  expect(() => trainClassifier(camera, images, labels, { dbm, hidden: [5] })).toThrow(
    'already trained',
  );
  expect(() => classifyPictures(dbm, blobs(1, 1, { width: 9 }).images)).toThrow('expected 12x10');
});

test('reconstruct-first works from enough readings', () => {
  const camera = cameraOf(70);
  const readings = unseen.images.slice(0, 15).map((image) => camera.measure(image));
  expect([...classifyReconstructed(dbm, camera, readings).labels]).toEqual(
    unseen.labels.slice(0, 15),
  );
});

// Stored data: never write this file again.
test('dbm-v1.npz still opens, classifies and adapts', () => {
  const frozen = decodeModel(readFileSync(new URL('fixtures/dbm-v1.npz', import.meta.url)));
  expect(errorOf(classifyPictures(frozen, unseen.images).labels, unseen.labels)).toBeLessThan(0.03);
  expect(
    errorOn(trainClassifier(cameraOf(20), images, labels, { dbm: frozen, epochs: 0 }), unseen),
  ).toBeLessThan(0.03);
});
