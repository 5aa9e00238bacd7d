import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { FormatError, LimitError } from '../../src/core/errors.js';
import { decodeIdx } from '../../src/io/index.js';

const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
const PICTURES = hex('00000803 00000002 00000001 00000003 010203 fdfeff');

test.each([
  ['plain', PICTURES],
  ['gzip', gzipSync(PICTURES)],
])('reads bytes, %s', (_, file) => {
  expect(decodeIdx(file)).toEqual({
    shape: [2, 1, 3],
    data: Uint8Array.of(1, 2, 3, 253, 254, 255),
  });
});

test.each([
  ['09', 'fe', Int8Array.of(-2)],
  ['0b', 'fffe', Int16Array.of(-2)],
  ['0c', '00010002', Int32Array.of(65538)],
  ['0d', '3fc00000', Float32Array.of(1.5)],
  ['0e', '3ff8000000000000', Float64Array.of(1.5)],
])('reads type %s as big-endian', (type, value, data) => {
  expect(decodeIdx(hex(`0000${type}01 00000001 ${value}`))).toEqual({ shape: [1], data });
});

test('refuses a file that is cut, padded, damaged or of another format', () => {
  const packed = gzipSync(PICTURES);
  for (const file of [PICTURES, packed]) {
    for (let length = 0; length < file.length; length++)
      expect(() => decodeIdx(file.subarray(0, length))).toThrow(FormatError);
  }
  expect(() => decodeIdx(Buffer.concat([PICTURES, hex('00')]))).toThrow('more values');
  packed[packed.length - 8] ^= 1;
  expect(() => decodeIdx(packed)).toThrow('checksum');
  expect(() => decodeIdx(gzipSync('1,2,3'))).toThrow('expected an idx file');
  expect(() => decodeIdx(hex('00000802 ffffffff ffffffff'))).toThrow(LimitError);
});
