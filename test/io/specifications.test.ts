// What the specifications of the formats allow or forbid, and the usual writers do not write.
import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LimitError } from '../../src/core/errors.js';
import { LIMITS } from '../../src/core/limits.js';
import * as io from '../../src/io/index.js';
import { inflate } from '../../src/io/zlib/inflate.js';
import { decodeContainer, encodeContainer } from '../../src/io/saved/container.js';
import { PROPERTY } from '../support/arrays.js';
import { pngChunk } from './fuzz/mutations.js';
import { fixture, levels } from './support.js';

function npy(descr, shape, values) {
  const text = `{'descr': '${descr}', 'fortran_order': False, 'shape': (${shape},)}\n`;
  const head = Buffer.from(`\x93NUMPY\x01\0\0\0${text}`, 'latin1');
  head.writeUInt16LE(text.length, 8);
  return Buffer.concat([head, new Uint8Array(values.buffer)]);
}

describe('npy and npz', () => {
  test.each([
    ['float64', Float64Array],
    ['<f', Float32Array],
    ['d', Float64Array],
    ['?', Uint8Array],
    ['b', Int8Array],
    ['=H', Uint16Array],
  ])('the type may be spelt %s', (descr, Type) =>
    expect(io.decodeNpy(npy(descr, 2, Type.of(1, 0))).data).toEqual(Type.of(1, 0)),
  );

  test('every float16 has its value', () => {
    const all = Uint16Array.from({ length: 2 ** 16 }, (_, bits) => bits);
    const { data } = io.decodeNpy(npy('<f2', all.length, all));
    const valueOf = (bits, power = (bits >> 10) & 31, part = (bits & 1023) / 1024) =>
      (bits >> 15 ? -1 : 1) *
      (power === 31
        ? part
          ? NaN
          : Infinity
        : power
          ? 2 ** (power - 15) * (1 + part)
          : 2 ** -14 * part);
    expect(all.filter((bits) => !Object.is(data[bits], valueOf(bits)))).toHaveLength(0);
  });

  test('64-bit integers keep their sign, or have none', () => {
    const values = BigInt64Array.from({ length: 5001 }, (_, i) => BigInt(1 - i) ** 5n);
    expect(io.decodeNpy(npy('<i8', 5001, values)).data).toEqual(Float64Array.from(values, Number));
    const swapped = new Uint8Array(Buffer.from(values.slice().buffer).swap64());
    expect(io.decodeNpy(npy('>i8', 5001, swapped)).data).toEqual(Float64Array.from(values, Number));
    expect(io.decodeNpy(npy('<u8', 5001, values)).data).toEqual(
      Float64Array.from(new BigUint64Array(values.buffer), Number),
    );
  });

  test('an archive may use zip64', () =>
    expect(io.decodeNpz(fixture('zip64.npz'))).toEqual(io.decodeNpz(fixture('stored.npz'))));
});

