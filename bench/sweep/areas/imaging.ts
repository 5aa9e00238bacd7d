import {
  createCamera,
  reconstruct,
  reconstructAsync,
  testScene,
  type Camera,
  type CameraOptions,
  type ReconstructOptions,
} from 'sparsight';
import { CAMERAS, DENSE_SIZES, productWork } from '../cameras.js';
import { cases, type Area, type Case, type Job, type Work } from '../entry.js';

/** Four overlapping 8x8 DCTs there and back (2·2·5 a value), the shrinkage (7) and the mean (3). */
const DCT_DENOISER = 4 * 30;

/** For each pixel, with a group of K for every 36: the Gram matrix, its inverse and square, and S·Y. */
const lowRankFlops = (K: number): number => (36 * K * K + 2 * K ** 3 + 72 * K * K) / 36 + 4 * K;

/** For each pixel, and for each step: a distance of 36 terms to each place of the window, now and then. */
const matchingFlops = (window: number, every: number): number => (3 * window * window) / every;

/** A wavelet of 8 taps there and back, and a pass of the method's own over the coefficients. */
const WAVELETS = 2 * (4 / 3) * 32;

/** Operations for each pixel in one step of a stage, beside its products with the masks. */
function stepFlops(stage: string, { quality, method }: ReconstructOptions): number {
  if (stage === 'survey' || stage === 'dct') return DCT_DENOISER;
  if (stage === 'tv') return 30;
  if (stage === 'low-rank')
    return quality === 'best'
      ? lowRankFlops(32) + matchingFlops(32, 8)
      : lowRankFlops(20) + matchingFlops(24, 5);
  if (stage !== 'message-passing') return WAVELETS + 10;
  // Each of four components takes an exponential, at 12 operations, and 30 more for its moments.
  const mixture = 4 * (12 + 30);
  // At every third step, a tree adds two logarithms for each, and 6 operations for each of the 16 transitions.
  return WAVELETS + mixture + (method === 'tree-gamp' ? (4 * 2 * 12 + 6 * 16) / 3 : 0);
}

/** Products with the masks in one step. A greedy fit takes about 4 iterations, and CoSaMP makes two. */
function stepProducts(stage: string, { width, height, spec }: Camera): number {
  // Stretched Walsh functions are made more nearly orthogonal, by two more products each way.
  const stretched = spec.patterns === 'walsh' && !Number.isInteger(Math.log2(width * height));
  return (stretched ? 6 : 2) * (stage === 'omp' ? 5 : stage === 'cosamp' ? 10 : 1);
}

/** The steps that the call takes, each at what it needs. Whitened dense masks are cached. */
function workOf(camera: Camera, readings: Float32Array, options: ReconstructOptions): Work {
  const { channels = 1 } = options;
  const values = channels * camera.width * camera.height;
  // The DCT's patches overhang each side by a patch and a half in all, which counts in thin pictures.
  const padded = channels * (camera.width + 6) * (camera.height + 6);
  const product = productWork(camera);
  const work = { flops: 0, bytes: 0, steps: 1, fresh: 4 * values };
  reconstruct(camera, readings, {
    ...options,
    onProgress({ stage }) {
      const products = channels * stepProducts(stage, camera);
      const flops = stepFlops(stage, options);
      work.flops += products * product.flops + (flops === DCT_DENOISER ? padded : values) * flops;
      // The prior reads and writes the picture, and momentum reads three and writes two.
      work.bytes += products * product.bytes + 28 * values;
      work.steps += channels;
      if (options.missing && camera.spec.order) {
        // Filling gaps: seven rounds of two products and a weighted Laplacian, and a projection.
        work.flops += 16 * product.flops + 7 * 8 * values;
        work.bytes += 16 * product.bytes + 7 * 12 * values;
      }
    },
  });
  return work;
}

function job(cameraOptions: CameraOptions, options: ReconstructOptions, twin = false): Job {
  const camera = createCamera(cameraOptions);
  const { width, height } = camera;
  const { channels = 1 } = options;
  const grey = testScene({ width, height }).data;
  const data = new Float32Array(channels * grey.length).map(
    (_, i) => grey[i % grey.length] ** (1 + Math.floor(i / grey.length) / 2),
  );
  const readings = camera.measure({ width, height, channels, data }, { snr: 40 });
  return {
    run: () => reconstruct(camera, readings, options),
    ...(twin && { runAsync: () => reconstructAsync(camera, readings, options) }),
    against: workOf(camera, readings, options),
  };
}

function onSizes(name: string, sizes: number[][], make: (size: CameraOptions) => Job): Case[] {
  return cases(
    sizes.map(([width, height]) => [`${name}, ${width}x${height}`, { width, height }]),
    make,
  );
}

const SIZES = [
  [17, 13],
  [131, 89],
  [409, 283],
];

const withOptions = (name: string, options: ReconstructOptions, twin = false): Case[] =>
  onSizes(name, SIZES, (size) => job({ ...size, rate: 0.2 }, options, twin));

const usual = (shape: string, prepare: () => Job): Case => ({ scale: 'usual', shape, prepare });

const USUAL = { width: 131, height: 89, rate: 0.2 };
const FAST = { quality: 'fast' } as const;
const EVERY_TENTH = Array.from({ length: 200 }, (_, k) => 10 * k + 5);

/** A new camera each time: its masks are drawn, and their Gram matrix is formed and factored. */
function withNewMasks(size: CameraOptions): Job {
  const options: CameraOptions = { ...size, patterns: 'gaussian', rate: 0.2 };
  const camera = createCamera(options);
  const readings = camera.measure(testScene(size));
  const { flops = 0, bytes = 0, ...rest } = workOf(camera, readings, FAST);
  const [rows, values] = [camera.count, camera.count * size.width * size.height];
  return {
    run: () => reconstruct(createCamera(options), readings, FAST),
    // Half a draw for a value, at 12 operations in one lane of four.
    against: {
      ...rest,
      flops: flops + (24 + rows) * values + rows ** 3 / 3,
      bytes: bytes + 16 * values,
    },
  };
}

export default {
  reconstruct: [
    ...withOptions('balanced', {}, true),
    ...withOptions('fast, in colour', { ...FAST, channels: 3 }),
    ...withOptions('tv', { method: 'tv' }),
    usual('best, 131x89', () => job(USUAL, { quality: 'best' })),
    usual('balanced, 1499x11', () => job({ ...USUAL, width: 1499, height: 11 }, {})),
    usual('fast, 3x4001', () => job({ ...USUAL, width: 3, height: 4001 }, FAST)),
    usual('fast, a rate of 1', () => job({ ...USUAL, rate: 1, readout: 'paired' }, FAST)),
    usual('tv, not negative', () => job(USUAL, { method: 'tv', nonNegative: true })),
    ...(['l1', 'omp', 'cosamp', 'em-gamp', 'tree-gamp'] as const).map((method) =>
      usual(`${method}, 131x89`, () => job(USUAL, { method })),
    ),
    ...CAMERAS.flatMap(([name, sizes, options]) =>
      onSizes(`fast, ${name}`, sizes, (size) => job(options(size), FAST)),
    ),
    ...onSizes('fast, new Gaussian masks', DENSE_SIZES, withNewMasks),
    ...[{}, { patterns: 'haar', readout: 'binary' }, { patterns: 'gaussian', blockSize: 17 }].map(
      (options) =>
        usual(`fast, lost readings, ${options.patterns ?? 'scrambled Hadamard'}`, () =>
          job({ ...USUAL, ...options } as CameraOptions, { ...FAST, missing: EVERY_TENTH }),
        ),
    ),
  ],
} satisfies Area;
