// The frames of a clip, one at a time, from wherever users keep them.
import type { Size } from '../../core/types.js';
import type { Raster } from '../../index.js';
import { describeShape, type NdArray } from '../../io/arrays/nd-array.js';
import { imageOfArray } from '../../io/pictures/array-image.js';
import { readArray, splitSource } from '../files/arrays.js';
import { listPictures, readPictures } from '../files/pictures.js';
import { UsageError } from '../frame/failure.js';
import { isFolder } from '../frame/files.js';
import type { Task } from '../frame/task.js';

export interface FrameSource {
  frames: Iterable<Required<Raster>> | AsyncIterable<Required<Raster>>;
  /** Frames a second, if the file says. It may not be known until the frames have been read. */
  fps?: number;
}

function* framesOfStack(name: string, { shape, data, im }: NdArray): Generator<Required<Raster>> {
  if (shape.length < 3)
    throw new UsageError(`expected frames x height x width, got ${describeShape(shape)}`);
  const each = data.length / shape[0];
  const [, height, width] = shape;
  for (let k = 0; k < shape[0]; k++) {
    const values = data.subarray(k * each, (k + 1) * each);
    // A grey frame in Float32 is a picture as it is, and needs no copy.
    yield shape.length === 3 && !im && each > 0 && values instanceof Float32Array
      ? { width, height, channels: 1, data: values }
      : imageOfArray(name, { shape: shape.slice(1), data: values, im });
  }
}

function* decoded(pages: (() => Required<Raster>)[]): Generator<Required<Raster>> {
  for (const decode of pages) yield decode();
}

/** A video file is scaled to `size`. */
export async function readFrames(source: string, task: Task, size?: Size): Promise<FrameSource> {
  if (isFolder(source)) return { frames: readPictures(await listPictures(source, task), task) };
  if (/\.(npy|npz|mat)$/i.test(splitSource(source).path))
    return { frames: framesOfStack(source, await readArray(source, task)) };
  if (/\.gif$/i.test(source))
    return (await import('./gif.js')).readGif(await task.files.read(source));
  if (/\.tiff?$/i.test(source)) {
    const { tiffPages } = await import('../../io/pictures/tiff.js');
    return { frames: decoded(tiffPages(await task.files.read(source))) };
  }
  await task.files.protect(source);
  const { readVideo } = await import('./ffmpeg.js');
  const video: FrameSource = { frames: readVideo(source, size, task, (fps) => (video.fps = fps)) };
  return video;
}
