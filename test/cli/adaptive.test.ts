import { mkdirSync } from 'node:fs';
import { senseAdaptively } from 'sparsight';
import { decodeModel, decodeNpy, decodePng, encodePng } from 'sparsight/io';
import { expect, test } from 'vitest';
import { halfTextured, TRAINING } from '../adaptive/support.js';
import { expectClose } from '../support/arrays.js';
import { workspace } from './support.js';

const scene = encodePng(halfTextured(44, 40, 9));

test('dictionary learns from a folder, and adapt senses with it as the library does', () => {
  const folder = workspace({ 'scene.png': scene });
  mkdirSync(folder.path('photos'));
  TRAINING.forEach((image, i) => folder.write(`photos/${i}.png`, encodePng(image)));
  expect(folder.refusal('dictionary photos --patch-size 50 -o d.npz')).toMatch(
    /0\.png.*50x50, got 64x48/,
  );
  expect(
    folder.report(
      'dictionary photos --patch-size 8 --atoms 31 --patches 400 -o d.npz --picture atoms.png',
    ),
  ).toMatchObject({ atoms: 31, pictures: 3 });
  expect(decodePng(folder.read('atoms.png')).width).toBe(162);

  const facts = folder.report('adapt scene.png --dictionary d.npz --rate 20% -o out.npy');
  const { image, rateMap } = senseAdaptively(decodeModel(folder.read('d.npz')), decodePng(scene), {
    rate: 0.2,
  });
  expect(facts).toMatchObject({ count: 352, rateMap: 'out-rates.npy', warnings: [] });
  expectClose(decodeNpy(folder.read('out.npy')).data, image.data, 1e-6);
  expect(decodeNpy(folder.read('out-rates.npy'))).toMatchObject({
    shape: [5, 6],
    data: rateMap.data,
  });
});

test('adapt takes Haar wavelets without a dictionary, turns colour to grey, and needs a budget', () => {
  const data = new Float32Array(3 * 40 * 20).fill(0.6, 0, 800);
  const folder = workspace({ 'red.png': encodePng({ width: 40, height: 20, channels: 3, data }) });
  expect(folder.refusal('adapt red.png -o out.png')).toContain('--rate');
  expect(folder.report('adapt red.png --rate 1 -o out.png --rate-map map.png').warnings).toEqual([
    expect.stringContaining('grey'),
  ]);
  expectClose(decodePng(folder.read('out.png')).data, Array(800).fill(0.2), 1e-6);
  expect(decodePng(folder.read('map.png'))).toMatchObject({ width: 40, height: 20 });
});
