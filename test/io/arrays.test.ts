import fc from 'fast-check';
import { unzlibSync, zipSync, zlibSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { FormatError, LimitError } from '../../src/core/errors.js';
import { reverseAxes } from '../../src/io/arrays/transpose.js';
import {
  decodeArray,
  decodeMat,
  decodeMat73,
  decodeNpy,
  decodeNpz,
  encodeMat,
  encodeNpy,
  encodeNpyHeader,
  encodeNpz,
  recognizeFormat,
} from '../../src/io/index.js';
import { PROPERTY } from '../support/arrays.js';
import { fixture, plain, ramp, utf8 } from './support.js';

const CUBE = { shape: [2, 3, 4], data: ramp(24) };
const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

describe('npy', () => {
  test.each([
    ['uint8', Uint8Array],
    ['float16', Float32Array],
    ['int64', Float64Array],
    ['big-endian', Float64Array],
    ['fortran', Int16Array],
  ])('reads %s', (name, Type) => {
    expect(decodeNpy(fixture(`${name}.npy`))).toEqual({ ...CUBE, data: Type.from(CUBE.data) });
  });

  test('reads a long header, booleans, complex numbers and wide integers', () => {
    expect(plain(decodeNpy(unzlibSync(fixture('long-header.npy.zlib'))))).toEqual(CUBE);
    expect(decodeNpy(fixture('bool.npy')).data).toEqual(
      Uint8Array.from(CUBE.data, (value) => value % 2),
    );
    expect(plain(decodeNpy(fixture('complex.npy')))).toEqual({
      ...CUBE,
      im: CUBE.data.map((value) => 0 - value),
    });
    expect([...decodeNpy(fixture('wide-integers.npy')).data]).toEqual([
      -(2 ** 53),
      -1,
      2 ** 40 + 1,
    ]);
  });

  test('writes the bytes that NumPy writes, whole or as a stream', () => {
    const theirs = [...fixture('uint8.npy')];
    expect([...encodeNpy({ ...CUBE, data: Uint8Array.from(CUBE.data) })]).toEqual(theirs);
    expect([...encodeNpyHeader(CUBE.shape, 'uint8'), ...CUBE.data]).toEqual(theirs);
  });

  test('writes complex numbers', () => {
    const array = decodeNpy(fixture('complex.npy'));
    expect(decodeNpy(encodeNpy(array))).toEqual(array);
  });

  test('reads a large array at any alignment', () => {
    const data = Float64Array.from(ramp(2 ** 17));
    const file = encodeNpy(data);
    const shifted = new Uint8Array(file.length + 3).subarray(3);
    shifted.set(file);
    for (const bytes of [file, shifted])
      expect(decodeNpy(bytes).data.every((value, i) => value === data[i])).toBe(true);
  });

  test('refuses text, a huge shape, and two arrays in one file', () => {
    expect(() => decodeNpy(fixture('text.npy'))).toThrow('dtype "<U1"');
    expect(() => decodeNpy(encodeNpyHeader([1e6, 1e6], 'float64'))).toThrow(LimitError);
    expect(() => decodeNpy(Uint8Array.of(...encodeNpy([1]), ...encodeNpy([2])))).toThrow(
      'follow the array',
    );
  });
});

describe('npz', () => {
  test.each(['stored.npz', 'compressed.npz'])('reads %s', async (name) => {
    const arrays = decodeNpz(fixture(name));
    expect(Object.keys(arrays)).toEqual(['y', 't', 'masks', 'gain']);
    expect(plain(arrays.y)).toEqual({ shape: [20], data: ramp(20).map((value) => value / 4) });
    expect(plain(arrays.gain)).toEqual({ shape: [], data: [2] });
    expect(await decodeArray(fixture(name))).toEqual({
      shape: [20, 9],
      data: Uint8Array.from(ramp(180)),
    });
  });

  test.each([false, true])('reads what it writes, with compress: %s', (compress) => {
    const arrays = decodeNpz(fixture('stored.npz'));
    expect(decodeNpz(encodeNpz(arrays, { compress }))).toEqual(arrays);
  });

  test('refuses an entry that claims too much, or holds more than it claims', () => {
    const claiming = (size) => {
      const bytes = Buffer.from(encodeNpz({ a: new Uint8Array(1e6) }, { compress: true }));
      bytes.writeUInt32LE(size, bytes.indexOf('PK\x01\x02') + 24);
      return bytes;
    };
    expect(() => decodeNpz(claiming(2 ** 32 - 2))).toThrow(LimitError);
    expect(() => decodeNpz(claiming(2 ** 30))).toThrow(FormatError);
    expect(() => decodeNpz(claiming(500))).toThrow('the 500 bytes that it claims');
  });
});

describe('MATLAB', () => {
  const holes = ramp(20).map((value) => (value % 3 === 0 ? value : 0));
  const EXPECTED = {
    cube: CUBE,
    'order.matrix': { shape: [3, 2], data: ramp(6) },
    'order.inner.n': { shape: [1, 1], data: [7] },
    flags: { shape: [2, 3], data: ramp(6).map((value) => value % 2) },
    wave: { shape: [2, 3], data: ramp(6), im: ramp(6).map((value) => -value) },
    sparse: { shape: [4, 5], data: holes },
    sparse_flags: { shape: [4, 5], data: holes.map(Math.sign) },
    'runs(1).y': { shape: [1, 2], data: ramp(2) },
    'runs(2).y': { shape: [1, 3], data: ramp(3) },
    'cells{2}': { shape: [2, 2], data: ramp(4) },
  };

  test.each([
    ['plain.mat', decodeMat],
    ['compressed.mat', decodeMat],
    ['version73.mat', decodeMat73],
  ])('reads every array of %s', async (name, decode) => {
    const arrays = await decode(fixture(name));
    expect(mapValues(arrays, plain)).toEqual(EXPECTED);
    expect(arrays.flags.data).toBeInstanceOf(Uint8Array);
    expect(await decodeArray(fixture(name), { variable: 'order.matrix' })).toEqual(
      arrays['order.matrix'],
    );
    await expect(decodeArray(fixture(name))).rejects.toThrow(/cube \(2x3x4\).*`variable`/);
    await expect(decodeArray(fixture(name), { variable: 'note' })).rejects.toThrow(
      'variable: expected one of',
    );
  });

  test.each([false, true])('reads what it writes, with compress: %s', (compress) => {
    const { cube, wave, flags } = decodeMat(fixture('plain.mat'));
    expect(decodeMat(encodeMat({ cube, wave, flags, y: [1, 2] }, { compress }))).toEqual({
      cube,
      wave,
      flags,
      y: { shape: [2, 1], data: Float64Array.of(1, 2) },
    });
    expect(() => encodeMat({ 'a.b': [1] })).toThrow('names that MATLAB allows');
  });

  test('reads a big-endian file', () =>
    expect(plain(decodeMat(fixture('big-endian.mat')).cube)).toEqual(CUBE));

  test('reads plain HDF5, and refuses a huge array in it', async () => {
    expect(plain(await decodeArray(fixture('plain.h5'), { variable: 'scan.cube' }))).toEqual(CUBE);
    await expect(decodeArray(fixture('plain.h5'), { variable: 'huge' })).rejects.toThrow(
      LimitError,
    );
  });

  test('refuses a cut 7.3 file, and reads the next one', async () => {
    await expect(decodeMat73(fixture('version73.mat').subarray(0, 5000))).rejects.toThrow(
      FormatError,
    );
    expect(plain((await decodeMat73(fixture('version73.mat'))).cube)).toEqual(CUBE);
  });

  test('refuses a variable that claims too much, or holds more than it claims', () => {
    const claiming = (size) => {
      const packed = zlibSync(
        new Uint8Array(Uint32Array.from({ length: 1e5 }, (_, i) => [14, size][i] ?? 0).buffer),
      );
      return Buffer.concat([
        fixture('plain.mat').subarray(0, 128),
        new Uint8Array(Uint32Array.of(15, packed.length).buffer),
        packed,
      ]);
    };
    expect(() => decodeMat(claiming(2 ** 32 - 16))).toThrow(LimitError);
    expect(() => decodeMat(claiming(64))).toThrow('the 72 bytes that it claims');
  });
});

test('reversing axes agrees with the definition', () => {
  const shapes = fc.tuple(
    fc.constantFrom(1, 5, 64, 77),
    fc.integer({ min: 1, max: 3 }),
    fc.constantFrom(1, 3, 64, 131),
  );
  const types = fc.constantFrom(Uint8Array, Int16Array, Float32Array, Float64Array);
  fc.assert(
    fc.property(shapes, types, ([a, b, c], Type) => {
      const data = Type.from(ramp(a * b * c));
      const out = reverseAxes({ shape: [a, b, c], data }).data;
      return out.every(
        (value, n) =>
          value === data[((n % a) * b + (Math.floor(n / a) % b)) * c + Math.floor(n / (a * b))],
      );
    }),
    PROPERTY,
  );
});

test.each([
  [1031, 733],
  [3, 200_003],
  [200_003, 3],
])('a matrix of %i x %i is transposed in several tiles', (rows, cols) => {
  const data = new Float64Array(rows * cols).map((_, i) => i);
  const out = reverseAxes({ shape: [rows, cols], data }).data;
  expect(out.every((value, n) => value === (n % rows) * cols + Math.floor(n / rows))).toBe(true);
});

test.each([3, 4, 5, 7, 8, 9, 8195])('%i pairs are split and joined', (count) => {
  const data = new Float32Array(2 * count).map((_, i) => i);
  const split = reverseAxes({ shape: [count, 2], data });
  expect(split.data).toEqual(data.map((_, n) => 2 * (n % count) + Math.floor(n / count)));
  expect(reverseAxes(split).data).toEqual(data);
});

test('formats are recognised, and others are refused by name', async () => {
  const names = [
    'grey8.png',
    'orientation1.jpg',
    'tiles.tif',
    'bool.npy',
    'stored.npz',
    'big-endian.mat',
    'version73.mat',
  ];
  expect(names.map((name) => recognizeFormat(fixture(name)))).toEqual([
    'png',
    'jpeg',
    'tiff',
    'npy',
    'npz',
    'mat',
    'hdf5',
  ]);
  await expect(decodeArray(new Uint8Array(0))).rejects.toThrow('an empty file');
  await expect(decodeArray(utf8('GIF89a\0\0'))).rejects.toThrow('Save it as PNG');
  await expect(decodeArray(zipSync({ 'xl/workbook.xml': utf8('') }))).rejects.toThrow(
    'Save it as CSV',
  );
  await expect(decodeArray('readings.csv')).rejects.toThrow(TypeError);
  await expect(decodeArray(fixture('bool.npy'), { variable: 'y' })).rejects.toThrow(
    'got an npy file',
  );
});