describe('PNG', () => {
  const png = (header, ...chunks) =>
    Buffer.concat([
      Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
      pngChunk('IHDR', header),
      ...chunks,
      pngChunk('IEND', Buffer.of()),
    ]);
  const header = (width, height, depth, colour) =>
    Buffer.of(0, 0, 0, width, 0, 0, 0, height, depth, colour, 0, 0, 0);
  const ONE_PIXEL = [header(1, 1, 8, 0), deflateSync(Buffer.of(0, 255))];

  /** The five filters of section 9, from the bytes to the left, above, and above on the left. */
  function predict(filter, a, b, c) {
    const [paeth] = [a, b, c].sort((p, q) => Math.abs(a + b - c - p) - Math.abs(a + b - c - q));
    return [0, a, b, (a + b) >> 1, paeth][filter];
  }

  test('every filter works at every depth, on data in several chunks', () => {
    const side = fc.integer({ min: 1, max: 11 });
    const property = fc.property(
      side,
      side,
      fc.constantFrom(1, 2, 4, 8, 16),
      fc.nat(4),
      (width, height, depth, first) => {
        const samples = levels(depth, width * height);
        const rows = Array.from({ length: height }, (_, y) => {
          const bits = samples
            .slice(y * width, (y + 1) * width)
            .map((value) => value.toString(2).padStart(depth, '0'));
          return bits
            .join('')
            .match(/.{1,8}/g)
            .map((byte) => parseInt(byte.padEnd(8, '1'), 2));
        });
        const [at, back] = [(x, y) => rows[y]?.[x] ?? 0, Math.ceil(depth / 8)];
        const filtered = rows.flatMap((row, y) => {
          const filter = (first + y) % 5;
          return [
            filter,
            ...row.map(
              (byte, x) =>
                byte - predict(filter, at(x - back, y), at(x, y - 1), at(x - back, y - 1)),
            ),
          ];
        });
        const packed = deflateSync(Buffer.from(filtered));
        const parts = [packed.subarray(0, 1), Buffer.of(), packed.subarray(1)];
        const file = png(
          header(width, height, depth, 0),
          ...parts.map((part) => pngChunk('IDAT', part)),
        );
        expect(io.decodePng(file).data).toEqual(
          Float32Array.from(samples, (value) => value / (2 ** depth - 1)),
        );
      },
    );
    fc.assert(property, PROPERTY);
  });

  test.each([3, 2 ** 22])('%i unused bytes may follow the compressed data', (length) => {
    const data = Buffer.concat([ONE_PIXEL[1], Buffer.alloc(length)]);
    expect([...io.decodePng(png(ONE_PIXEL[0], pngChunk('IDAT', data))).data]).toEqual([1]);
  });

  test('a colour must be in the palette', () => {
    const having = (index) =>
      png(
        header(2, 1, 8, 3),
        pngChunk('PLTE', Buffer.of(0, 51, 255, 255, 0, 51)),
        pngChunk('IDAT', deflateSync(Buffer.of(0, index, 0))),
      );
    expect(io.decodePng(having(1)).data).toEqual(Float32Array.of(1, 0, 0, 0.2, 0.2, 1));
    expect(() => io.decodePng(having(2))).toThrow('not in its palette');
  });

  test('an unknown chunk is skipped, unless it is critical', () => {
    const having = (type) =>
      png(ONE_PIXEL[0], pngChunk(type, Buffer.of(1)), pngChunk('IDAT', ONE_PIXEL[1]));
    expect([...io.decodePng(having('abCD')).data]).toEqual([1]);
    expect(() => io.decodePng(having('AbCD'))).toThrow('critical chunks, got "AbCD"');
  });
});

test("a TIFF file's last deflated strip may be filled up to a whole one", () => {
  const packed = deflateSync(new Uint8Array(12));
  expect(inflate('strip', packed, 'zlib', 8, 12)).toHaveLength(12);
  expect(() => inflate('strip', packed, 'zlib', 8, 11)).toThrow('does not unpack');
});

describe('limits', () => {
  test('on dimensions', () => {
    const shape = Array(LIMITS.dimensions + 1).fill(1);
    expect(() => io.decodeNpy(npy('|u1', shape, Uint8Array.of(1)))).toThrow(LimitError);
    expect(() => io.encodeNpyHeader(shape, 'uint8')).toThrow(LimitError);
    expect(() => io.encodeMat({ a: { shape: [0, 2 ** 31], data: [] } })).toThrow(LimitError);
  });

  test('on nesting', () => {
    const format = { kind: 'thing', version: 1 };
    const nested = (depth) => JSON.parse('['.repeat(depth) + ']'.repeat(depth));
    const deepest = nested(LIMITS.nesting + 1);
    expect(decodeContainer(format, encodeContainer(format, deepest))).toEqual(deepest);
    expect(() => encodeContainer(format, [deepest])).toThrow(LimitError);
    expect(() => io.decodeCameraSpec(Buffer.from(JSON.stringify({ order: deepest })))).toThrow(
      LimitError,
    );
  });

  test('on arrays', () => {
    const names = Array.from({ length: LIMITS.variables + 1 }, (_, i) => [`a${i}`, []]);
    expect(() => io.encodeNpz(Object.fromEntries(names))).toThrow(LimitError);
    expect(() => io.encodeMat(Object.fromEntries(names))).toThrow(LimitError);
  });

  test('on the vectors that are read to find the readings', async () => {
    // Sparse columns of zeros, which take 80 bytes each.
    const column = (name) =>
      Uint32Array.of(
        14,
        72,
        6,
        8,
        5,
        0,
        5,
        8,
        2 ** 27,
        1,
        0x10001,
        name.charCodeAt(0),
        5,
        0,
        5,
        8,
        0,
        0,
        9,
        0,
      );
    const file = Buffer.concat([
      io.encodeMat({}),
      ...[...'abc'].map((name) => new Uint8Array(column(name).buffer)),
    ]);
    await expect(io.decodeReadings(file)).rejects.toThrow(LimitError);
  });
});
