import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Random } from '../../src/linalg/random.js';
import { createCamera, psnr, reconstruct, testScene } from '../../src/index.js';
import { expectClose, mean, PROPERTY, std, withNoise } from '../support/arrays.js';
import { camera, METHODS, readings, scene, size } from './capture.js';

const score = (...args) => psnr(reconstruct(...args).image, scene);
const mapped = (image, change) => ({ ...image, data: image.data.map(change) });

test('each quality beats the one before, and all beat back-projection by far', () => {
  const linear = { ...size, data: camera.operator.adjoint(readings).map((value) => value / 4096) };
  const [fast, balanced, best] = ['fast', 'balanced', 'best'].map((quality) =>
    score(camera, readings, { quality }),
  );
  expect(fast).toBeGreaterThan(psnr(linear, scene) + 10);
  expect(balanced).toBeGreaterThan(fast);
  expect(best).toBeGreaterThan(balanced);
  expect(score(camera, readings)).toBe(balanced);
});

describe.each(METHODS)('%o', (options) => {
  const clean = reconstruct(camera, readings, options);
  const cleanScore = psnr(clean.image, scene);

  test('the picture gives the readings back', () => {
    expectClose(camera.measure(clean.image).subarray(1), readings.subarray(1), 1e-3);
    expect(clean).toMatchObject({ noise: 0, warnings: [], stopped: false });
    expect(clean.validation.correlation).toBeGreaterThan(0.9);
  });

  test.each([2 ** -100, 65536, 2 ** 100])(
    'readings scaled by %d give the same picture',
    (scale) => {
      const { image } = reconstruct(
        camera,
        readings.map((value) => value * scale),
        options,
      );
      expectClose(
        image.data.map((value) => value / scale),
        clean.image.data,
        1e-6,
      );
    },
  );

  test.each(['signed', 'paired', 'binary'])(
    'an unknown offset does no harm with the %s readout',
    (readout) => {
      const other = createCamera({ ...camera.spec, readout });
      for (const offset of [0, 0.5, -3, 40, 1e4]) {
        expect(score(other, other.measure(scene, { offset }), options)).toBeGreaterThan(
          cleanScore - 0.3,
        );
      }
    },
  );

  test.each(['signed', 'paired', 'binary'])(
    'a complete capture with the %s readout is exact',
    (readout) => {
      const complete = createCamera({ ...size, rate: 1, readout });
      expect(score(complete, complete.measure(scene), options)).toBeGreaterThan(90);
    },
  );

  test.each([0, 0.7, -5e20])('a constant scene of %d gives a constant picture', (level) => {
    for (const flat of [
      camera,
      createCamera({ width: 21, height: 15, rate: 0.2, readout: 'binary' }),
    ]) {
      const data = new Float32Array(flat.width * flat.height).fill(level);
      const result = reconstruct(
        flat,
        flat.measure({ width: flat.width, height: flat.height, data }),
        options,
      );
      expectClose(result.image.data, data, 1e-5);
      expect(result.warnings).toEqual([]);
    }
  });

  test.each([1, 2, 3])(
    'heavy noise is found, and costs little more than if stated (seed %i)',
    (seed) => {
      const large = testScene({ width: 128 });
      const wide = createCamera({ width: 128, height: 128, rate: 0.3, seed });
      const noise = 0.4 * std(wide.measure(large).subarray(1));
      const noisy = withNoise(wide.measure(large), noise, seed);
      const results = [undefined, noise, 0].map((value) =>
        reconstruct(wide, noisy, { ...options, noise: value }),
      );
      const [found, stated, ignored] = results.map(({ image }) => psnr(image, large));
      expect(stated).toBeGreaterThan(ignored + 1);
      expect(found).toBeGreaterThan(stated - 0.75);
      expect(Math.abs(Math.log(results[0].noise / noise))).toBeLessThan(0.4);
    },
  );

  test('non-negativity holds, and helps a mostly black scene', () => {
    const dark = mapped(scene, (value, i) => (value > 0.8 ? 1 + Math.sin(i * i) : 0));
    const [free, bound] = [false, true].map(
      (nonNegative) => reconstruct(camera, camera.measure(dark), { ...options, nonNegative }).image,
    );
    expect(Math.min(...bound.data)).toBeGreaterThanOrEqual(0);
    expect(psnr(bound, dark)).toBeGreaterThan(
      psnr(
        mapped(free, (value) => Math.max(0, value)),
        dark,
      ) + 0.5,
    );
  });

  test('a tinted scene has no colour fringes', () => {
    const tints = [1, 0.6, 0.3];
    const colour = {
      ...size,
      channels: 3,
      data: Float32Array.from(
        tints.flatMap((tint) => [...scene.data].map((value) => tint * value ** (1 + 0.1 * tint))),
      ),
    };
    const measured = camera.measure(colour);
    const together = reconstruct(camera, measured, { ...options, channels: 3 }).image;
    expect(together.channels).toBe(3);
    // A fringe is an error in one channel that the others do not share in proportion.
    const error = together.data.map((value, i) => value - colour.data[i]);
    const [red, blue] = [error.subarray(0, 4096), error.subarray(8192)];
    expect(std(blue.map((value, i) => value - 0.3 * red[i]))).toBeLessThan(0.1 * std(blue));
    expect(psnr(together, colour)).toBeGreaterThan(cleanScore);
  });

  test('any size, rate and readout gives a picture no worse than a flat one', () => {
    const side = fc.integer({ min: 1, max: 37 });
    const rate = fc.constantFrom(0.01, 0.1, 0.5, 0.9, 1);
    fc.assert(
      fc.property(
        side,
        side,
        rate,
        fc.constantFrom('signed', 'paired', 'binary'),
        (width, height, rate, readout) => {
          const small = testScene({ width, height });
          const any = createCamera({ width, height, rate, readout });
          const { data } = reconstruct(any, any.measure(small), options).image;
          expect(std(data.map((value, i) => value - small.data[i]))).toBeLessThanOrEqual(
            1.25 * std(small.data) + 1e-6,
          );
          expect(Math.abs(mean(data) - mean(small.data))).toBeLessThan(0.05);
        },
      ),
      PROPERTY,
    );
  });
});

