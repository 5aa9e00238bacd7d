import { describe, expect, test } from 'vitest';
import { createCamera, isSparsightError, preview } from '../../src/index.js';
import { expectClose, normals } from '../support/arrays.js';
import { quickly, sceneFor } from './registry.js';

const SIZE = { width: 16, height: 16 };
const scene = sceneFor(SIZE);
const camera = createCamera({ ...SIZE, rate: 0.5 });
const readings = camera.measure(scene);

function expectRefusal(job, message) {
  expect(job).toThrow(message);
  expect(job).toThrow(expect.toSatisfy(isSparsightError));
}

describe('bad input', () => {
  test.each([
    [{ width: 0 }, /width/],
    [{ width: 1e5, height: 1e5 }, /at most/],
    [{ count: undefined }, /rate or count/],
    [{ rate: 0.1 }, /both/],
    [{ count: 257 }, /count/],
    [{ sead: 1 }, /sead/],
    [{ patterns: 'dots' }, /patterns/],
    [{ patterns: 'walsh', order: 'radial' }, /order/],
    [{ patterns: 'walsh', order: [0, 256] }, /order\[1\]/],
    [{ patterns: 'walsh', numbering: 'natural' }, /numbering/],
    [{ patterns: 'walsh', blockSize: 4 }, /blockSize/],
    [{ patterns: 'stone', height: 4 }, /square/],
    [{ patterns: 'stone', rowIndex: [0] }, /pixelIndex/],
    [{ patterns: 'fourier', steps: 5 }, /steps/],
    [{ patterns: 'fourier', readout: 'paired' }, /complement/],
    [{ patterns: 'k-space', readout: 'binary' }, /readout/],
    [{ patterns: 'haar', levels: 5 }, /levels/],
    [{ blockSize: 0 }, /blockSize/],
    [{ blockSize: null }, /blockSize/],
    [{ blockSize: 2, masks: { rows: 1, cols: 3, data: [1, 1, 1] } }, /of a tile/],
    [{ masks: { rows: 4, cols: 256, data: new Array(1024).fill(NaN) } }, /masks.data\[0\]/],
  ])('options %#', (options, message) => {
    expectRefusal(() => createCamera({ ...SIZE, count: 4, ...options }), message);
  });

  test.each([
    [() => camera.mask(128), /k: /],
    [() => camera.first(129), /count/],
    [() => camera.measure(sceneFor({ width: 8, height: 32 })), /camera's size/],
    [() => camera.measure(scene, { range: [0, 1] }), /bits with range/],
    [() => quickly(camera, readings.slice(0, 100)), /camera.first\(100\)/],
    [() => quickly(camera, [...readings, ...readings]), /paired/],
    [() => quickly(camera, readings.with(9, NaN)), /readings\[9\]/],
    [() => quickly(camera, readings, { missing: [128] }), /missing\[0\]/],
    [() => preview(camera, readings), /stone/],
  ])('call %#', expectRefusal);
});

test('later changes to the options or the spec leave a camera alone', () => {
  const order = [0, 5, 9];
  const listed = createCamera({ ...SIZE, patterns: 'walsh', order });
  const before = listed.measure(scene);
  order.fill(1);
  listed.spec.order.fill(1);
  expect(listed.first(3).measure(scene)).toEqual(before);
});

test('0/1 masks, one of them twice, reconstruct with defaults', () => {
  const data = Uint8Array.from(normals(128 * 256, 1), (value) => Number(value > 0)).copyWithin(
    256,
    0,
    256,
  );
  const own = createCamera({ ...SIZE, masks: { rows: 128, cols: 256, data } });
  expectClose(quickly(own, own.measure(scene), { quality: undefined }), scene.data, 0.15);
});

test('a scene gives the same picture at any scale', () => {
  const bright = camera.measure({ ...scene, data: scene.data.map((value) => 65_535 * value) });
  expectClose(
    quickly(camera, bright).map((value) => value / 65_535),
    quickly(camera, readings),
    1e-3,
  );
});

test.each(['scrambled-hadamard', 'walsh', 'haar', 'fourier', 'gaussian'])(
  'a constant scene stays constant: %s',
  (patterns) => {
    const flat = { ...SIZE, data: new Float32Array(256).fill(0.3) };
    const binary = createCamera({ ...SIZE, patterns, rate: 0.25, readout: 'binary' });
    expectClose(quickly(binary, binary.measure(flat)), flat.data, 1e-3);
  },
);
