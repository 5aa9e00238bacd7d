// A short version of `npm run reproduce -- classification`: a sixth of the digits, and few epochs.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { DIGIT, loadDigits } from '../../bench/mnist.js';
import {
  classifyPictures,
  createCamera,
  designMasks,
  trainClassifier,
  trainDbmClassifier,
} from '../../src/index.js';
import { decodeNpy } from '../../src/io/index.js';
import { mean } from '../support/arrays.js';
import { dataPath } from '../../bench/data.js';
import { errorOf, errorOn } from './support.js';

const { images, labels } = loadDigits('train', 10_000);
const unseen = loadDigits('t10k');
const cameraOf = (count) => createCamera({ ...DIGIT, patterns: 'orthoprojector', count });

test('78 random readings, with calibrated probabilities', () => {
  const camera = cameraOf(78);
  const answers = trainClassifier(camera, images, labels, { epochs: 10 }).classify(
    unseen.images.map((image) => camera.measure(image)),
  );
  const error = errorOf(answers.labels, unseen.labels);
  const confidence = mean(
    Array.from(answers.labels, (label, i) => answers.probabilities.data[10 * i + label]),
  );
  expect(error).toBeLessThan(0.045);
  expect(Math.abs(confidence - (1 - error))).toBeLessThan(0.015);
});

test('8 learned masks', () => {
  const error = errorOn(designMasks(images, labels, { count: 8, epochs: 10 }).classifier, unseen);
  expect(error).toBeLessThan(0.065);
});

test('the CS-DBM', () => {
  const dbm = trainDbmClassifier(images, labels, {
    pretrainingEpochs: 3,
    jointEpochs: 1,
    epochs: 4,
  });
  const errors = [
    errorOf(classifyPictures(dbm, unseen.images).labels, unseen.labels),
    errorOn(trainClassifier(cameraOf(314), images, labels, { dbm, epochs: 3 }), unseen),
  ];
  expect(Math.max(...errors)).toBeLessThan(0.04);
});

test('the defaults on 40 faces of 92x112, five pictures each, from 200 readings', () => {
  const { data } = decodeNpy(readFileSync(dataPath('faces', 'orl_faces.npy')));
  const [seen, others] = [0, 5].map((first) => {
    const numbers = Array.from({ length: 200 }, (_, i) => 10 * Math.floor(i / 5) + first + (i % 5));
    return {
      images: numbers.map((n) => ({
        width: 92,
        height: 112,
        data: data.subarray(n * 10_304, (n + 1) * 10_304),
      })),
      labels: numbers.map((n) => Math.floor(n / 10)),
    };
  });
  const camera = createCamera({ width: 92, height: 112, count: 200 });
  const error = errorOn(trainClassifier(camera, seen.images, seen.labels), others);
  expect(error).toBeLessThan(0.15);
});
