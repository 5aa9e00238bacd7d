import { crc32 } from 'node:zlib';
import { decode } from 'fast-png';
import { describe, expect, test, vi } from 'vitest';
import { FormatError, LimitError } from '../../src/core/errors.js';
import {
  decodeImage,
  decodeJpeg,
  decodeNpz,
  decodePng,
  decodeTiff,
  encodeNpy,
  encodePng,
  encodeTiff,
} from '../../src/io/index.js';
import { fixture, fixtureNames, levels, ramp, utf8 } from './support.js';

function picture(
  depth,
  width,
  height,
  channels,
  samples = levels(depth, width * height * channels),
) {
  const pixels = width * height;
  const data = Float32Array.from(
    samples,
    (_, i) => samples[(i % pixels) * channels + Math.floor(i / pixels)] / (2 ** depth - 1),
  );
  return { width, height, channels, data };
}

test.each(fixtureNames(/^(grey|rgb)\d/))('%s has the right pixels', async (name) => {
  const [, colour, depth] = /^(grey|rgb)(\d+)/.exec(name);
  expect(await decodeImage(fixture(name))).toEqual(
    picture(Number(depth), 13, 11, colour === 'rgb' ? 3 : 1),
  );
});

test.each([
  ['interlaced-bits.png', 'Save it without interlacing'],
  ['tiles.tif', 'got tiles'],
  ['planes.tif', 'got separate planes'],
  ['float-predictor.tif', 'predictor'],
])('%s is refused by its cause, and nothing is printed', async (name, cause) => {
  const log = vi.spyOn(console, 'log');
  await expect(decodeImage(fixture(name))).rejects.toThrow(cause);
  expect(log).not.toHaveBeenCalled();
});

describe('PNG', () => {
  test.each([
    [1, 1],
    [8, 1],
    [16, 1],
    [8, 3],
    [16, 3],
  ])('writes %i bits in %i channels', (depth, channels) => {
    const image = picture(depth, 13, 11, channels);
    const bytes = encodePng(image, { depth });
    expect(decodePng(bytes)).toEqual(image);
    const theirs = decode(bytes, { checkCrc: true });
    expect(theirs).toMatchObject({ width: 13, height: 11, depth, channels });
    if (depth > 1) expect([...theirs.data]).toEqual(levels(depth, 143 * channels));
  });

  test('writes and reads a picture of several bands', () => {
    const image = picture(16, 257, 259, 3);
    const { data } = decodePng(encodePng(image, { depth: 16 }));
    expect(data.findIndex((value, i) => value !== image.data[i])).toBe(-1);
    image.data[150_001] = NaN;
    expect(() => encodePng(image)).toThrow('image.data[150001]');
  });

  test.each([1, 15, 16, 17, 33, 40_000])(
    'writes rows of %i as another reader finds them',
    (width) =>
      expect([...decode(encodePng(picture(8, width, 3, 1))).data]).toEqual(levels(8, 3 * width)),
  );

  test.each([1e-310, 1e-7, 1, 3, 1e300])('rounds to the nearest level in a range of %d', (high) => {
    const shares = [-1e5, 0, 0.001, 0.002, 0.25, 0.5, 0.75, 0.998, 0.999, 1, 1e5];
    const image = { width: shares.length, height: 1, data: shares.map((share) => share * high) };
    const { data } = decode(encodePng(image, { range: [0, high] }));
    expect([...data]).toEqual([0, 0, 0, 1, 64, 128, 191, 254, 255, 255, 255]);
  });

  test('takes the widest range, and a range of one value', () => {
    const image = { width: 3, height: 1, data: [-1e308, 0, 1e308] };
    expect([...decode(encodePng(image, { range: [-1e308, 1e308] })).data]).toEqual([0, 128, 255]);
    expect([...decode(encodePng(image, { range: [0, 0] })).data]).toEqual([0, 0, 0]);
  });

  test('maps a range to black and white, and clips', () => {
    const image = { width: 5, height: 1, data: [-9, -1, 0, 1, 9] };
    expect([...decode(encodePng(image, { range: [-1, 1] })).data]).toEqual([0, 0, 128, 255, 255]);
  });

  test('refuses what it cannot write', () => {
    expect(() => encodePng({ width: 2, height: 1, data: [0, NaN] })).toThrow('image.data[1]');
    expect(() => encodePng(picture(8, 2, 2, 2))).toThrow('channels');
    expect(() => encodePng(picture(8, 2, 2, 3), { depth: 1 })).toThrow('depth');
  });

  test('refuses a huge size, missing rows and surplus rows', () => {
    const claiming = (height) => {
      const bytes = Buffer.from(encodePng(picture(8, 4, 4, 1)));
      bytes.writeUint32BE(height, 20);
      bytes.writeUint32BE(crc32(bytes.subarray(12, 29)), 29);
      return bytes;
    };
    expect(decodePng(claiming(4)).width).toBe(4);
    expect(() => decodePng(claiming(1e9))).toThrow(LimitError);
    expect(() => decodePng(claiming(5))).toThrow(FormatError);
    expect(() => decodePng(claiming(3))).toThrow(FormatError);
  });
});

