// Each frame's readings, from a saved clip, a table of readings, or a video that is sensed here.
import { isDeepStrictEqual } from 'node:util';
import { createCamera } from '../../camera/camera.js';
import { meanOfChannels } from '../../imaging/grey.js';
import { reconstructAsync } from '../../imaging/reconstruct.js';
import type { Camera, Numbers, Raster } from '../../index.js';
import { describeShape } from '../../io/arrays/nd-array.js';
import type { Range } from '../../io/pictures/pixels.js';
import { decodeClip } from '../../io/saved/clip.js';
import { readFrames } from '../clips/read-frames.js';
import { holdsFrames, isSavedClip } from '../clips/recognize.js';
import { readArray, readSource } from '../files/arrays.js';
import { cameraFromFlags, definingFlag, type CameraFlags } from '../files/cameras.js';
import { concerning, UsageError } from '../frame/failure.js';
import type { Task } from '../frame/task.js';

export interface Footage {
  camera: Camera;
  /** One channel for each frame. */
  readings: Float64Array[];
  fps?: number;
  range?: Range;
  /** The frames, to draw on. */
  pictures(): Promise<Iterable<Raster> | AsyncIterable<Raster>>;
}

/** The mean of the channels. */
function grey({ readingCount }: Camera, readings: Numbers): Float64Array {
  return meanOfChannels('f64', readings, readings.length / readingCount);
}

/** Readings come with no pictures, so those are reconstructed, and only if they are asked for. */
function recorded(camera: Camera, frames: Numbers[]): Footage {
  const readings = frames.map((frame) => grey(camera, frame));
  async function* pictures(): AsyncGenerator<Raster> {
    for (const frame of readings)
      yield (await reconstructAsync(camera, frame, { quality: 'fast' })).image;
  }
  return { camera, readings, pictures: () => Promise.resolve(pictures()) };
}

async function savedClip(input: string, flags: CameraFlags, task: Task): Promise<Footage> {
  const refused = definingFlag(flags) ?? (flags.count && '--count');
  if (refused) throw new UsageError(`a clip holds its own camera, so leave out ${refused}`);
  const { cameras, readings, missing, range, fps } = await readSource(input, task, decodeClip);
  if (cameras.some((spec) => !isDeepStrictEqual(spec, cameras[0])))
    throw new UsageError(
      `${input}: tracking needs the same masks in every frame. Simulate with --same-masks.`,
    );
  if (missing?.some((lost) => lost.length > 0))
    throw new UsageError(`${input}: tracking needs every reading, and this clip has lost some`);
  return { ...recorded(createCamera(cameras[0]), readings), range, fps };
}

async function simulated(input: string, flags: CameraFlags, task: Task): Promise<Footage> {
  const open = (): ReturnType<typeof readFrames> =>
    concerning(input, () => readFrames(input, task, flags.size));
  const source = await open();
  const readings: Float64Array[] = [];
  let camera: Camera | undefined;
  task.names.image = input;
  for await (const frame of source.frames) {
    camera ??= await cameraFromFlags(flags, task, frame);
    readings.push(grey(camera, camera.measure(frame)));
  }
  if (!camera) throw new UsageError(`${input} holds no frames`);
  return { camera, readings, fps: source.fps, pictures: async () => (await open()).frames };
}

export async function readFootage(input: string, flags: CameraFlags, task: Task): Promise<Footage> {
  if (await isSavedClip(input, task)) return savedClip(input, flags, task);
  if (await holdsFrames(input, task)) return simulated(input, flags, task);
  const { shape, data, im } = await readArray(input, task);
  const sides = shape.filter((length) => length > 1);
  if (sides.length > 2) return simulated(input, flags, task);
  const camera = await cameraFromFlags(flags, task);
  const { readingCount } = camera;
  if (im || data.length % readingCount !== 0 || (sides.length === 2 && sides[1] !== readingCount)) {
    const expected = `a row of ${readingCount} real readings for each frame, or all of them in one column`;
    throw new UsageError(`${input}: expected ${expected}, got ${describeShape(shape)}`);
  }
  const frames = Array.from({ length: data.length / readingCount }, (_, k) =>
    data.subarray(k * readingCount, (k + 1) * readingCount),
  );
  return recorded(camera, frames);
}
