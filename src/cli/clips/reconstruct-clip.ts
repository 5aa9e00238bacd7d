import { createCamera, opticsOf } from '../../camera/camera.js';
import { meanOf } from '../../core/statistics.js';
import type { Camera, Raster, VideoOptions, VideoReconstructor } from '../../index.js';
import { decodeClip, type Clip } from '../../io/saved/clip.js';
import { createStreamReconstructor } from '../../video/reconstruct-stream.js';
import { createVideoReconstructor } from '../../video/reconstruct-video.js';
import type { ReconstructFlags } from '../commands/reconstruct.js';
import { readSource } from '../files/arrays.js';
import { definingFlag, describeCamera } from '../files/cameras.js';
import { captureReader } from '../files/captures.js';
import { detectorOptions } from '../files/detector.js';
import { oriented } from '../files/orientation.js';
import { checkComparable, describeScore, score, type Score } from '../files/reference.js';
import type { Report } from '../frame/command.js';
import { concerning, UsageError } from '../frame/failure.js';
import type { Task } from '../frame/task.js';
import { readFrames } from './read-frames.js';
import { claimFrames, USUAL_FPS } from './write-frames.js';

/** A reconstructor, and the pushes that feed it, each of which completes one frame's readings. */
interface Footage extends Pick<Clip, 'range' | 'fps'> {
  camera: Camera;
  channels: number;
  count: number;
  video: Omit<VideoReconstructor, 'push' | 'pushAsync'>;
  push(frame: number): Promise<Raster[]>;
}

function optionsFor(
  saved: Pick<Clip, 'noise' | 'offset'>,
  channels: number,
  flags: ReconstructFlags,
): VideoOptions {
  const { quality, nonNegative, span, noise = saved.noise, offset = saved.offset } = flags;
  return { ...detectorOptions(flags), quality, nonNegative, span, noise, offset, channels };
}

async function savedClip(input: string, flags: ReconstructFlags, task: Task): Promise<Footage> {
  const own = (['count', 'channels', 'missing', 'hop'] as const).find(
    (name) => flags[name] !== undefined,
  );
  const refused = definingFlag(flags) ?? (own && `--${own}`);
  if (refused)
    throw new UsageError(`a clip holds its own cameras and frames, so leave out ${refused}`);
  const clip = await readSource(input, task, decodeClip);
  const { cameras, readings, missing, range, fps } = clip;
  const camera = createCamera(cameras[0]);
  const channels = readings[0].length / camera.readingCount;
  const video = createVideoReconstructor(optionsFor(clip, channels, flags));
  const push = (k: number): Promise<Raster[]> =>
    video.pushAsync(cameras.length > 1 ? createCamera(cameras[k]) : camera, readings[k], {
      missing: missing?.[k],
    });
  return { camera, channels, count: readings.length, range, fps, video, push };
}

async function stream(
  input: string,
  window: number,
  flags: ReconstructFlags,
  task: Task,
): Promise<Footage> {
  const capture = await (await captureReader(flags, task))(input);
  const { camera, readings, channels, range } = capture;
  const { hop = Math.ceil(window / 2) } = flags;
  const shown = opticsOf(camera).exposures.length;
  const each = readings.length / channels;
  if (!Number.isInteger(each))
    throw new UsageError(`${readings.length} readings are not ${channels} equal channels`);
  const count = Math.floor((Math.floor(each / shown) - window) / hop) + 1;
  if (count < 1) throw new UsageError(`${input} has ${each} readings, too few for one --window`);
  const video = createStreamReconstructor(camera, {
    ...optionsFor(capture, channels, flags),
    window,
    hop,
  });
  const lost = new Set(Array.from(capture.missing ?? []));
  function push(k: number): Promise<Raster[]> {
    const [from, to] = [k === 0 ? 0 : (k - 1) * hop + window, k * hop + window].map(
      (n) => n * shown,
    );
    const places = Array.from(
      { length: channels * (to - from) },
      (_, i) => Math.floor(i / (to - from)) * each + from + (i % (to - from)),
    );
    const missing = [...places.keys()].filter((i) => lost.has(places[i]));
    return video.pushAsync(
      places.map((place) => readings[place]),
      { missing },
    );
  }
  return {
    camera: window < camera.count ? camera.first(window) : camera,
    channels,
    count,
    range,
    video,
    push,
  };
}

export async function reconstructClip(
  input: string,
  flags: ReconstructFlags,
  task: Task,
): Promise<Report> {
  if ((flags.method ?? 'denoising') !== 'denoising')
    throw new UsageError('video has one method, so leave out --method');
  const writeFrames = await claimFrames(flags.output, task);
  const footage = await (flags.window === undefined
    ? savedClip(input, flags, task)
    : stream(input, flags.window, flags, task));
  const { camera, channels, count, video } = footage;
  const known = flags.range ?? footage.range;
  const { reference: name } = flags;
  const reference =
    name === undefined ? undefined : await concerning(name, () => readFrames(name, task, camera));
  const truths = (async function* () {
    yield* reference?.frames ?? [];
  })();
  const scores: Score[] = [];
  task.names.readings = input;

  async function* solved(): AsyncGenerator<Raster> {
    for (let k = 0; k < count; k++) yield* await footage.push(k);
    yield* await video.flushAsync();
  }
  async function* frames(): AsyncGenerator<Required<Raster>> {
    let made = 0;
    for await (const image of task.counting('Reconstructing', solved(), count)) {
      made++;
      const frame = oriented(image, flags);
      if (name !== undefined) {
        const { done, value: truth } = await concerning(name, () => truths.next());
        if (done)
          throw new UsageError(`${name} has ${scores.length} frames, but the result has ${count}`);
        checkComparable(name, truth, frame);
        scores.push(score(frame, known, truth));
      }
      yield frame;
    }
    if (made === 0) throw new UsageError(`${input}: every window's readings are missing`);
  }

  const start = performance.now();
  const format = {
    count,
    channels,
    fps: flags.fps ?? footage.fps ?? USUAL_FPS,
    depth: flags.depth,
    range: known,
  };
  if (!(format.fps > 0)) throw new UsageError('--fps must be above 0');
  const range = await writeFrames(frames(), format).finally(() => truths.return());
  const seconds = (performance.now() - start) / 1000;
  for (const warning of video.warnings) task.warn(warning);

  const [psnr, ssim] = (['psnr', 'ssim'] as const).map((kind) =>
    meanOf(scores.map((each) => each[kind])),
  );
  const scored = reference && { psnr, ssim, fitted: !known };
  const { text, facts } = describeCamera(camera);
  const lines = [
    `Wrote ${flags.output} in ${seconds.toFixed(2)} s: ${count} frames of ${text}.`,
    video.cuts.length > 0 && `New shots start at frames ${video.cuts.join(', ')}.`,
    scored && `Mean ${describeScore(scored)}`,
  ];
  return {
    summary: lines,
    facts: {
      output: flags.output,
      ...facts,
      channels,
      frames: count,
      cuts: video.cuts,
      range,
      ...scored,
      seconds,
    },
  };
}
