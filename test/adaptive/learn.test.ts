import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import {
  drawTreeDictionary,
  learnTreeDictionary,
  learnTreeDictionaryAsync,
  senseAdaptively,
} from '../../src/adaptive/index.js';
import { decodeModel, encodeModel } from '../../src/io/index.js';
import { svd } from '../../src/linalg/index.js';
import { expectClose, innerProduct, normals, slowProduct } from '../support/arrays.js';
import { atomOf, patchesOf, scaled, slowShrink, TRAINING, treeNorm } from './support.js';

const SMALL = { patchSize: { width: 6, height: 5 }, patches: 300, atoms: 15, seed: 2 };
const PATCHES = patchesOf(TRAINING, SMALL.patchSize, 300, 2);

function expectOrthonormal(dictionary) {
  let skew = 0;
  for (const i of dictionary.parents.keys())
    for (const j of dictionary.parents.keys())
      skew = Math.max(
        skew,
        Math.abs(innerProduct(atomOf(dictionary, i), atomOf(dictionary, j)) - Number(i === j)),
      );
  expect(skew).toBeLessThan(5e-6);
}

test.each([
  { method: 'laser' },
  { method: 'laser', norm: 'linf', degree: 3 },
  { method: 'laser', weights: Array.from({ length: 15 }, (_, node) => node / 7) },
])('%o lowers the true objective at every iteration', (options) => {
  const dictionary = learnTreeDictionary(TRAINING, { ...SMALL, ...options, maxIterations: 8 });
  const { atoms, parents, training } = dictionary;
  const { lambda, objective } = training;
  expectOrthonormal(dictionary);
  expect(objective.length).toBeGreaterThan(3);
  objective.slice(1).forEach((value, step) => expect(value).toBeLessThan(objective[step]));

  let total = 0;
  for (let row = 0; row < PATCHES.rows; row++) {
    const z = PATCHES.data.subarray(30 * row, 30 * (row + 1));
    const c = slowProduct({ rows: 15, cols: 30, data: atoms }, z);
    const x = slowShrink(c, parents, lambda, options.norm, options.weights);
    total += (innerProduct(z, z) - 2 * innerProduct(c, x) + innerProduct(x, x)) / 2;
    total += lambda * treeNorm(x, parents, options.norm, options.weights);
  }
  expect(objective.at(-1) / total).toBeCloseTo(1, 3);
});

test.each([
  ['pictures', TRAINING, 0.99],
  // Twelve white patterns, which no few cosines hold.
  [
    'patterns of noise',
    Array.from({ length: 200 }, (_, i) => ({ width: 13, height: 10, data: normals(130, i % 12) })),
    0.9999,
  ],
])('a tree starts with the detail that PCA holds, in %s', (_, images, share) => {
  const patchSize = { width: 13, height: 10 };
  const options = { patchSize, patches: 200, atoms: 15, maxIterations: 0, seed: 2 };
  const patches = patchesOf(images, patchSize, 200, 2);
  const [exact, quick] = ['pca', 'laser'].map((method) => {
    const dictionary = learnTreeDictionary(images, { ...options, method });
    expectOrthonormal(dictionary);
    const details = [...dictionary.parents.keys()].slice(1);
    return Math.hypot(
      ...details.flatMap((node) => [...slowProduct(patches, atomOf(dictionary, node))]),
    );
  });
  expect(quick / exact).toBeGreaterThan(share);
});

test('PCA is the chain of singular vectors, and the fused tree hangs from the same chain', () => {
  const pca = learnTreeDictionary(TRAINING, { ...SMALL, method: 'pca' });
  const fused = learnTreeDictionary(TRAINING, { ...SMALL, atoms: 10, trunk: 3 });
  const { s: values } = svd({ ...PATCHES, data: Float64Array.from(PATCHES.data) });
  pca.parents.forEach((parent, node) => {
    expect(parent).toBe(node - 1);
    expect(Math.hypot(...slowProduct(PATCHES, atomOf(pca, node))) / values[node]).toBeCloseTo(1, 3);
  });
  expect([...fused.parents]).toEqual([-1, 0, 1, 2, 3, 3, 4, 4, 5, 5]);
  for (const node of [0, 1, 2])
    expect(Math.abs(innerProduct(atomOf(pca, node), atomOf(fused, node)))).toBeCloseTo(1, 4);
  expectOrthonormal(fused);
});

test('patches come from different places, and from all of them when there are few', () => {
  const images = [0, 100].map((first) => ({
    width: 4,
    height: 3,
    data: new Float32Array(12).map((_, i) => first + i),
  }));
  const corners = (wanted) =>
    [...patchesOf(images, { width: 3, height: 2 }, wanted, 1).data].filter((_, i) => i % 6 === 0);
  expect(corners(50)).toEqual([0, 1, 4, 5, 100, 101, 104, 105]);
  expect(new Set(corners(7)).size).toBe(7);
});

