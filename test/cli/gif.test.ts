import { GifReader } from 'omggif';
import { expect, test, vi } from 'vitest';
import { writeGif } from '../../src/cli/clips/gif-writer.js';
import { readGif } from '../../src/cli/clips/gif.js';
import { Random } from '../../src/linalg/random.js';
import { FormatError, LimitError } from '../../src/index.js';

const random = new Random(1);

function noise(width, height, channels = 1) {
  const data = new Float32Array(width * height * channels).map(() => random.uniform());
  return { width, height, channels, data };
}

async function gifOf(frames, fps = 10) {
  const parts = [];
  for await (const part of writeGif(frames, [0, 1], fps)) parts.push(part);
  return Buffer.concat(parts);
}

test.each([
  [1, 1, 1],
  [131, 97, 1],
  [31, 7, 3],
])('%ix%i in %i channels comes back within half a level', async (width, height, channels) => {
  const frames = [0, 1].map(() => noise(width, height, channels));
  const read = [...readGif(await gifOf(frames)).frames];
  expect(read).toHaveLength(2);
  read.forEach(({ data }, k) => {
    const worst = Math.max(...data.map((value, i) => Math.abs(value - frames[k].data[i])));
    expect(worst).toBeLessThan(channels === 1 ? 0.501 / 255 : 0.103);
  });
});

test('30 frames at 30 a second last a second', async () => {
  const bytes = await gifOf(Array(30).fill(noise(2, 2)), 30);
  const gif = new GifReader(bytes);
  const delays = Array.from({ length: 30 }, (_, k) => gif.frameInfo(k).delay);
  expect(delays.reduce((a, b) => a + b)).toBe(100);
  expect(readGif(bytes).fps).toBe(30);
});

test('a side that the format cannot hold is refused', async () => {
  await expect(gifOf([noise(65_536, 1)])).rejects.toThrow(LimitError);
});

test('a damaged file is refused, and never makes the decoder print or hang', async () => {
  const log = vi.spyOn(console, 'log');
  const frame = noise(19, 11);
  const bytes = await gifOf([{ ...frame, data: frame.data.map(Math.round) }]);
  const { data_offset: start } = new GifReader(bytes).frameInfo(0);
  let refused = 0;
  for (let round = 0; round < 2000; round++) {
    const copy = Buffer.from(bytes);
    copy[start - 10 + (round % (bytes.length - start + 10))] = 256 * random.uniform();
    try {
      Array.from(readGif(copy).frames);
    } catch (error) {
      expect(error).toBeInstanceOf(FormatError);
      refused++;
    }
  }
  expect(refused).toBeGreaterThan(1000);
  expect(log).not.toHaveBeenCalled();
});
