// Seeded mutations: a damaged file gives one of our errors, and where it has checksums, never
// other values.
import { expect, test } from 'vitest';
import { isSparsightError } from '../../src/core/errors.js';
import { Random } from '../../src/linalg/random.js';
import {
  decodeCameraSpec,
  decodeCapture,
  decodeJpeg,
  decodeMat,
  decodeNpy,
  decodeNpz,
  decodePng,
  decodeReadings,
  decodeTiff,
} from '../../src/io/index.js';
import { fixture, ramp, utf8 } from './support.js';

const TRIALS = 150;

/** The result, or `undefined` for a refusal. */
async function attempt(decode, bytes) {
  try {
    return await decode(bytes);
  } catch (error) {
    if (isSparsightError(error) && ['FORMAT', 'LIMIT'].includes(error.code)) return undefined;
    throw error;
  }
}

function mutate(original, random, values = [0, 1, 0x7f, 0xff, random.below(256)]) {
  const bytes = new Uint8Array(original);
  for (let n = random.below(3); n >= 0; n--)
    bytes[random.below(bytes.length)] = values[random.below(values.length)];
  return bytes;
}

const CHECKED = [
  ['rgb16-interlaced.png', decodePng],
  ['grey4-palette.png', decodePng],
  ['compressed.npz', decodeNpz],
  ['compressed.mat', decodeMat],
  ['capture-v1.npz', decodeCapture],
];
const UNCHECKED = [
  ['complex.npy', decodeNpy],
  ['plain.mat', decodeMat],
  ['big-endian.mat', decodeMat],
  ['grey8-packbits.tif', decodeTiff],
  ['rgb8-lzw.tif', decodeTiff],
  ['grey16-big-endian.tif', decodeTiff],
  ['long-lzw.tif', decodeTiff],
  ['orientation2.jpg', decodeJpeg],
  ['camera-v1.json', decodeCameraSpec],
];

test.each([...CHECKED, ...UNCHECKED])('%s with wrong bytes', async (name, decode) => {
  const [original, random] = [fixture(name), new Random(1)];
  const intact = decode(original);
  let refused = 0;
  for (let trial = 0; trial < TRIALS; trial++) {
    const result = await attempt(decode, mutate(original, random));
    if (!result) refused++;
    else if (CHECKED.some(([checked]) => checked === name)) expect(result).toEqual(intact);
  }
  expect(refused).toBeGreaterThan(0);
});

test.each([...CHECKED, ...UNCHECKED])('%s cut short', async (name, decode) => {
  const original = fixture(name);
  const intact = decode(original);
  for (let length = original.length - 1; length >= 0; length -= 13) {
    const result = await attempt(decode, original.subarray(0, length));
    // Nothing marks the end of a MATLAB file, so one that is cut between variables is valid.
    if (result && decode === decodeMat) expect(intact).toMatchObject(result);
    else if (result) expect(result).toEqual(intact);
  }
});

test.each([',', ';', '\t', ' '])(
  'a table with %j and wrong characters keeps its rows in place',
  async (delimiter) => {
    const values = ramp(30).map((value) => value + 0.25);
    const rows = values.map((value, i) => `${i}${delimiter}${value}\n`).join('');
    const random = new Random(2);
    for (let trial = 0; trial < TRIALS; trial++) {
      const body = mutate(utf8(rows), random, utf8('x-e., ;\t\n"'));
      const result = await attempt(
        decodeReadings,
        Uint8Array.of(...utf8(`index${delimiter}y\n`), ...body),
      );
      if (!result) continue;
      expect(result.length, new TextDecoder().decode(body)).toBe(30);
      expect(values.filter((value, i) => value !== result[i]).length).toBeLessThanOrEqual(3);
    }
  },
);
