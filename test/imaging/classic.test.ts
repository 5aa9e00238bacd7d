import { describe, expect, test } from 'vitest';
import {
  ArgumentRangeError,
  ArgumentTypeError,
  createCamera,
  dct2,
  dwt2,
  idct2,
  idwt2,
  psnr,
  reconstruct,
  reconstructAsync,
  snr,
  testScene,
} from '../../src/index.js';
import { Random } from '../../src/linalg/random.js';

const METHODS = ['l1', 'omp', 'cosamp', 'em-gamp', 'tree-gamp'];

/** A picture with 25 coefficients, in the coarser quarter of the basis, above a level. */
function sparseScene(basis) {
  const random = new Random(3);
  const coefficients = { width: 32, height: 32, data: new Float32Array(1024) };
  for (let k = 0; k < 25; k++) {
    const [u, v] = [0, 1].map(() => Math.floor(16 * random.uniform()));
    coefficients.data[32 * v + u] = random.sign() * (0.5 + random.uniform());
  }
  return basis === 'dct' ? idct2(coefficients) : idwt2(coefficients, { wavelet: basis, levels: 2 });
}

const flatScore = (scene) => {
  const mean = scene.data.reduce((sum, value) => sum + value) / scene.data.length;
  return psnr({ ...scene, data: scene.data.map(() => mean) }, scene);
};

describe.each(METHODS)('%s', (method) => {
  const bases = method === 'tree-gamp' ? ['db4', 'haar'] : ['db4', 'haar', 'dct'];

  test.each(bases)('recovers a picture that is sparse in %s', (basis) => {
    const scene = sparseScene(basis);
    const camera = createCamera({ width: 32, height: 32, rate: 0.5 });
    const options = { method, basis, levels: basis === 'dct' ? undefined : 2, noise: 0 };
    const { image } = reconstruct(camera, camera.measure(scene), options);
    expect(snr(image, scene)).toBeGreaterThan(40);
  });

  test.each([
    {},
    { readout: 'paired' },
    { patterns: 'walsh' },
    { patterns: 'walsh', order: 'sequency', readout: 'binary' },
    { patterns: 'stone', readout: 'binary' },
    { patterns: 'fourier' },
    { patterns: 'haar' },
    { patterns: 'k-space' },
    { patterns: 'bernoulli', readout: 'binary' },
    { patterns: 'gaussian', blockSize: 8 },
  ])('works with the camera %j', (masks) => {
    const scene = testScene({ width: 32, height: 32 });
    const camera = createCamera({ width: 32, height: 32, rate: 0.4, ...masks });
    const { image, warnings } = reconstruct(camera, camera.measure(scene), { method });
    expect(warnings).toEqual([]);
    expect(psnr(image, scene)).toBeGreaterThan(flatScore(scene) + 3);
  });

  test.each([
    [1, 1],
    [3, 1],
    [1, 9],
    [3, 5],
    [21, 13],
  ])('gives back %ix%i at the full rate, and stays finite below it', (width, height) => {
    const scene = testScene({ width, height });
    for (const basis of ['db4', bases.at(-1)]) {
      const camera = createCamera({ width, height, rate: 1, patterns: 'orthoprojector' });
      const run = (used) =>
        reconstruct(used, used.measure(scene), { method, basis, noise: 0 }).image;
      expect(psnr(run(camera), scene)).toBeGreaterThan(60);
      for (const count of [1, Math.ceil(camera.count / 2)])
        expect(Math.max(...run(camera.first(count)).data.map(Math.abs))).toBeLessThan(10);
    }
  });

  test('takes colour at any scale, and gains from knowing the noise', () => {
    const [a, b] = [0, 1].map(() => sparseScene('db4').data);
    const data = Float32Array.from(
      [...a, ...b.reverse(), ...a.map((value) => -value)],
      (value) => 1e6 * value,
    );
    const scene = { width: 32, height: 32, channels: 3, data };
    const camera = createCamera({ width: 32, height: 32, rate: 0.9 });
    const readings = camera.measure(scene, { noise: 2e6 });
    const [stated, ignored] = [2e6, 0].map((noise) =>
      snr(reconstruct(camera, readings, { method, channels: 3, noise }).image, scene),
    );
    expect(stated).toBeGreaterThan(Math.max(9, ignored + 1));
  });

  test('stops when asked, and gives the same picture in slices', async () => {
    const camera = createCamera({ width: 32, height: 32, rate: 0.3 });
    const readings = camera.measure(testScene({ width: 32, height: 32 }));
    let steps = 0;
    const onProgress = ({ stage }) => (stage !== 'survey' && ++steps === 2 ? 'stop' : undefined);
    expect(reconstruct(camera, readings, { method, onProgress }).stopped).toBe(true);
    const whole = reconstruct(camera, readings, { method });
    expect(whole.stopped).toBe(false);
    expect(await reconstructAsync(camera, readings, { method })).toEqual(whole);
  });
});

