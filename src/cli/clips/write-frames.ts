// Frames go to their file as they are finished, so that a long clip is never held whole.
import { extname } from 'node:path';
import type { Raster } from '../../index.js';
import { encodeNpyHeader } from '../../io/npy.js';
import type { Range } from '../../io/pixels.js';
import { encodePng } from '../../io/png-writer.js';
import { transpose } from '../../io/transpose.js';
import { visibleRange } from '../../io/visible-range.js';
import { concerning, UsageError } from '../frame/failure.js';
import { isFolder } from '../frame/files.js';
import type { Task } from '../frame/task.js';
import { checkFfmpeg, writeVideo } from './ffmpeg.js';
import { VIDEO_EXTENSIONS } from './recognize.js';

type Frames = AsyncGenerator<Required<Raster>>;

export interface ClipFormat {
  count: number;
  channels: number;
  fps: number;
  depth: string;
  range?: Range;
}

/** Black and white are found from the first frames, up to this many values of them. */
const VALUES_FOR_RANGE = 2 ** 25;

/** One range for the whole clip, since one for each frame would flicker. */
async function withRange(frames: Frames, known: Range | undefined): Promise<[Frames, Range]> {
  if (known) return [frames, known];
  const first: Required<Raster>[] = [];
  do {
    const next = await frames.next();
    if (next.done) break;
    first.push(next.value);
  } while (first.length * first[0].data.length < VALUES_FOR_RANGE);
  const ranges = first.map((frame) => visibleRange(frame));
  async function* all(): Frames {
    yield* first.splice(0);
    yield* frames;
  }
  return [
    all(),
    ranges.reduce(([low, high], [from, to]) => [Math.min(low, from), Math.max(high, to)]),
  ];
}

async function* npyParts(frames: Frames, count: number): AsyncGenerator<Uint8Array> {
  let first = true;
  for await (const { width, height, channels, data } of frames) {
    if (first)
      yield encodeNpyHeader([count, height, width, ...(channels > 1 ? [channels] : [])], 'float32');
    first = false;
    const values = transpose(data, channels, width * height);
    yield new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  }
}

async function* pngFiles(
  frames: Frames,
  range: Range,
  { count, depth }: ClipFormat,
): AsyncGenerator<[string, Uint8Array]> {
  let index = 0;
  for await (const frame of frames) {
    const number = String(index++).padStart(Math.max(4, String(count).length), '0');
    yield [`frame-${number}.png`, encodePng(frame, { range, depth: Number(depth) as 8 | 16 })];
  }
}

/** Writes the frames, and gives the range that it showed from black to white, if any. */
export async function writeFrames(
  path: string,
  given: Frames,
  format: ClipFormat,
  task: Task,
): Promise<Range | undefined> {
  const { channels, count, fps } = format;
  if (extname(path).toLowerCase() !== '.npy' && channels !== 1 && channels !== 3)
    throw new UsageError(
      `${path}: this format holds 1 or 3 channels, not ${channels}. Write .npy instead.`,
    );
  if (extname(path) === '' || /[\\/]$/.test(path) || isFolder(path)) {
    const folder = await task.files.outputFolder(path, /^frame-\d+\.png$/);
    const [frames, range] = await withRange(given, format.range);
    await folder.write(pngFiles(frames, range, format));
    return range;
  }
  const output = await task.files.outputFile(path, ['.npy', '.gif', '.png', ...VIDEO_EXTENSIONS]);
  if (output.extension === '.npy') {
    await output.write(npyParts(given, count));
    return undefined;
  }
  if (output.extension !== '.gif') await concerning(path, checkFfmpeg);
  const [frames, range] = await withRange(given, format.range);
  if (output.extension === '.gif')
    await output.write((await import('./gif.js')).writeGif(frames, range, fps));
  else await output.writeWith((temporary) => writeVideo(temporary, frames, range, fps));
  return range;
}
