// Animated GIF, in and out.
import { GifReader, GifWriter } from 'omggif';
import type { Raster } from '../../index.js';
import { parsing } from '../../io/bytes.js';
import { checkClaimedSize, fromSamples, toSamples, type Range } from '../../io/pixels.js';

const FILE = 'GIF file';

/** What becomes of a frame's rectangle once it has been shown. */
const [CLEAR, RESTORE] = [2, 3];

export function readGif(bytes: Uint8Array): { frames: Iterable<Required<Raster>>; fps?: number } {
  const gif = parsing(FILE, () => new GifReader(bytes));
  const { width, height } = gif;
  let canvas = new Uint8Array(4 * checkClaimedSize(FILE, width, height));
  function* frames(): Generator<Required<Raster>> {
    for (let index = 0; index < gif.numFrames(); index++) {
      const frame = gif.frameInfo(index);
      checkClaimedSize(FILE, frame.width, frame.height);
      const before = canvas.slice();
      parsing(FILE, () => gif.decodeAndBlitFrameRGBA(index, canvas));
      yield fromSamples({ width, height, channels: 3, data: canvas }, 255);
      if (frame.disposal === RESTORE) canvas = before;
      for (let y = frame.y; frame.disposal === CLEAR && y < frame.y + frame.height; y++)
        canvas.fill(0, 4 * (y * width + frame.x), 4 * (y * width + frame.x + frame.width));
    }
  }
  const delay = gif.numFrames() > 0 ? gif.frameInfo(0).delay : 0;
  return { frames: frames(), fps: delay > 0 ? 100 / delay : undefined };
}

/** The levels of red, green and blue in a colour GIF's one palette. */
const LEVELS = [6, 7, 6];

function colourOf(index: number): number {
  const steps = [Math.floor(index / 42) % 6, Math.floor(index / 6) % 7, index % 6];
  return steps.reduce((rgb, step, c) => (rgb << 8) | Math.round((255 * step) / (LEVELS[c] - 1)), 0);
}

function indicesOf(frame: Raster, range: Range): Uint8Array {
  const { channels, data } = toSamples(frame, range, Uint8Array, 8);
  if (channels === 1) return data;
  return new Uint8Array(data.length / 3).map((_, i) =>
    LEVELS.reduce(
      (index, levels, c) => index * levels + Math.round((data[3 * i + c] * (levels - 1)) / 255),
      0,
    ),
  );
}

/** The parts of the file in turn. */
export async function* writeGif(
  frames: AsyncIterable<Required<Raster>>,
  range: Range,
  fps: number,
): AsyncGenerator<Uint8Array> {
  let buffer = new Uint8Array(0);
  let gif: GifWriter | undefined;
  for await (const frame of frames) {
    const { width, height, channels } = frame;
    if (!gif) {
      // A code has at most 12 bits.
      buffer = new Uint8Array(2 * width * height + 2048);
      const palette = Array.from({ length: 256 }, (_, i) =>
        channels === 1 ? 0x10101 * i : colourOf(i),
      );
      gif = new GifWriter(buffer, width, height, { palette, loop: 0 });
    }
    const delay = Math.max(2, Math.round(100 / fps));
    yield buffer.slice(
      0,
      gif.addFrame(0, 0, width, height, Array.from(indicesOf(frame, range)), { delay }),
    );
    gif.setOutputBufferPosition(0);
  }
  yield buffer.slice(0, gif?.end());
}