test("'tree-gamp' gains on 'em-gamp' from the edges that run through all scales", () => {
  const scene = testScene({ width: 128, height: 128 });
  const camera = createCamera({ width: 128, height: 128, rate: 0.2 });
  const [tree, plain] = ['tree-gamp', 'em-gamp'].map((method) =>
    psnr(reconstruct(camera, camera.measure(scene), { method }).image, scene),
  );
  expect(tree).toBeGreaterThan(plain + 0.5);
});

test('a method that the masks defeat says so', () => {
  const scene = testScene({ width: 128, height: 128 });
  const camera = createCamera({
    width: 128,
    height: 128,
    rate: 0.03,
    patterns: 'walsh',
    order: 'sequency',
    readout: 'binary',
  });
  const { image, warnings } = reconstruct(camera, camera.measure(scene), { method: 'cosamp' });
  expect(psnr(image, scene)).toBeLessThan(flatScore(scene));
  expect(warnings).toEqual([expect.stringContaining('cannot see')]);
});

describe('options', () => {
  const camera = createCamera({ width: 32, height: 32, rate: 0.3 });
  const readings = camera.measure(testScene({ width: 32, height: 32 }));

  test.each(['omp', 'cosamp'])('%s keeps `sparsity` coefficients, beside the level', (method) => {
    const kept = ({ data }) => data.filter((value) => Math.abs(value) > 1e-4).length;
    // Without pairs, a last step towards the mean reading may add a little to every coefficient.
    const paired = createCamera({ width: 32, height: 32, rate: 0.3, readout: 'paired' });
    const pairs = paired.measure(testScene({ width: 32, height: 32 }));
    const run = (options) => reconstruct(paired, pairs, { method, sparsity: 20, ...options }).image;
    for (const count of [
      kept(dct2(run({ basis: 'dct' }))),
      kept(dwt2(run({ basis: 'sym4', levels: 5 }), { wavelet: 'sym4', levels: 5 })),
    ])
      expect([20, 21]).toContain(count);
  });

  test.each([
    [{ method: 'l1', basis: 'db99' }, ArgumentRangeError, /^basis: .*"dct"/],
    [{ method: 'l1', basis: 'dct', levels: 2 }, ArgumentTypeError, /^levels/],
    [{ method: 'l1', levels: 1.5 }, ArgumentRangeError, /^levels/],
    [{ method: 'l1', sparsity: 5 }, ArgumentTypeError, /^sparsity/],
    [{ method: 'omp', sparsity: 0 }, ArgumentRangeError, /^sparsity/],
    [{ method: 'cosamp', sparsity: 400 }, ArgumentRangeError, /^sparsity: .*at most 30\d/],
    [{ method: 'em-gamp', nonNegative: true }, ArgumentTypeError, /^nonNegative: .*'tv'/],
    [{ method: 'tree-gamp', basis: 'dct' }, ArgumentRangeError, /^basis: expected a wavelet/],
    [{ basis: 'haar' }, ArgumentTypeError, /^basis/],
  ])('refuses %j', (options, kind, message) => {
    expect(() => reconstruct(camera, readings, options)).toThrow(kind);
    expect(() => reconstruct(camera, readings, options)).toThrow(message);
  });
});
