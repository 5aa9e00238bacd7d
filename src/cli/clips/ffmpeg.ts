// Video files, through the user's ffmpeg. Frames cross the pipe as PPM and PGM pictures.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Raster } from '../../index.js';
import { checkClaimedSize, fromSamples, toSamples, type Range } from '../../io/pixels.js';
import { UsageError } from '../frame/failure.js';
import type { Size } from '../frame/flags.js';

interface Ffmpeg {
  stdin: Writable;
  stdout: Readable;
  /** What it has said so far. */
  log: () => string;
  /** Waits for its end, and throws its complaint if it failed. */
  finish: () => Promise<void>;
  stop: () => Promise<void>;
}

/** With this prefix no name is taken for a flag or an address. */
const asFile = (path: string): string => `file:${resolve(path)}`;

async function start(args: string[]): Promise<Ffmpeg> {
  const child = spawn('ffmpeg', ['-hide_banner', '-nostats', '-loglevel', 'level+info', ...args]);
  await once(child, 'spawn').catch((error: Error) => {
    throw new UsageError(
      `this format needs ffmpeg on the PATH (${error.message}). Install it, or use a folder of frames, .npy or .gif.`,
    );
  });
  const closed = once(child, 'close');
  let log = '';
  child.stderr.on('data', (text: Buffer) => (log += log.length < 2 ** 16 ? text.toString() : ''));
  return {
    stdin: child.stdin,
    stdout: child.stdout,
    log: () => log,
    async finish() {
      const [status] = (await closed) as [number | null];
      if (status === 0) return;
      throw new UsageError(
        `ffmpeg failed: ${/\[(?:error|fatal)\] (.*)/.exec(log)?.[1] ?? `status ${status}`}`,
      );
    },
    async stop() {
      child.kill('SIGKILL');
      child.stdout.destroy();
      await closed;
    },
  };
}

/** Fails now, and not after a long reconstruction, if there is no ffmpeg. */
export async function checkFfmpeg(): Promise<void> {
  await (await start(['-version'])).stop();
}

/** The frames, scaled to `size` if that is given. `onRate` gets the frames a second at the end. */
export async function* readVideo(
  path: string,
  size: Size | undefined,
  onRate: (fps: number) => void,
): AsyncGenerator<Required<Raster>> {
  const scale = size ? ['-vf', `scale=${size.width}:${size.height}:flags=area`] : [];
  const ffmpeg = await start([
    '-nostdin',
    '-protocol_whitelist',
    'file',
    '-i',
    asFile(path),
    ...scale,
    ...'-f image2pipe -c:v ppm -pix_fmt rgb24 pipe:1'.split(' '),
  ]);
  try {
    let chunks: Buffer[] = [];
    let [held, needed] = [0, 1];
    for await (const chunk of ffmpeg.stdout as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      held += chunk.length;
      while (held >= needed) {
        const bytes = Buffer.concat(chunks);
        const header = /^P6\s(\d+)\s(\d+)\s255\s/.exec(bytes.toString('latin1', 0, 32));
        if (!header) break;
        const [width, height] = header.slice(1).map(Number);
        needed = header[0].length + 3 * checkClaimedSize('the video', width, height);
        if (held < needed) break;
        yield fromSamples(
          { width, height, channels: 3, data: bytes.subarray(header[0].length, needed) },
          255,
        );
        [chunks, held] = [[bytes.subarray(needed)], held - needed];
      }
    }
    await ffmpeg.finish();
  } finally {
    await ffmpeg.stop();
    const fps = Number(/ ([\d.]+) fps,/.exec(ffmpeg.log())?.[1]);
    if (fps > 0) onRate(fps);
  }
}

export async function writeVideo(
  path: string,
  frames: AsyncIterable<Required<Raster>>,
  range: Range,
  fps: number,
): Promise<void> {
  // Players want 4:2:0 colour, and that needs even sides.
  const format = /\.a?png$/i.test(path)
    ? '-f apng -plays 0'
    : '-vf pad=ceil(iw/2)*2:ceil(ih/2)*2 -pix_fmt yuv420p';
  const ffmpeg = await start([
    '-f',
    'image2pipe',
    '-framerate',
    String(fps),
    '-i',
    'pipe:0',
    ...format.split(' '),
    asFile(path),
  ]);
  async function* pictures(): AsyncGenerator<Uint8Array> {
    for await (const frame of frames) {
      const { width, height, channels, data } = toSamples(frame, range, Uint8Array, 8);
      yield Buffer.concat([
        Buffer.from(`P${channels === 1 ? 5 : 6}\n${width} ${height}\n255\n`),
        data,
      ]);
    }
  }
  try {
    await pipeline(pictures(), ffmpeg.stdin).catch(async (error: NodeJS.ErrnoException) => {
      // If ffmpeg left first, its own complaint is the cause.
      if (error.code === 'EPIPE' || error.code === 'ERR_STREAM_PREMATURE_CLOSE')
        await ffmpeg.finish();
      throw error;
    });
    await ffmpeg.finish();
  } finally {
    await ffmpeg.stop();
  }
}