test.each([2 ** -60, 2 ** 60])('pictures scaled by %s give the same atoms', (factor) => {
  const [plain, other] = [1, factor].map((by) =>
    learnTreeDictionary(
      TRAINING.map((image) => scaled(image, by)),
      SMALL,
    ),
  );
  expect(other.atoms).toEqual(plain.atoms);
  expect(other.training.lambda).toBe(factor * plain.training.lambda);
});

test.each([
  ['black', [{ width: 9, height: 9, data: new Float32Array(81) }], { patchSize: 4 }],
  [
    'constant',
    [{ width: 9, height: 9, data: new Uint8Array(81).fill(7) }],
    { patchSize: 4, method: 'laser' },
  ],
  ['single', TRAINING.slice(0, 1), { patchSize: { width: 64, height: 48 } }],
  ['whole', TRAINING, { patchSize: { width: 64, height: 48 }, method: 'laser' }],
  ['overshrunk', TRAINING, { ...SMALL, method: 'laser', lambda: 1 }],
])('%s patches give a usable dictionary', (_, images, options) => {
  const dictionary = learnTreeDictionary(images, options);
  expectOrthonormal(dictionary);
  expectClose(
    senseAdaptively(dictionary, images[0], { plain: true }).image.data,
    images[0].data,
    0.05,
  );
});

test('bad input is refused by name', () => {
  const spoilt = { ...TRAINING[0], data: TRAINING[0].data.with(5, NaN) };
  expect(() => learnTreeDictionary([])).toThrow(RangeError);
  expect(() => learnTreeDictionary(TRAINING[0])).toThrow('an array of pictures');
  expect(() => learnTreeDictionary([TRAINING[0], spoilt])).toThrow('images[1].data[5]');
  expect(() => learnTreeDictionary(TRAINING, { patchSize: 50 })).toThrow(
    'a patch of 50x50, got 64x48',
  );
  expect(() => learnTreeDictionary(TRAINING, { ...SMALL, atoms: 31 })).toThrow(
    'atoms: expected at most 30',
  );
  expect(() => learnTreeDictionary(TRAINING, { ...SMALL, method: 'pca', trunk: 2 })).toThrow(
    'trunk',
  );
  expect(() =>
    learnTreeDictionary([{ width: 2, height: 2, channels: 3, data: normals(12, 1) }]),
  ).toThrow('grey');
});

test('learning can be stopped, aborted and awaited', async () => {
  const stopped = learnTreeDictionary(TRAINING, {
    ...SMALL,
    onProgress: ({ iteration }) => iteration === 3 && 'stop',
  });
  expect(stopped).toEqual(await learnTreeDictionaryAsync(TRAINING, { ...SMALL, maxIterations: 2 }));
  await expect(
    learnTreeDictionaryAsync(TRAINING, { ...SMALL, signal: AbortSignal.abort('no') }),
  ).rejects.toBe('no');
});

test('a dictionary is saved whole', () => {
  const dictionary = learnTreeDictionary(TRAINING, SMALL);
  expect(decodeModel(encodeModel(dictionary), { kind: 'tree-dictionary' })).toEqual(dictionary);
});

// The file was written by encodeModel, and must open in every later release.
test('a frozen dictionary opens and senses', () => {
  const dictionary = decodeModel(
    readFileSync(new URL('fixtures/dictionary-v1.npz', import.meta.url)),
  );
  expect(dictionary).toEqual({
    kind: 'tree-dictionary',
    width: 2,
    height: 2,
    atoms: Float32Array.of(1, 1, 1, 1, 1, -1, 1, -1, 1, 1, -1, -1).map((value) => value / 2),
    parents: Int32Array.of(-1, 0, 0),
    statistics: {
      magnitudes: Float32Array.of(1, 0.25, 0.5),
      affinities: new Float32Array(9).fill(0.5),
    },
    training: { lambda: 0.125, objective: [3, 2] },
  });
  const scene = { width: 2, height: 2, data: [1, 2, 3, 4] };
  expect([
    ...senseAdaptively(dictionary, scene, { count: 2, estimate: 'zeros' }).image.data,
  ]).toEqual([1.5, 1.5, 3.5, 3.5]);
});

test('the drawing puts a parent over its children, and wraps a chain', () => {
  const atoms = new Float32Array(9).map((_, i) => (i % 4 === 0 ? -1 : 0));
  const { width, height, data } = drawTreeDictionary({
    kind: 'tree-dictionary',
    width: 3,
    height: 1,
    atoms,
    parents: [-1, 0, 0],
  });
  const row = (y) => [...data.subarray(y * width, (y + 1) * width)];
  const _ = 0.75;
  expect(row(2)).toEqual([_, _, _, _, _, 0, 0.5, 0.5, _, _, _, _]);
  expect(row(height - 3)).toEqual([_, _, 0.5, 0, 0.5, _, _, 0.5, 0.5, 0, _, _]);
  const chain = drawTreeDictionary(
    learnTreeDictionary(TRAINING, { ...SMALL, atoms: 20, method: 'pca' }),
  );
  expect([chain.width, chain.height]).toEqual([16 * 8 + 2, 24]);
});
