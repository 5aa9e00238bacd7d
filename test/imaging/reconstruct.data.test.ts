import { readFileSync } from 'node:fs';
import { createCamera, reconstruct } from 'sparsight';
import { decodeArray, decodeReadings } from 'sparsight/io';
import { expect, test } from 'vitest';
import { dataPath, set11Small } from '../../bench/data.js';
import { meanPsnr } from '../../bench/scores.js';
import { correlation, innerProduct, mean } from '../support/arrays.js';

const bytes = (...parts) => readFileSync(dataPath('spc', ...parts));

test.each([
  [{ method: 'tv' }, 26.85, 31.7],
  [{ quality: 'fast' }, 28.9, 34.9],
  [{ quality: 'balanced' }, 30.9, 36.7],
  [{ quality: 'best' }, 31.4, 37.3],
])('%o on Set11, with the noise unstated', (options, atTenth, atQuarter) => {
  expect(meanPsnr(set11Small(), { rate: 0.1 }, options)).toBeGreaterThanOrEqual(atTenth);
  expect(meanPsnr(set11Small(), { rate: 0.25 }, options)).toBeGreaterThanOrEqual(atQuarter);
});

test('Set11 with unstated noise of 20 dB', () => {
  expect(meanPsnr(set11Small(), { rate: 0.1 }, {}, { snr: 20 })).toBeGreaterThanOrEqual(29.3);
});

/** The readings after the first `count`, and their prediction from those before. */
function predictRest(camera, readings, count) {
  const { image, warnings } = reconstruct(camera.first(count), readings.slice(0, count));
  expect(warnings).toEqual([]);
  return [camera.measure(image).slice(count), readings.slice(count)];
}

function withoutTrend(values) {
  const time = Array.from(values, (_, k) => k - (values.length - 1) / 2);
  const slope = innerProduct(time, values) / innerProduct(time, time);
  return values.map((value, k) => value - slope * time[k]);
}

test('the mug', async () => {
  const readings = await decodeReadings(bytes('rice-mug', 'Mug_64.mat'));
  const { shape, data } = await decodeArray(bytes('rice-mug', 'Phi_64.mat'));
  const camera = createCamera({
    width: 64,
    height: 64,
    masks: { rows: shape[0], cols: shape[1], data },
    count: 4170,
  });

  // The lamp dims by 0.5% during this capture, which no still picture can predict.
  const [predicted, unused] = predictRest(camera, readings, 820);
  expect(correlation(predicted, unused)).toBeGreaterThanOrEqual(0.996);
  expect(correlation(withoutTrend(predicted), withoutTrend(unused))).toBeGreaterThanOrEqual(0.997);

  const [few, all] = [820, 4170].map(
    (count) => reconstruct(camera.first(count), readings.slice(0, count)).image.data,
  );
  expect(correlation(few, all)).toBeGreaterThan(0.98);
  expect(mean(all) / mean(few)).toBeCloseTo(1, 1);
});

test('the still windmill from its first 10%', async () => {
  const table = async (name) =>
    (await decodeArray(bytes('rice-stone', `order128_${name}.npy`))).data;
  const [pixelIndex, rowIndex] = [await table('pixel_index'), await table('row_sequence')];
  const camera = createCamera({
    width: 128,
    height: 128,
    patterns: 'stone',
    readout: 'binary',
    pixelIndex,
    rowIndex,
  });
  const readings = await decodeReadings(bytes('rice-stone', 'windmill_static_128.mat'));
  expect(correlation(...predictRest(camera, readings, 1638))).toBeGreaterThanOrEqual(0.992);
});
