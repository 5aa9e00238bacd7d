import { describe, expect, test } from 'vitest';
import { Random } from '../../src/linalg/random.js';
import { createCamera, psnr, reconstruct, testScene } from '../../src/index.js';

function randomMasks(rows, cols) {
  const random = new Random(4);
  return { rows, cols, data: Uint8Array.from({ length: rows * cols }, () => random.below(2)) };
}

describe('0/1 masks of the user', () => {
  const small = testScene({ width: 16 });
  const run = (masks, detector) => {
    const own = createCamera({ width: 16, height: 16, masks });
    return psnr(reconstruct(own, own.measure(small, detector)).image, small);
  };

  test('do as well as Hadamard masks, with one of them shown twice', () => {
    const masks = randomMasks(128, 256);
    masks.data.copyWithin(256, 0, 256);
    const hadamard = createCamera({ width: 16, height: 16, count: 128 });
    expect(run(masks, { offset: 7 })).toBeGreaterThan(
      psnr(reconstruct(hadamard, hadamard.measure(small)).image, small) - 2,
    );
  });

  test('may outnumber the pixels', () => {
    expect(run(randomMasks(700, 256))).toBeGreaterThan(60);
  });

  test('do not amplify noise when they just about equal the pixels', () => {
    const [half, square, more] = [128, 256, 700].map((rows) =>
      run(randomMasks(rows, 256), { snr: 25 }),
    );
    expect(square).toBeGreaterThan(half);
    expect(more).toBeGreaterThan(square);
  });
});

describe('stating that there is no noise does no harm', () => {
  const random = new Random(3);
  const bits = Array.from({ length: 2 ** 19 }, () => random.below(2));
  const spots = Array.from({ length: 512 }, () => [16 * random.uniform(), 16 * random.uniform()]);
  const spot = (k, i) =>
    Math.exp(-(((i % 16) - spots[k][0]) ** 2 + ((i >> 4) - spots[k][1]) ** 2) / 8);

  test.each([
    ['a short list shown four times', 16, 384, (k, i) => bits[(k % 96) * 256 + i]],
    ['masks coarser than the pixels', 16, 512, (k, i) => bits[k * 256 + (i & 0xee)]],
    ['blurred spots', 16, 512, spot],
    ['an open mask after each', 32, 768, (k, i) => (k % 2 ? 1 : bits[(k >> 1) * 1024 + i])],
  ])('with %s', (_, side, rows, entry) => {
    const cols = side * side;
    const data = new Float32Array(rows * cols).map((_, i) => entry(Math.floor(i / cols), i % cols));
    const own = createCamera({ width: side, height: side, masks: { rows, cols, data } });
    const truth = testScene({ width: side });
    const exact = own.measure(truth);
    for (const options of [{ quality: 'fast' }, { method: 'tv' }] as const) {
      const [unstated, ...stated] = [undefined, 0, 1e-5].map((noise) =>
        psnr(reconstruct(own, exact, { ...options, noise }).image, truth),
      );
      expect(Math.min(...stated)).toBeGreaterThan(unstated - 1.5);
    }
  });
});

test.each([150, 300])('%d masks that are mostly at an inexact level keep the level', (rows) => {
  const [width, random] = [25, new Random(rows)];
  const scene = testScene({ width });
  const lit = Array.from({ length: rows * width ** 2 }, () => random.uniform() < 0.9);
  const [exact, inexact] = [
    [0, 1],
    [0.1, 0.9],
  ].map((levels) => {
    const masks = { rows, cols: width ** 2, data: Float32Array.from(lit, (on) => levels[+on]) };
    const camera = createCamera({ width, height: width, masks });
    return reconstruct(camera, camera.measure(scene), { quality: 'fast', noise: 0 }).image;
  });
  expect(psnr(inexact, scene)).toBeGreaterThan(psnr(exact, scene) - 0.5);
  expect(psnr(inexact, scene)).toBeGreaterThan(18);
});
