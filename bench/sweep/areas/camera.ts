import { createCamera, preview, type Camera, type CameraOptions } from 'sparsight';
import { opticsOf } from '../../../dist/camera/camera.js';
import { cases, type Area, type Case, type Work } from '../entry.js';
import { noisePicture } from '../inputs.js';
import { BLOCK, CAMERAS, DENSE_SIZES, ownMasks, productWork, SIZES } from '../cameras.js';

/** A random number is about 12 integer operations, in one lane of four: see `SCALAR`. */
const DRAW = 12;

/** The rate of `flops` is that of four lanes, which work that is serial by nature cannot use. */
const SCALAR = 4;

/** A camera builds its tables on first use. This is that step alone. */
const withTables = (camera: Camera): unknown => opticsOf(camera).patterns;

/** What the tables of each family need. */
function tableWork({ width, height, count, spec }: Camera): Work {
  const pixels = width * height;
  // A draw and a swap for each entry; a swap at random moves a cache line each way.
  const shuffles = (entries: number): Work => ({
    flops: SCALAR * (DRAW + 4) * entries,
    bytes: 128 * entries,
    fresh: 4 * entries,
  });
  if (spec.masks) return { bytes: spec.masks.data.length, fresh: spec.masks.data.length };
  if (spec.blockSize) return { ...shuffles(BLOCK ** 2), steps: 2 };
  switch (spec.patterns) {
    case 'scrambled-hadamard':
      return shuffles(pixels + 2 * count);
    case 'orthoprojector':
      return shuffles(6 * pixels);
    case 'stone':
      return shuffles((8 / 3) * pixels);
    case 'k-space': {
      // A shuffle. Then discs shrink by a fifth at a time, from the picture's size to a pixel's; each
      // time, every place is cleared, covered about twice, and looked at.
      const rounds = Math.log(Math.hypot(width, height) / 4) / Math.log(1.25);
      return { ...shuffles(pixels), flops: SCALAR * (DRAW + 4 + 8 * rounds) * pixels };
    }
    case 'gaussian':
    case 'bernoulli':
      return {};
    default:
      // A key of a draw and two roots for each pixel, a pass to select, and a sort of those selected.
      return {
        flops: SCALAR * ((DRAW + 40) * pixels + 4 * count * Math.log2(count + 1)),
        bytes: 24 * pixels,
        fresh: 4 * (pixels + count),
      };
  }
}

function eachCamera(prepare: (options: CameraOptions) => ReturnType<Case['prepare']>): Case[] {
  return CAMERAS.flatMap(([name, sizes, options]) =>
    cases(named(name, sizes), ([width, height]) => prepare(options({ width, height }))),
  );
}

const named = (name: string, sizes: [number, number][]): [string, [number, number]][] =>
  sizes.map((size) => [`${name}, ${size.join('x')}`, size]);

export default {
  createCamera: eachCamera((options) => ({
    run: () => withTables(createCamera(options)),
    against: tableWork(createCamera(options)),
  })),

  'createCamera: measure': eachCamera((options) => {
    const camera = createCamera(options);
    const scene = noisePicture(camera.width, camera.height);
    const { flops, bytes } = productWork(camera);
    return {
      run: () => camera.measure(scene),
      against: { flops, bytes: bytes + 12 * scene.data.length, fresh: 4 * camera.readingCount },
    };
  }),

  // The masks are drawn, or converted, when they are first used.
  'createCamera: first measure of dense masks': ['gaussian', 'bernoulli', 'own'].flatMap((kind) =>
    cases(named(kind, DENSE_SIZES), ([width, height]) => {
      const count = Math.ceil((width * height) / 4);
      const values = count * width * height;
      const options: CameraOptions =
        kind === 'own'
          ? { width, height, masks: ownMasks(count, width * height) }
          : { width, height, count, patterns: kind as 'gaussian' | 'bernoulli' };
      const scene = noisePicture(width, height);
      const masks = {
        gaussian: 'rng.standard_normal(shape, np.float32)',
        bernoulli: '(2 * rng.integers(0, 2, shape, np.int8) - 1).astype(np.float32)',
        own: 'own.astype(np.float32)',
      }[kind];
      return {
        run: () => createCamera(options).measure(scene),
        against: {
          peer: 'NumPy',
          data: { x: scene.data },
          setup: `rng = np.random.default_rng(1); shape = (${count}, ${values / count}); own = rng.integers(0, 2, shape, np.uint8)`,
          statement: `${masks} @ x`,
        },
      };
    }),
  ),

  'createCamera: measure with a detector': cases(
    named('photons, noise and bits', SIZES),
    ([width, height]) => {
      const camera = createCamera({ width, height, rate: 0.3, readout: 'paired' });
      const scene = { width, height, data: noisePicture(width, height).data.map(Math.abs) };
      return {
        run: () => camera.measure(scene, { photons: 100, noise: 0.1, bits: 12 }),
        against: {
          peer: 'NumPy, which is given the ideal readings',
          data: { ideal: camera.measure(scene).map(Math.abs) },
          setup: 'rng = np.random.default_rng(1)',
          statement: [
            'y = rng.poisson(100 * ideal) / 100 + 0.1 * rng.standard_normal(ideal.size)',
            'low = y.min(); step = (y.max() - low) / 4095',
            'low + step * np.round((y - low) / step)',
          ].join('; '),
        },
      };
    },
  ),

  // A value for each pixel from a table, or from two short ones. An orthoprojector's takes its
  // transforms, in Float64.
  'createCamera: mask': eachCamera((options) => {
    const camera = createCamera(options);
    const pixels = camera.width * camera.height;
    const product = productWork(camera);
    const work =
      options.patterns === 'orthoprojector'
        ? { flops: 2 * product.flops, bytes: 2 * product.bytes }
        : { flops: 12 * pixels, bytes: 8 * pixels };
    return {
      run: () => camera.mask(camera.readingCount >> 1),
      against: { ...work, fresh: 4 * pixels },
    };
  }),

  // A new camera with tables of its own.
  'createCamera: first': cases(named('half the patterns', SIZES), ([width, height]) => {
    const camera = createCamera({ width, height, rate: 0.3 });
    const count = camera.count >> 1;
    return { run: () => withTables(camera.first(count)), against: tableWork(camera.first(count)) };
  }),

  // One transform of the window, in Float64, whatever the camera's size.
  preview: cases(
    [
      ['4x4 of 8x8', [8, 4, 1]],
      ['64x64 of 512x512', [512, 64, 1]],
      ['128x128 of 512x512, in colour', [512, 128, 3]],
    ],
    ([side, size, channels]) => {
      const shape = { width: side, height: side, count: 3 * size * size };
      const camera = createCamera({ ...shape, patterns: 'stone', readout: 'paired' });
      const readings = camera.measure(noisePicture(side, side, 1, channels));
      const values = channels * size * size;
      return {
        run: () => preview(camera, readings, { start: 7, size, channels }),
        against: {
          flops: values * (4 + 2 * Math.log2(size)),
          double: true,
          // In, combined, scattered, transformed in two passes, gathered and narrowed.
          bytes: values * (24 + 24 + 20 + 32 + 20 + 12),
          fresh: 4 * values,
        },
      };
    },
  ),
} satisfies Area;
