// Three steps: read a capture, solve it, save the result. Only the second is long, and it takes and
// gives plain data.
import { Option, type Command } from 'commander';
import { reconstructAsync } from '../../imaging/reconstruct.js';
import type { Raster, Reconstruction, ReconstructOptions } from '../../index.js';
import type { Range } from '../../io/pictures/pixels.js';
import { visibleRange } from '../../io/pictures/visible-range.js';
import { isSavedClip } from '../clips/recognize.js';
import { addCameraFlags, describeCamera } from '../files/cameras.js';
import { addReadingsFlags, captureReader, type CaptureFlags } from '../files/captures.js';
import { addDetectorFlags, detectorOptions, type DetectorFlags } from '../files/detector.js';
import type { LoadedCapture } from '../files/match-readings.js';
import {
  addOrientationFlags,
  oriented,
  orientedSize,
  type OrientationFlags,
} from '../files/orientation.js';
import {
  addDepthFlag,
  checkShowable,
  keepsValues,
  PICTURE_OUTPUTS,
  readPicture,
  writePicture,
} from '../files/pictures.js';
import { checkComparable, describeScore, score } from '../files/reference.js';
import type { Report } from '../frame/command.js';
import { UsageError } from '../frame/failure.js';
import type { OutputFile } from '../frame/files.js';
import { parseCount, parseNumber, parseRange, pick } from '../frame/flags.js';
import type { Task } from '../frame/task.js';

export interface ReconstructFlags
  extends
    CaptureFlags,
    OrientationFlags,
    DetectorFlags,
    Pick<
      ReconstructOptions,
      'method' | 'quality' | 'tolerance' | 'nonNegative' | 'basis' | 'sparsity'
    > {
  basisLevels?: number;
  output: string;
  reference?: string;
  range?: Range;
  depth: string;
  workers?: number;
  hop?: number;
  span?: number;
  fps?: number;
}

export const examples = {
  'A capture, scored against its scene':
    'sparsight reconstruct capture.npz -o picture.png --quality best --reference photo.png',
  'Readings from your hardware, for masks that were exported here':
    'sparsight reconstruct readings.csv --camera camera.json -o picture.png',
  'Many captures, on every core': 'sparsight reconstruct run1.npz run2.npz -o pictures/',
  'A clip, into a folder, .npy, .gif or a video file': 'sparsight reconstruct clip.npz -o film.mp4',
  'The first 820 of your own masks, from MATLAB':
    'sparsight reconstruct y.mat --masks Phi.mat --size 64x64 --count 820 --column-major -o picture.png',
};

export function define(command: Command): void {
  command
    .description("Turn a single-pixel camera's readings into a picture or a video.")
    .argument('<inputs...>', 'captures, or readings in text, npy, npz or MATLAB')
    .requiredOption(
      '-o, --output <file>',
      'the picture: .png or .tif; .npy or .mat to keep the floats. For several inputs: a folder, or a name with {name}',
    )
    .option('--workers <n>', 'threads for several inputs; one for each core, up to 8', parseCount)
    .option('--reference <picture>', 'print the PSNR and SSIM against this picture')
    .option('--range <black,white>', 'in the units of the scene; found if left out', parseRange);
  addDepthFlag(command);
  command
    .optionsGroup('Method:')
    .addOption(
      new Option('--quality <level>', 'balanced if left out').choices(['fast', 'balanced', 'best']),
    )
    .option('--method <name>', 'denoising (if left out), tv, l1, omp, cosamp, em-gamp or tree-gamp')
    .option('--basis <name>', 'for the last four: dct or a wavelet; db4 if left out')
    .option('--basis-levels <n>', "that wavelet transform's levels", parseCount)
    .option('--sparsity <n>', 'for omp and cosamp: the most coefficients to keep', parseCount)
    .option('--tolerance <share>', 'for tv: the change in a step at which to stop', parseNumber)
    .option('--non-negative', 'no pixel is below 0; needs the right --offset');
  command
    .optionsGroup('Video:')
    .option('--window <n>', 'cut one run of readings into frames of this many patterns', parseCount)
    .option(
      '--hop <n>',
      'patterns from one frame to the next; half the window if left out',
      parseCount,
    )
    .option('--span <n>', 'frames that are solved together; up to 16 if left out', parseCount)
    .option('--fps <n>', "frames a second; the clip's own, or 25, if left out", parseNumber);
  addDetectorFlags(command);
  addOrientationFlags(command);
  addReadingsFlags(command);
  addCameraFlags(command);
}