describe('TIFF', () => {
  test.each([
    [8, 1],
    [16, 3],
    [32, 1],
    [32, 3],
  ])('writes %i bits in %i channels', (depth, channels) => {
    const image = picture(Math.min(depth, 16), 13, 11, channels);
    expect(decodeTiff(encodeTiff(image, { depth }))).toEqual(image);
  });

  test('follows LZW through every code width and a reset', () =>
    expect(decodeTiff(fixture('long-lzw.tif'))).toEqual(picture(16, 60, 70, 1)));

  test('leaves the bytes alone where white is zero', () => {
    const bytes = Buffer.from(encodeTiff(picture(8, 1024, 1024, 1), { depth: 8 }));
    // The photometric tag, as one short.
    bytes[bytes.indexOf(Buffer.of(1, 6, 0, 3, 0, 0, 0, 1)) + 9] = 0;
    const before = Buffer.from(bytes);
    expect(decodeTiff(bytes).data[1]).toBe(Math.fround(1 - levels(8, 2)[1] / 255));
    expect(bytes.equals(before)).toBe(true);
  });

  test('asks which page is meant', async () => {
    expect(() => decodeTiff(fixture('pages.tif'))).toThrow(/2 pages.*`page`/);
    expect(await decodeImage(fixture('pages.tif'), { page: 1 })).toEqual(picture(8, 13, 11, 1));
  });

  test('refuses directories that form a loop', () => {
    expect(() => decodeTiff(Uint8Array.of(73, 73, 42, 0, 8, 0, 0, 0, 0, 0, 8, 0, 0, 0))).toThrow(
      'loop',
    );
  });
});

describe('JPEG', () => {
  test.each(fixtureNames(/\.jpg$/))('%s looks as it does in Pillow', (name) => {
    const { shape, data } = decodeNpz(fixture('jpeg-pixels.npz'))[name];
    const { data: expected, ...size } = picture(8, shape[1], shape[0], shape[2] ?? 1, data);
    const image = decodeJpeg(fixture(name));
    expect(image).toMatchObject(size);
    expect(Math.max(...image.data.map((value, i) => Math.abs(value - expected[i])))).toBeLessThan(
      4 / 255,
    );
  });

  test('refuses a huge size', () => {
    const bytes = fixture('orientation1.jpg');
    const frame = bytes.indexOf(Uint8Array.of(0xff, 0xc0));
    expect(() => decodeJpeg(bytes.fill(0xf0, frame + 5, frame + 9))).toThrow(LimitError);
  });
});

describe('an array as a picture', () => {
  const read = (shape, options) =>
    decodeImage(encodeNpy({ shape, data: ramp(shape.reduce((a, b) => a * b)) }), options);

  test('keeps its values', async () => {
    const expected = { width: 3, height: 2, channels: 1, data: Float32Array.from(ramp(6)) };
    expect(await read([2, 3])).toEqual(expected);
    expect(await decodeImage(utf8('11 48 85\n21 58 95\n'))).toEqual(expected);
  });

  test('may have its channels first or last', async () => {
    expect(await read([5, 6, 3])).toEqual(picture(1, 6, 5, 3, ramp(90)));
    expect(await read([3, 5, 6])).toEqual({
      width: 6,
      height: 5,
      channels: 3,
      data: Float32Array.from(ramp(90)),
    });
    await expect(read([5, 6, 7])).rejects.toThrow('`channelAxis`');
    expect(await read([5, 6, 7], { channelAxis: 'last' })).toEqual(picture(1, 6, 5, 7, ramp(210)));
  });

  test('cannot be a vector', () => expect(read([6])).rejects.toThrow('2 or 3 dimensions'));
});
