import { constants, deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { FormatError } from '../../src/core/errors.js';
import { Random } from '../../src/core/random.js';
import { inflateStart, unzlib } from '../../src/io/inflate.js';

/** Rare and common bytes, for codes of every length, and copies from every distance. */
function sample(length, seed) {
  const random = new Random(seed, 0);
  const bytes = new Uint8Array(length);
  for (let i = 0; i < length;) {
    if (i === 0 || random.uniform() < 0.98) bytes[i++] = -4 * Math.log2(random.uniform());
    else {
      const distance = Math.min(i, Math.floor(2 ** (15 * random.uniform())));
      for (let n = 300 ** random.uniform(); n > 0; n--, i++) bytes[i] = bytes[i - distance];
    }
  }
  return bytes;
}

const SETTINGS = [
  { level: 0 },
  { level: 1, memLevel: 1 },
  { level: 9 },
  { strategy: constants.Z_FIXED },
  { strategy: constants.Z_RLE },
  { strategy: constants.Z_HUFFMAN_ONLY },
];

test.each([0, 1, 17, 5000, 100_001])('unpacks %i bytes as zlib packs them', (length) => {
  for (const bytes of [sample(length, length), new Uint8Array(length).fill(255)]) {
    for (const settings of SETTINGS) {
      const packed = deflateSync(bytes, settings);
      expect(Buffer.compare(unzlib('data', packed, length), bytes)).toBe(0);
      expect(inflateStart('data', packed.subarray(2), 99)).toEqual(bytes.subarray(0, 99));
      expect(() => unzlib('data', packed, length + 1)).toThrow(FormatError);
      if (length > 0) expect(() => unzlib('data', packed, length - 1)).toThrow(FormatError);
    }
  }
});
