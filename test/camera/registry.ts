// Every family, with the readouts that it takes. Add a new one here, and the shared tests cover it.
import { createCamera, reconstruct, testScene } from '../../src/index.js';
import { normals } from '../support/arrays.js';

const ALL = ['signed', 'paired', 'binary'];
const SIZE = { width: 14, height: 11 };
const PIXELS = SIZE.width * SIZE.height;

const zeroOne = (rows, cols) => ({
  rows,
  cols,
  data: Uint8Array.from(normals(rows * cols, 3), (value) => Number(value > 0)),
});

/** `complete` is the count of a complete capture. `twoLevel` patterns hold only 0 and ±1. */
const family = (name, options, { readouts = ALL, complete = PIXELS, twoLevel = true } = {}) => ({
  name,
  options: { ...SIZE, ...options },
  readouts,
  complete,
  twoLevel,
});

const SQUARE = { width: 16, height: 16 };
const TILES = { complete: 6 * 36 };

export const FAMILIES = [
  family('scrambled-hadamard', SQUARE, { complete: 256 }),
  family('scrambled-hadamard, cropped', {}),
  ...['variable-density', 'zig-zag', 'cake-cutting'].map((order) =>
    family(`walsh, ${order}`, { patterns: 'walsh', order }),
  ),
  ...['natural', 'sequency'].map((order) =>
    family(`walsh, ${order}`, { ...SQUARE, patterns: 'walsh', order }, { complete: 256 }),
  ),
  family('stone', { ...SQUARE, patterns: 'stone' }, { complete: 256 }),
  family('haar', { patterns: 'haar' }),
  family('fourier', { patterns: 'fourier' }, { readouts: ['signed', 'binary'], twoLevel: false }),
  family(
    'fourier, 3 steps',
    { patterns: 'fourier', steps: 3, order: 'low-first' },
    { readouts: ['binary'], twoLevel: false },
  ),
  ...['poisson-disc', 'cartesian', 'radial', 'spiral'].map((order) =>
    family(
      `k-space, ${order}`,
      { patterns: 'k-space', order },
      { readouts: ['signed'], twoLevel: false },
    ),
  ),
  family('gaussian', { patterns: 'gaussian' }, { twoLevel: false }),
  family('bernoulli', { patterns: 'bernoulli' }),
  family('orthoprojector', { patterns: 'orthoprojector' }, { twoLevel: false }),
  family('custom', { masks: zeroOne(2 * PIXELS, PIXELS) }, { complete: 2 * PIXELS }),
  family('gaussian blocks', { patterns: 'gaussian', blockSize: 6 }, { ...TILES, twoLevel: false }),
  family('bernoulli blocks', { patterns: 'bernoulli', blockSize: 6 }, TILES),
  family(
    'custom blocks',
    { masks: zeroOne(40, 20), blockSize: { width: 5, height: 4 } },
    { complete: 360 },
  ),
];

export const CAMERAS = FAMILIES.flatMap(({ name, options, readouts, complete, ...facts }) =>
  readouts.map((readout) => ({
    ...facts,
    name: `${name}; ${readout}`,
    readout,
    make: () => createCamera({ ...options, readout, count: complete }),
  })),
);

export const sceneFor = ({ width, height }) => testScene({ width, height });

export const quickly = (camera, readings, options = {}) =>
  reconstruct(camera, readings, { quality: 'fast', ...options }).image.data;
