import { describe, expect, it } from 'vitest';
import { Random } from '../../src/linalg/random.js';
import {
  createCamera,
  gamp,
  isSparsightError,
  reconstructWithRbm,
  reconstructWithRbmAsync,
  snr,
  trainRbmPrior,
} from '../../src/index.js';
import { decodeModel, encodeModel } from '../../src/io/index.js';
import { expectClose } from '../support/arrays.js';

const size = { width: 16, height: 16 };
const random = new Random(1);

/** Two rows and two columns of uneven brightness. */
function bars() {
  const [a, b, c, d] = [0, 1, 2, 3].map(() => Math.floor(16 * random.uniform()));
  const data = new Float32Array(256).map((_, i) =>
    [a, b].includes(i % 16) || [c, d].includes(i >> 4) ? 0.5 + 0.5 * random.uniform() : 0,
  );
  return { ...size, data };
}

const mapped = (image, change) => ({ ...image, data: image.data.map(change) });
const examples = Array.from({ length: 1500 }, bars);
const training = { hidden: 64, epochs: 30 };
const prior = trainRbmPrior(examples, training);
const scenes = Array.from({ length: 7 }, bars);
const camera = createCamera({ ...size, rate: 0.3 });
const readings = camera.measure(scenes[0]);

const medianSnr = (estimate, list = scenes) =>
  list.map((scene) => snr(estimate(scene), scene)).sort((a, b) => a - b)[3];

