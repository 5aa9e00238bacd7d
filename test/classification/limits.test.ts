import { expect, test } from 'vitest';
import {
  createCamera,
  designMasks,
  LimitError,
  LIMITS,
  NumericalError,
  sampleVisible,
  trainClassifier,
  trainRbm,
} from '../../src/index.js';
import { blobs } from './support.js';

const camera = createCamera({ width: 12, height: 10, count: 12 });
const { images, labels } = blobs(6, 1);

test.each([
  { hidden: Array(LIMITS.layers + 1).fill(2) },
  { hidden: [LIMITS.units + 1] },
  { hidden: [LIMITS.units, LIMITS.units] },
  { method: 'convolutional', filters: Array(LIMITS.layers + 1).fill(2) },
  { method: 'convolutional', filters: [LIMITS.filters + 1] },
])('a network past a limit is refused: %j', (options) => {
  expect(() => trainClassifier(camera, images, labels, options)).toThrow(LimitError);
});

test('too many readings or designed patterns are refused', () => {
  const large = blobs(3, 1, { width: 256, height: 171, channels: 3 });
  const all = createCamera({ width: 256, height: 171, rate: 1 });
  expect(() => trainClassifier(all, large.images, large.labels)).toThrow(LimitError);
  const count = LIMITS.designedPatterns;
  expect(() => designMasks(large.images, large.labels, { count })).toThrow(LimitError);
});

test('samples that Float32 cannot hold are an error', () => {
  const machine = trainRbm({ rows: 2, cols: 1, data: [-3e38, 3e38] }, { hidden: 1, epochs: 0 });
  expect(() => sampleVisible(machine, { count: 99, steps: 1 })).toThrow(NumericalError);
});
