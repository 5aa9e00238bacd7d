import { expect, test } from 'vitest';
import { createCamera, designMasks, trainClassifier } from '../../src/index.js';
import { expectClose, innerProduct } from '../support/arrays.js';
import { blobs, errorOn, SMALL } from './support.js';

const shape = { classes: 4, noise: 0.3 };
const [{ images, labels }, unseen] = [blobs(400, 1, shape), blobs(200, 2, shape)];
const random = errorOn(
  trainClassifier(
    createCamera({ width: 12, height: 10, patterns: 'orthoprojector', count: 3 }),
    images,
    labels,
    SMALL,
  ),
  unseen,
);

test.each([
  ['learned', false, 'signed'],
  ['learned', true, 'paired'],
  ['secant', false, 'paired'],
  ['secant', true, 'signed'],
])('three %s masks (signs: %s, %s) do far better than random ones', (method, signs, readout) => {
  const { camera, classifier } = designMasks(images, labels, {
    ...SMALL,
    count: 3,
    method,
    signs,
    readout,
  });
  expect(random).toBeGreaterThan(0.3);
  expect(errorOn(classifier, unseen)).toBeLessThan(0.06);
  expect(createCamera(camera.spec).measure(images[0])).toEqual(camera.measure(images[0]));
  const magnitudes = Array.from(camera.spec.masks.data, Math.abs);
  expect(Math.max(...magnitudes)).toBe(1);
  expect(Math.min(...magnitudes) === 1).toBe(signs);
});

test('a learned mask finds a faint difference that the principal component misses', () => {
  const make = (seed) => {
    const set = blobs(600, seed, { classes: 2, jitter: 0.1 });
    const faint = set.labels.map((_, i) => (i >> 1) % 2);
    set.images.forEach(({ data }, i) => data.fill(0.3 * faint[i], 0, 12));
    return { images: set.images, labels: faint };
  };
  const [seen, other] = [make(1), make(2)];
  const errorAfter = (epochs) =>
    errorOn(
      designMasks(seen.images, seen.labels, { ...SMALL, count: 1, augment: 0, epochs }).classifier,
      other,
    );
  expect(errorAfter(0)).toBeGreaterThan(0.35);
  expect(errorAfter(20)).toBeLessThan(0.05);
});

test('secant masks are orthogonal', () => {
  const { camera } = designMasks(images, labels, {
    count: 3,
    method: 'secant',
    hidden: [2],
    epochs: 0,
  });
  const [a, b, c] = [0, 1, 2].map((k) => camera.mask(k).data);
  expectClose([innerProduct(a, b), innerProduct(a, c), innerProduct(b, c)], [0, 0, 0], 1e-3);
});

test.each(['learned', 'secant'])(
  '%s masks cope with colour, with few pictures and with blank ones',
  (method) => {
    const colour = blobs(3, 1, { channels: 3 });
    const options = { ...SMALL, count: 30, method, epochs: 30 };
    const { camera, classifier } = designMasks(colour.images, colour.labels, options);
    expect(camera.count).toBe(30);
    expect(errorOn(classifier, colour)).toBe(0);
    const blank = colour.images.map((image) => ({ ...image, data: image.data.map(() => 0) }));
    for (const signs of [false, true])
      expect(designMasks(blank, colour.labels, { ...options, signs }).classifier.classes).toBe(3);
  },
);

test('refuses more masks than pixels', () => {
  expect(() => designMasks(images, labels, { count: 121 })).toThrow(/count: .*at most 120/);
});
