import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { decodeArray, decodeImage, decodeMat, decodeReadings } from '../../src/io/index.js';
import { mean } from '../support/arrays.js';
import { dataPath, loadPicture } from '../../bench/data.js';
import { fixture } from './support.js';

const open = (name) => readFileSync(dataPath('spc', name));

/** What SciPy, NumPy and Pillow read: each array's shape, and a mean that depends on its order. */
const PEERS = JSON.parse(fixture('captures.json').toString());

test('every file is covered', () => {
  const files = readdirSync(dataPath('spc'), { recursive: true }).filter((name) =>
    /\.(?!md$)\w+$/.test(name),
  );
  expect(files.map((name) => name.replaceAll('\\', '/')).sort()).toEqual(Object.keys(PEERS).sort());
});

test.each(Object.entries(PEERS))('%s', async (name, arrays) => {
  if (name.endsWith('.mat'))
    expect(Object.keys(decodeMat(open(name)))).toEqual(Object.keys(arrays));
  for (const [variable, [shape, fingerprint]] of Object.entries(arrays)) {
    const array = await decodeArray(open(name), { variable: variable || undefined });
    expect(array.shape).toEqual(shape);
    const ours = mean(new Float64Array(array.data).map((value, i) => value * (1 + (i % 97))));
    expect(Math.abs(ours - fingerprint)).toBeLessThanOrEqual(1e-7 * Math.abs(fingerprint));
  }
});

test('the one sensible choice is made', async () => {
  expect(await decodeReadings(open('rice-mug/Mug_64.mat'))).toHaveLength(4170);
  expect((await decodeArray(open('rice-mug/Phi_64.mat'))).data).toBeInstanceOf(Uint8Array);
  const pairs = await decodeReadings(open('photon-hadamard/240321_13_1024_20000_150_0.npy'), {
    expected: 2048,
  });
  expect([...pairs.subarray(0, 3)]).toEqual([1283, 4, 323]);
  await expect(decodeReadings(open('milan-haar/Jaszczak_Haar_4_128x128.mat'))).rejects.toThrow(
    '`variable`',
  );
  expect(await decodeImage(open('rice-mug/reference.png'))).toEqual(
    loadPicture('spc', 'rice-mug', 'reference.png'),
  );
});
