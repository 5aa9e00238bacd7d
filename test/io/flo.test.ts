import { expect, it } from 'vitest';
import { FormatError } from '../../src/index.js';
import { decodeFlo, encodeFlo } from '../../src/io/index.js';

// 2x1 pixels: (1, −2), then (1e10, 1e10), which means unknown.
const FILE = Uint8Array.from(
  Buffer.from('5049454802000000010000000000803f000000c0f9021550f9021550', 'hex'),
);
const FLOW = { width: 2, height: 1, channels: 2, data: Float32Array.of(1, NaN, -2, NaN) };

it('reads and writes the bytes that the format prescribes', () => {
  expect(decodeFlo(FILE)).toEqual(FLOW);
  expect(encodeFlo(FLOW)).toEqual(FILE);
});

it('refuses every cut file, a long one and a false size', () => {
  for (let length = 0; length < FILE.length; length++)
    expect(() => decodeFlo(FILE.subarray(0, length))).toThrow(FormatError);
  expect(() => decodeFlo(Uint8Array.of(...FILE, 0))).toThrow(/more values/);
  for (const byte of [0x7f, 0xff]) expect(() => decodeFlo(FILE.with(7, byte))).toThrow(FormatError);
  expect(() => encodeFlo({ width: 2, height: 1, data: [1, 2] })).toThrow(/channels/);
});
