import fc from 'fast-check';
import { learnTreeDictionary } from 'sparsight';
import { expect } from 'vitest';
import { atomOf, readingOf, slowShrink } from '../../adaptive/support.js';
import { expectClose, innerProduct, normals } from '../../support/arrays.js';
import { inTurn, pictureScales, scaledNormals, scaledTypes, seeds, sizes } from '../inputs.js';

const oneOf = fc.constantFrom;

const pictureOf = (width, height, seed, scale) => ({
  width,
  height,
  data: scaledNormals(width * height, seed, [Float32Array, scale]),
});

const patchSizes = oneOf([1, 1], [3, 2], [1, 7], [4, 4], [5, 3]).map(([width, height]) => ({
  width,
  height,
}));

/** It has as many atoms as a patch has pixels. */
const dictionaryOf = (patchSize, seed) =>
  learnTreeDictionary([pictureOf(11, 13, seed, 1)], { patchSize, maxIterations: 2 });

const TREES = [
  dictionaryOf,
  (size) => ({ kind: 'wavelet-tree', ...size, wavelet: 'db2', levels: 1 }),
  (size) => ({ kind: 'pixel-tree', ...size, degree: 3 }),
];

/** The first three read every atom. */
const SENSING = [
  () => ({ scale: 3, plain: true }),
  () => ({ readout: 'paired', rule: 'parent', estimate: 'zeros' }),
  () => ({ energy: 5, allocation: 'fixed', estimate: 'zeros' }),
  () => ({ rate: 0.9, estimate: 'fast' }),
  (scale) => ({ count: 40, threshold: 0.5 * scale, noise: 0.01 * scale, estimate: 'zeros' }),
];

const sensings = inTurn(
  fc.tuple(patchSizes, oneOf(0, 1, 4), seeds, pictureScales),
  TREES.flatMap((treeOf) => SENSING.map((optionsFor) => [treeOf, optionsFor])),
  ([size, margin, seed, scale], [treeOf, optionsFor]) => [
    treeOf(size, seed),
    pictureOf(2 * size.width + margin, size.height + margin, seed, scale),
    optionsFor(scale),
  ],
);

function expectSensed({ image, count, rateMap, support }, tree, scene, options) {
  const budget = options.count ?? (options.rate && options.rate * scene.data.length);
  const shares = rateMap.data.reduce((sum, rate) => sum + rate, 0);
  expect(shares * tree.width * tree.height).toBeCloseTo(count, 3);
  expect(support.length).toBeLessThanOrEqual(count);
  if (budget) expect(count).toBeLessThanOrEqual(budget);
  expectClose(image.data, scene.data, budget ? 1.1 : 1e-4);
}

export default {
  learnTreeDictionary: {
    args: inTurn(
      fc.tuple(patchSizes, seeds, pictureScales),
      [
        () => ({ method: 'pca' }),
        () => ({ method: 'fused', trunk: 1, degree: 3, patches: 40 }),
        (scale) => ({ method: 'laser', lambda: 0.1 * scale, norm: 'l2' }),
        (_, atoms) => ({ method: 'laser', norm: 'linf', weights: new Float32Array(atoms).fill(2) }),
      ],
      ([patchSize, seed, scale], optionsFor) => {
        const atoms = Math.ceil(0.7 * patchSize.width * patchSize.height);
        const images = [pictureOf(9, 7, seed, scale), pictureOf(5, 11, seed + 1, scale)];
        return [images, { patchSize, atoms, maxIterations: 3, seed, ...optionsFor(scale, atoms) }];
      },
    ),
    patient: ['iterations'],
    runs: 16,
    check(dictionary, _, { atoms }) {
      for (let a = 0; a < atoms; a++)
        for (let b = 0; b <= a; b++) {
          const product = innerProduct(atomOf(dictionary, a), atomOf(dictionary, b));
          expect(product).toBeCloseTo(Number(a === b), 4);
        }
      const { objective = [] } = dictionary.training ?? {};
      expect(objective).toEqual(objective.toSorted((a, b) => b - a));
    },
  },
  drawTreeDictionary: {
    args: fc.tuple(patchSizes, seeds).map(([size, seed]) => [dictionaryOf(size, seed)]),
    runs: 8,
    check({ width, data }, dictionary) {
      // The root stands in the corner, 2 pixels in, with its peak as black or white.
      const root = atomOf(dictionary, 0);
      const peak = Math.max(...root.map(Math.abs));
      const at = (i) => (2 + Math.floor(i / dictionary.width)) * width + 2 + (i % dictionary.width);
      const drawn = root.map((_, i) => (2 * data[at(i)] - 1) * peak);
      expectClose(drawn, root, 1e-5);
    },
  },
  senseAdaptively: {
    args: sensings.map(([tree, scene, options]) => [tree, scene, { ...options, seed: 2 }]),
    runs: 30,
    check: expectSensed,
  },
  createTreeSensor: {
    args: sensings.map(([tree, scene, options]) => [
      tree,
      { ...options, width: scene.width, height: scene.height },
      5,
      { estimate: options.estimate },
      // A function has nothing inside it to spoil.
      Object.assign(() => {}, { scene }),
    ]),
    arity: 2,
    runs: 15,
    use(sensor, _tree, _options, limit, options, world) {
      const scene = world?.scene ?? pictureOf(1, 1, 1, 1);
      while (!sensor.done) {
        sensor.next();
        sensor.batch(limit);
        for (const request of sensor.pending().reverse())
          sensor.record(request.id, readingOf(sensor, request, scene));
      }
      const [image, { count }] = [sensor.picture(options), sensor];
      return { image, count, rateMap: sensor.rateMap(), support: sensor.support() };
    },
    check: (result, tree, options, ...rest) => expectSensed(result, tree, rest[2].scene, options),
  },
  'createTreeSensor: record': {
    args: fc
      .tuple(patchSizes, pictureScales)
      .map(([size, scale]) => [{ kind: 'pixel-tree', ...size }, { plain: true }, 0, scale]),
    arity: 2,
    runs: 5,
    use(sensor, _tree, _options, id, reading) {
      sensor.next();
      sensor.record(id, reading);
      return [sensor.mask(id), sensor.picture()];
    },
    check([mask, picture], _tree, _options, _id, reading) {
      const expected = mask.data.map((value) => value * reading);
      expectClose(picture.data, expected, 1e-6);
    },
  },
  treeLasso: {
    // A is twice a reversal, so the answer is one proximal map.
    args: fc.tuple(sizes, seeds, scaledTypes, oneOf('l2', 'linf')).map(([n, seed, type, norm]) => [
      {
        rows: n,
        cols: n,
        data: new type[0](n * n).map((_, i) => 2 * (((i / n) | 0) + (i % n) === n - 1)),
      },
      scaledNormals(n, seed, type),
      {
        parents: Int32Array.from({ length: n }, (_, i) => Math.floor((i - 1) / 3)),
        weights: normals(n, seed + 1).map(Math.abs),
        ...{ lambda: 0.3 * type[1], norm, tolerance: 1e-4, maxIterations: 100 },
      },
    ]),
    patient: ['maxIterations'],
    check({ x, converged }, _, y, { parents, lambda, norm, weights }) {
      const start = Array.from(y, (value) => value / 2 / lambda).reverse();
      const expected = slowShrink(start, parents, 1 / 4, norm, weights).map((v) => v * lambda);
      expect(converged).toBe(true);
      expectClose(x, expected, 1e-3);
    },
  },
};
