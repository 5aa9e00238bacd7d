// Video files, through the user's ffmpeg. Frames cross the pipe as PPM and PGM pictures.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Size } from '../../core/types.js';
import type { Raster } from '../../index.js';
import { checkClaimedSize, fromSamples, toSamples, type Range } from '../../io/pictures/pixels.js';
import { UsageError } from '../frame/failure.js';
import { withCleanUp } from '../frame/interruption.js';
import type { Task } from '../frame/task.js';
import { isAnimatedPng } from './recognize.js';

interface Ffmpeg {
  stdin: Writable;
  stdout: Readable;
  /** What it has said so far, without the file's name. */
  log: () => string;
  /** Waits for its end, and throws if it failed. It may end well after an error, which this gives. */
  finish: () => Promise<string | undefined>;
  kill: () => void;
  /** Kills it, and waits for its end. */
  stop: () => Promise<void>;
}

/** With this prefix no name is taken for a flag or an address. */
const asFile = (path: string): string => `file:${resolve(path)}`;

/** Left to itself, ffmpeg takes %d in the name of a picture for a series of other files. */
async function formatFlags(path: string, task: Task): Promise<string[]> {
  if (!/\.(png|jpe?g|jp2|bmp|webp|p[abgnp]m|tga|exr|dpx)$/i.test(path)) return [];
  const animated = await isAnimatedPng(path, task);
  return (animated ? '-f apng' : '-f image2 -pattern_type none').split(' ');
}

const failed = (cause: string): UsageError => new UsageError(`ffmpeg failed: ${cause}`);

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
  // A name may look like anything that is searched for in the log.
  const name = args.find((word) => word.startsWith('file:')) ?? 'file:';
  const said = (): string => log.replaceAll(name, 'the file');
  const kill = (): void => void child.kill('SIGKILL');
  return {
    stdin: child.stdin,
    stdout: child.stdout,
    log: said,
    async finish() {
      const [status, signal] = (await closed) as [number | null, string | null];
      const complaint = /\[(?:error|fatal)\] (.*)/.exec(said())?.[1];
      if (status === 0) return complaint;
      throw failed(complaint ?? signal ?? `status ${status}`);
    },
    kill,
    async stop() {
      kill();
      child.stdin.destroy();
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
  task: Task,
  onRate: (fps: number) => void,
): AsyncGenerator<Required<Raster>> {
  // With regular times in place of the file's own, no frame is repeated or dropped.
  const filters = `settb=1,setpts=N${size ? `,scale=${size.width}:${size.height}:flags=area` : ''}`;
  const ffmpeg = await start([
    ...(await formatFlags(path, task)),
    ...'-nostdin -protocol_whitelist file -i'.split(' '),
    asFile(path),
    ...`-vf ${filters} -r 1 -f image2pipe -c:v ppm -pix_fmt rgb24 pipe:1`.split(' '),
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
    const complaint = await ffmpeg.finish();
    if (complaint) task.warn(`${path} is damaged, so frames may be wrong or missing: ${complaint}`);
  } finally {
    await ffmpeg.stop();
    const [input] = ffmpeg.log().split('[info] Stream mapping:');
    const fps = Number(/^\[info\] +Stream #.*: Video: .* ([\d.]+) fps,/m.exec(input)?.[1]);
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
  await withCleanUp(ffmpeg.kill, async () => {
    await pipeline(pictures(), ffmpeg.stdin).catch(async (error: NodeJS.ErrnoException) => {
      // If ffmpeg left first, its own complaint is the cause.
      if (error.code === 'EPIPE' || error.code === 'ERR_STREAM_PREMATURE_CLOSE')
        await ffmpeg.finish();
      throw error;
    });
    const complaint = await ffmpeg.finish();
    if (complaint) throw failed(complaint); // Such as a full disk.
  }).finally(ffmpeg.stop);
}
