import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { opticsOf } from '../../src/camera/camera.js';
import { linearProblem } from '../../src/camera/problem.js';
import { checkReadings } from '../../src/camera/readings.js';
import { coefficientsOf } from '../../src/camera/readout.js';
import { createCamera, dotTest } from '../../src/index.js';
import { withScope } from '../../src/wasm/scope.js';
import { expectClose, innerProduct, mean, relativeError } from '../support/arrays.js';
import { CAMERAS, quickly, sceneFor } from './registry.js';

const masksOf = (camera) =>
  Array.from({ length: camera.readingCount }, (_, k) => camera.mask(k).data);
const detailOf = (values, level = mean(values)) => values.map((value) => value - level);

describe.each(CAMERAS)('$name', ({ make, readout, twoLevel }) => {
  const camera = make();
  const scene = sceneFor(camera);
  const readings = camera.measure(scene);
  const masks = masksOf(camera);
  const shown = camera.readingCount / camera.count;
  const part = camera.first(Math.round(0.6 * camera.count));
  const partReadings = readings.slice(0, part.readingCount);

  test('a reading is its mask times the scene', () => {
    expectClose(
      readings,
      masks.map((mask) => innerProduct(mask, scene.data)),
      1e-5,
    );
    expect(dotTest(camera.operator).passed).toBe(true);
  });

  // Saved captures depend on these. Never update a hash.
  test('masks are frozen', () => {
    const hash = createHash('sha256');
    for (const mask of masks) hash.update(mask.map((value) => value + 0));
    expect(hash.digest('hex').slice(0, 16)).toMatchSnapshot();
  });

  if (readout !== 'signed')
    test('a micromirror can show the masks', () => {
      const allowed = (value) => (twoLevel ? value === 0 || value === 1 : value >= 0 && value <= 1);
      expect(masks.every((mask) => mask.every(allowed))).toBe(true);
    });

  test('the spec gives the same camera', () => {
    const copy = createCamera(camera.spec);
    expect(copy.spec).toEqual(camera.spec);
    expect(copy.measure(scene)).toEqual(readings);
  });

  test('any prefix has the same masks, and reconstructs', () => {
    for (const count of [1, 2, 7, part.count]) {
      const prefix = camera.first(count);
      const last = count * shown - 1;
      expect(prefix.mask(last).data).toEqual(masks[last]);
      expectClose(prefix.measure(scene), readings.slice(0, last + 1), 1e-5);
      const picture = quickly(prefix, readings.slice(0, last + 1));
      // One or two signed readings cannot tell the level from the detail.
      expectClose(picture, scene.data, count === part.count ? 0.25 : count === 7 ? 0.4 : 1.5);
    }
  });

  test('the picture from a noiseless prefix gives its readings back', () => {
    const data = quickly(part, partReadings, { noise: 0 });
    const [found, given] = [part.measure({ ...scene, data }), partReadings].map((values) =>
      detailOf(coefficientsOf(Float64Array.from(values), opticsOf(part).exposures)),
    );
    // The one direction that an offset could have changed is left to the prior.
    expectClose(found, given, 0.02);
  });

  test('a complete noiseless capture gives the scene', () => {
    // Rounding to Float32 is noise too, which square Gaussian masks magnify a thousandfold.
    const exact = camera.operator.apply(Float64Array.from(scene.data));
    expectClose(quickly(camera, exact, { noise: 0 }), scene.data, 1e-4);
  });

  test('missing readings are ignored', () => {
    const missing = [61, 62, 100, 140].map((k) => k * shown);
    const damaged = readings.map((value, k) => (missing.includes(k) ? NaN : value));
    const data = quickly(camera, damaged, { missing, noise: 0 });
    expect(data).toEqual(quickly(camera, readings, { missing, noise: 0 }));
    // Four patterns of 154 hold about this much of the scene, which only the prior can restore.
    expectClose(data, scene.data, 0.04);
  });

  test('a wrong offset leaves the detail alone', () => {
    const [right, wrong] = [0, 40].map((offset) =>
      detailOf(quickly(part, partReadings, { offset })),
    );
    const truth = detailOf(scene.data);
    expect(relativeError(wrong, truth)).toBeLessThan(1.05 * relativeError(right, truth) + 1e-3);
  });

  test('exact readings reveal no noise, even of a scene of whole numbers', () => {
    for (const grey of [(value) => value, (value) => Math.round(255 * value), Math.round]) {
      const checked = checkReadings(
        camera,
        camera.measure({ ...scene, data: scene.data.map(grey) }),
      );
      expect(withScope((scope) => linearProblem(scope, camera, checked).knownNoise)).toBe(0);
    }
  });
});
