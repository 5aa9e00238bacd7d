import { expect, test } from 'vitest';
import { FormatError } from '../../src/core/errors.js';
import {
  decodeCapture,
  decodeModel,
  decodeNpz,
  encodeCapture,
  encodeModel,
} from '../../src/io/index.js';

const model = {
  kind: 'example',
  layers: [{ weights: Float32Array.of(1, 2), name: 'größe' }],
  mean: Float64Array.of(0.1),
  history: [3, 2.5],
};

test('any plain data with a kind comes back whole, and its arrays are entries of the npz', () => {
  const bytes = encodeModel(model);
  expect(decodeModel(bytes)).toEqual(model);
  expect(decodeModel(bytes, { kind: 'example' })).toEqual(model);
  expect(decodeNpz(bytes)['layers.0.weights'].data).toEqual(model.layers[0].weights);
});

test('refuses what is not the model that is wanted', () => {
  const bytes = encodeModel(model);
  const capture = encodeCapture({ camera: { width: 2, height: 2, count: 1 }, readings: [1] });
  expect(() => decodeModel(bytes, { kind: 'classifier' })).toThrow(/"classifier", got "example"/);
  expect(() => decodeModel(capture)).toThrow(/"model", got "capture"/);
  expect(() => decodeCapture(bytes)).toThrow(FormatError);
  expect(() => decodeModel(bytes.subarray(0, 200))).toThrow(FormatError);
  expect(() => encodeModel({ model })).toThrow('Pass its `model`');
});