test('a size that is not a power of two improves steadily with the rate', () => {
  const odd = testScene({ width: 67, height: 61 });
  const scores = [0.01, 0.05, 0.2, 0.5, 0.8, 0.95, 1].map((rate) => {
    const any = createCamera({ width: 67, height: 61, rate });
    return psnr(reconstruct(any, any.measure(odd)).image, odd);
  });
  expect(scores).toEqual(scores.toSorted((a, b) => a - b));
  expect(scores.at(-1)).toBeGreaterThan(55);
});

test.each([1, 2, 3])('point sources are not taken for noise (seed %i)', (seed) => {
  const random = new Random(seed);
  const stars = mapped(scene, () => (random.uniform() < 0.01 ? 0.3 + 0.7 * random.uniform() : 0));
  const [found, stated] = [undefined, 0].map((noise) =>
    psnr(reconstruct(camera, camera.measure(stars), { noise }).image, stars),
  );
  expect(stated).toBeGreaterThan(45);
  expect(found).toBeGreaterThan(stated - 1);
});

test('lost readings are left out', () => {
  const missing = [1, 5, 6, 700];
  const holed = readings.map((value, k) => (missing.includes(k) ? NaN : value));
  expect(score(camera, holed, { missing })).toBeGreaterThan(score(camera, readings) - 0.7);
});

test('losing the only mask that sees the level brings a warning', () => {
  const { image, warnings } = reconstruct(camera, readings, { missing: [0] });
  expect(warnings).toEqual([expect.stringContaining('level is arbitrary')]);
  expect(std(image.data.map((value, i) => value - scene.data[i]))).toBeLessThan(0.02);
});

test('readings that belong to other masks bring a warning', () => {
  for (const seed of [2, 3, 4]) {
    const { warnings, validation } = reconstruct(createCamera({ ...camera.spec, seed }), readings, {
      quality: 'fast',
    });
    expect(Math.abs(validation.correlation)).toBeLessThan(0.3);
    expect(warnings).toEqual([expect.stringContaining("masks' order")]);
  }
});