describe('reconstructWithRbm', () => {
  it.each([
    {},
    { readout: 'paired' },
    { readout: 'binary' },
    { patterns: 'bernoulli', readout: 'binary' },
  ])('recovers unseen pictures with the camera %j', (masks) => {
    const used = createCamera({ ...size, rate: 0.3, ...masks });
    expect(
      medianSnr((scene) => reconstructWithRbm(used, used.measure(scene), { prior }).image),
    ).toBeGreaterThan(40);
  });

  it('does so where independent pixels cannot', () => {
    const independent = { kind: 'bernoulli-gaussian', density: 0.23, mean: 0.75, std: 0.15 };
    const estimate = (scene) => ({
      ...size,
      data: gamp(camera.operator, camera.measure(scene), { prior: independent }).x,
    });
    expect(medianSnr(estimate)).toBeLessThan(10);
  });

  it('gives the same picture at any scale, and leaves its inputs unchanged', () => {
    // With fewer readings the iteration does not settle, and its last picture depends on rounding.
    const camera = createCamera({ ...size, rate: 0.4 });
    const readings = camera.measure(scenes[0]);
    const before = structuredClone({ prior, readings });
    const { image } = reconstructWithRbm(camera, readings, { prior });
    expect({ prior, readings }).toEqual(before);
    for (const scale of [1e-20, 255, 1e20]) {
      const scaled = reconstructWithRbm(
        camera,
        readings.map((value) => value * scale),
        { prior },
      );
      expectClose(
        scaled.image.data.map((value) => value / scale),
        image.data,
        0.01,
      );
    }
  });

  it('is not misled by stray light or an unknown offset', () => {
    const lifted = (scene) => camera.measure(mapped(scene, (value) => value + 5));
    const unlit = (scene) =>
      mapped(reconstructWithRbm(camera, lifted(scene), { prior }).image, (value) => value - 5);
    expect(medianSnr(unlit)).toBeGreaterThan(40);
    const shifted = (scene) => {
      const { image } = reconstructWithRbm(
        camera,
        camera.measure(scene).map((value) => value + 30),
        { prior },
      );
      return mapped(image, (value) => value - image.data[scene.data.indexOf(0)]);
    };
    expect(medianSnr(shifted)).toBeGreaterThan(40);
  });

  it('states its error under noise, and passes over lost readings', () => {
    const more = createCamera({ ...size, rate: 0.5 });
    let [error, stated] = [0, 0];
    for (const scene of scenes) {
      const noisy = more.measure(scene, { noise: 0.5 }).with(9, NaN);
      const { image, uncertainty } = reconstructWithRbm(more, noisy, { prior, missing: [9] });
      image.data.forEach((value, i) => {
        error += (value - scene.data[i]) ** 2;
        stated += uncertainty.data[i] ** 2;
      });
    }
    expect(Math.sqrt(error / 7 / 256)).toBeLessThan(0.05);
    expect(Math.abs(Math.log(error / stated))).toBeLessThan(Math.log(2));
  });

  it('takes a background that is neither 0 nor quite even', () => {
    const veiled = (image) => mapped(image, (value) => 40 + 200 * value + 2 * random.normal());
    const learned = trainRbmPrior(examples.map(veiled), training);
    const estimate = (scene) =>
      reconstructWithRbm(camera, camera.measure(scene), { prior: learned }).image;
    expect(medianSnr(estimate, scenes.map(veiled))).toBeGreaterThan(20);
  });

  it('is not overruled by a machine that learned long from few examples', () => {
    const crosses = Array.from({ length: 256 }, (_, at) =>
      mapped(scenes[0], (_, i) => Number(i % 16 === at % 16 || i >> 4 === at >> 4)),
    );
    const [seen, unseen] = [true, false].map((kept) =>
      crosses.filter((_, at) => at % 17 > 0 === kept),
    );
    const sure = trainRbmPrior(seen, { hidden: 48, epochs: 100 });
    const fewer = createCamera({ ...size, rate: 0.2 });
    const found = unseen.filter(
      (scene) =>
        snr(reconstructWithRbm(fewer, fewer.measure(scene), { prior: sure }).image, scene) > 30,
    );
    expect(found.length).toBeGreaterThan(8);
  });

  it('gives back a flat scene, and stays finite on one or two readings', () => {
    for (const level of [0, 3]) {
      const flat = mapped(scenes[0], () => level);
      const { image } = reconstructWithRbm(camera, camera.measure(flat), { prior });
      for (const value of image.data) expect(value).toBeCloseTo(level, 4);
    }
    for (const count of [1, 2]) {
      const { image } = reconstructWithRbm(camera.first(count), readings.slice(0, count), {
        prior,
      });
      expect(Math.max(...image.data.map(Math.abs))).toBeLessThan(10);
    }
  });

  it('stops when asked, gives the same in slices and from a file, and can be aborted', async () => {
    expect(
      reconstructWithRbm(camera, readings, { prior, onProgress: () => 'stop' }).iterations,
    ).toBe(1);
    const saved = decodeModel(encodeModel(prior));
    expect(await reconstructWithRbmAsync(camera, readings, { prior: saved })).toEqual(
      reconstructWithRbm(camera, readings, { prior }),
    );
    const signal = AbortSignal.abort(new Error('enough'));
    await expect(reconstructWithRbmAsync(camera, readings, { prior, signal })).rejects.toThrow(
      'enough',
    );
  });
});

const small = createCamera({ width: 8, height: 32, count: camera.count });

it.each([
  [/^prior: expected an object/, () => reconstructWithRbm(camera, readings, {})],
  [/^prior\.kind/, () => reconstructWithRbm(camera, readings, { prior: prior.machine })],
  [
    /^prior\.machine\.weights\[0\]\.rows/,
    () => reconstructWithRbm(camera, readings, { prior: { ...prior, width: 8 } }),
  ],
  [/^camera: expected one of 16x16/, () => reconstructWithRbm(small, readings, { prior })],
  [/^readings\[3\]/, () => reconstructWithRbm(camera, readings.with(3, NaN), { prior })],
  [/"channels"/, () => reconstructWithRbm(camera, readings, { prior, channels: 3 })],
  [/^images: /, () => trainRbmPrior([])],
  [/^images: .*one value/, () => trainRbmPrior([mapped(scenes[0], () => 1)])],
  [
    /^images\[0\]: .*3 channels/,
    () => trainRbmPrior([{ width: 1, height: 1, channels: 3, data: [0, 1, 2] }]),
  ],
  [/"hiden"/, () => trainRbmPrior(scenes, { hiden: 3 })],
])('refuses with %s', (message, run) => {
  expect(run).toThrow(message);
  expect(run).toThrow(expect.toSatisfy(isSparsightError));
});