function optionsFor(capture: LoadedCapture, flags: ReconstructFlags): ReconstructOptions {
  const { channels, missing } = capture;
  const { noise = capture.noise, offset = capture.offset } = flags;
  return {
    ...detectorOptions(flags),
    ...pick(flags, ['method', 'quality', 'tolerance', 'nonNegative', 'basis', 'sparsity']),
    noise,
    offset,
    levels: flags.basisLevels,
    channels,
    missing,
  };
}

async function readReference(
  source: string,
  result: Omit<Raster, 'data'>,
  task: Task,
): Promise<Raster> {
  const reference = await readPicture(source, task);
  checkComparable(source, reference, result);
  return reference;
}

async function save(
  output: OutputFile,
  capture: LoadedCapture,
  { image, noise, validation, seconds }: Reconstruction & { seconds: number },
  reference: Raster | undefined,
  flags: ReconstructFlags,
): Promise<Report> {
  const picture = oriented(image, flags);
  const known = flags.range ?? capture.range;
  const scored = reference && score(picture, known, reference);
  const range = keepsValues(output) ? undefined : (known ?? visibleRange(picture));
  await writePicture(output, picture, { range, depth: flags.depth });

  const { text, facts } = describeCamera(capture.camera);
  const { width, height, channels } = picture;
  const lines = [
    `Wrote ${output.path} in ${seconds.toFixed(2)} s: ${text}.`,
    validation &&
      `Correlation with ${validation.count} held-out readings: ${validation.correlation.toFixed(4)}.`,
    scored && describeScore(scored),
  ];
  return {
    summary: lines,
    facts: {
      output: output.path,
      ...facts,
      width,
      height,
      channels,
      range,
      noise,
      validation,
      ...scored,
      seconds,
    },
  };
}

async function reconstructFile(
  input: string,
  capture: LoadedCapture,
  output: OutputFile,
  flags: ReconstructFlags,
  task: Task,
  solve: (options: ReconstructOptions) => Promise<Reconstruction>,
): Promise<Report> {
  const { camera, channels } = capture;
  if (!keepsValues(output)) checkShowable(output.path, channels);
  const shape = { ...orientedSize(camera, flags), channels };
  const reference =
    flags.reference === undefined ? undefined : await readReference(flags.reference, shape, task);
  Object.assign(task.names, { readings: input, levels: '--basis-levels' });

  const start = performance.now();
  const result = await solve(optionsFor(capture, flags));
  const seconds = (performance.now() - start) / 1000;
  return save(output, capture, { ...result, seconds }, reference, flags);
}

async function runOnPool(inputs: string[], flags: ReconstructFlags, task: Task): Promise<Report> {
  const { runSeveral } = await import('../files/several.js');
  const read = await captureReader(flags, task);
  return runSeveral(inputs, flags, PICTURE_OUTPUTS, task, async (input, output, pool, run) => {
    const capture = await read(input);
    return reconstructFile(input, capture, output, flags, task, async (options) => {
      const result = await pool.reconstruct(capture.camera, capture.readings, {
        ...options,
        ...run,
      });
      for (const warning of result.warnings) task.warn(`${input}: ${warning}`);
      return result;
    });
  });
}

export async function run(inputs: string[], flags: ReconstructFlags, task: Task): Promise<Report> {
  const [input] = inputs;
  if (flags.window !== undefined || (await isSavedClip(input, task))) {
    if (inputs.length > 1) throw new UsageError('give one clip or stream at a time');
    return (await import('../clips/reconstruct-clip.js')).reconstructClip(input, flags, task);
  }
  if ((flags.hop ?? flags.span ?? flags.fps) !== undefined)
    throw new UsageError('--hop, --span and --fps are for a clip, or go with --window');
  if (inputs.length > 1 || flags.output.includes('{name}')) return runOnPool(inputs, flags, task);
  const output = await task.files.outputFile(flags.output, PICTURE_OUTPUTS);
  const capture = await (await captureReader(flags, task))(input);
  return reconstructFile(input, capture, output, flags, task, async (options) => {
    const run = { onProgress: await task.progress('Reconstructing') };
    const result = await reconstructAsync(capture.camera, capture.readings, { ...options, ...run });
    for (const warning of result.warnings) task.warn(warning);
    return result;
  });
}
