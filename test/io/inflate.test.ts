import {
  constants,
  deflateRawSync,
  deflateSync,
  gzipSync,
  inflateRawSync,
  inflateSync,
} from 'node:zlib';
import { crc32, deflate } from '#zlib';
import { expect, test } from 'vitest';
import { FormatError } from '../../src/core/errors.js';
import { Random } from '../../src/linalg/random.js';
import { inflate, inflateStart } from '../../src/io/zlib/inflate.js';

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

const PACK = { raw: deflateRawSync, zlib: deflateSync, gzip: gzipSync };

test.each([0, 1, 17, 5000, 100_001])('unpacks %i bytes as zlib packs them', (length) => {
  for (const bytes of [sample(length, length), new Uint8Array(length).fill(255)]) {
    for (const [wrapper, pack] of Object.entries(PACK)) {
      for (const settings of SETTINGS) {
        const packed = pack(bytes, settings);
        expect(Buffer.compare(inflate('data', packed, wrapper, length), bytes)).toBe(0);
        for (const start of [99, 4096])
          expect(inflateStart('data', packed, wrapper, start)).toEqual(bytes.subarray(0, start));
        expect(() => inflate('data', packed, wrapper, length + 1)).toThrow(FormatError);
        if (length > 0)
          expect(() => inflate('data', packed, wrapper, length - 1)).toThrow(FormatError);
        expect(() => inflate('data', packed.subarray(0, -1), wrapper, length)).toThrow(FormatError);
      }
    }
  }
});

test.each([
  ['zlib', 1],
  ['gzip', 5],
])('checks the checksum of %s', (wrapper, fromEnd) => {
  const packed = PACK[wrapper](sample(500, 1));
  packed[packed.length - fromEnd] ^= 1;
  expect(() => inflate('data', packed, wrapper, 500)).toThrow('wrong checksum');
});

test('stops early in a stream of 16 GiB', () => {
  const block = deflateRawSync(Buffer.alloc(2 ** 22), { finishFlush: constants.Z_FULL_FLUSH });
  const bomb = Buffer.concat(Array(2 ** 12).fill(block));
  expect(() => inflate('data', bomb, 'raw', 1000)).toThrow('does not unpack');
  expect(inflateStart('data', bomb, 'raw', 4096)).toEqual(new Uint8Array(4096));
});

test.each([0, 1, 5000, 100_001])('packs %i bytes as zlib unpacks them', (length) => {
  const bytes = sample(length, 2);
  for (const effort of [undefined, { level: 0 }, { level: 1, runsOnly: true }]) {
    expect(inflateRawSync(deflate(bytes, 'raw', effort)).equals(bytes)).toBe(true);
    expect(inflateSync(deflate(bytes, 'zlib', effort)).equals(bytes)).toBe(true);
  }
});

test('CRC-32 has its check value, in any pieces', () => {
  const pieces = [Buffer.from('1234'), new Uint8Array(new ArrayBuffer(0)), Buffer.from('56789')];
  expect(pieces.reduce((crc, piece) => crc32(piece, crc), 0)).toBe(0xcbf43926);
});
