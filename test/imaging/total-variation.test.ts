import { expect, test } from 'vitest';
import { createCamera, psnr, reconstruct } from '../../src/index.js';
import { expectClose } from '../support/arrays.js';
import peers from './fixtures/peers.json';

test("it finds SciPy's picture of least total variation", () => {
  const data = Float32Array.from({ length: 30 * 64 }, (_, i) =>
    Math.sign(Math.sin((1 + (i >> 6)) * ((i % 64) + 1) ** 2 * 0.37)),
  );
  const camera = createCamera({
    width: 8,
    height: 8,
    masks: { rows: 30, cols: 64, data },
    readout: 'paired',
  });
  const scene = Float32Array.from(
    { length: 64 },
    (_, i) => Math.sin((i >> 3) / 2) + Number(i % 8 > 3) + 0.2 * Math.cos(i * i),
  );
  const readings = camera.measure({ width: 8, height: 8, data: scene });
  const { image } = reconstruct(camera, readings, { method: 'tv', noise: 0, tolerance: 1e-6 });
  expectClose(image.data, peers.leastVariation, 2e-3);
});

test.each([
  [64, 64],
  [57, 43],
])('it recovers a piecewise-constant scene of %ix%i', (width, height) => {
  const data = Float32Array.from({ length: width * height }, (_, i) => {
    const [x, y] = [i % width, Math.floor(i / width)];
    return x > 10 && x < 30 && y > 8 && y < 35 ? 0.9 : x > 40 && y > 20 ? 0.5 : 0.1;
  });
  const scene = { width, height, data };
  const camera = createCamera({ width, height, rate: 0.25 });
  const readings = camera.measure(scene);
  expect(psnr(reconstruct(camera, readings, { method: 'tv' }).image, scene)).toBeGreaterThan(50);
  expect(
    psnr(reconstruct(camera, readings, { method: 'tv', noise: 0, tolerance: 1e-6 }).image, scene),
  ).toBeGreaterThan(80);
});

test('a complete, clean capture of a checkerboard is exact', () => {
  const data = Float32Array.from({ length: 64 * 64 }, (_, i) => (i + (i >> 6)) % 2);
  const camera = createCamera({ width: 64, height: 64, rate: 1 });
  const readings = camera.measure({ width: 64, height: 64, data });
  expectClose(reconstruct(camera, readings, { method: 'tv', noise: 0 }).image.data, data, 1e-4);
});
