// The flags that describe a camera, and camera files.
import { Option, type Command } from 'commander';
import { createCamera, opticsOf } from '../../camera/camera.js';
import { FAMILIES } from '../../camera/families/index.js';
import { READOUTS } from '../../camera/readout.js';
import type { Size } from '../../core/types.js';
import type { Camera, CameraOptions, ClassifierModel, OrderName } from '../../index.js';
import { decodeCameraSpec } from '../../io/saved/camera-file.js';
import { decodeCapture } from '../../io/saved/capture.js';
import { recognizeSaved } from '../../io/saved/container.js';
import { decodeModel } from '../../io/saved/model.js';
import { UsageError } from '../frame/failure.js';
import { exists } from '../frame/files.js';
import {
  flagName,
  formatSize,
  parseCount,
  parseNumber,
  parseShare,
  parseSize,
  pick,
} from '../frame/flags.js';
import type { Task } from '../frame/task.js';
import { readIndices, readSource } from './arrays.js';
import { readOwnMasks } from './own-masks.js';

/** Options of `createCamera` that a flag gives as it is. */
const PLAIN = [
  'patterns',
  'readout',
  'rate',
  'seed',
  'numbering',
  'steps',
  'levels',
  'blockSize',
] as const;
/** Those that a flag gives as a list of indices. */
const LISTS = ['order', 'pixelIndex', 'rowIndex'] as const;

export interface CameraFlags
  extends
    Pick<CameraOptions, (typeof PLAIN)[number] | 'count'>,
    Partial<Record<(typeof LISTS)[number], string>> {
  camera?: string;
  size?: Size;
  blockSize?: Size;
  masks?: string;
  columnMajor?: boolean;
  fromOne?: boolean;
}

export function addCameraFlags(command: Command): void {
  const families = Object.keys(FAMILIES).filter((family) => family !== 'custom');
  command
    .optionsGroup('Camera:')
    .option('--camera <file>', 'a saved camera, in place of the flags below, except --count')
    .option('--size <WxH>', 'the width and height in pixels', parseSize)
    .option('--rate <share>', 'patterns for each pixel, such as 0.1 or 10%', parseShare)
    .option('--count <n>', 'the number of patterns; of a longer list, the first ones', parseCount)
    .addOption(
      new Option('--patterns <family>', 'scrambled-hadamard if left out').choices(families),
    )
    .addOption(
      new Option(
        '--readout <kind>',
        'signed: as the pattern is (if left out); binary: a 0/1 mask; paired: then its complement',
      ).choices(READOUTS),
    )
    .option('--seed <n>', 'chooses the masks of a random family', parseNumber)
    .option(
      '--order <order>',
      'a list of indices, or a name. Walsh: variable-density, natural, sequency, zig-zag, ' +
        'cake-cutting. k-space: poisson-disc, cartesian, radial, spiral',
    )
    .addOption(
      new Option('--numbering <kind>', 'of a list of Walsh patterns; sequency if left out').choices(
        ['sequency', 'natural'],
      ),
    )
    .option('--steps <n>', 'Fourier: 3 or 4 phases for each frequency', parseCount)
    .option('--levels <n>', 'Haar: the levels of the transform', parseNumber)
    .option('--block-size <WxH>', "show one tile's patterns on every tile of this size", parseSize)
    .option('--masks <file>', 'your own masks: a matrix, a stack or a folder of pictures')
    .option('--column-major', 'that matrix lists pixels column by column, as MATLAB does')
    .option('--pixel-index <list>', "STOne: each pixel's column of the matrix")
    .option('--row-index <list>', "STOne: each pattern's row of the matrix")
    .option('--from-one', 'lists of indices count from 1, not from 0');
}

/** The first flag given that defines a camera, apart from `--count`. */
export function definingFlag(flags: CameraFlags): string | undefined {
  const names = ['size', ...PLAIN, ...LISTS, 'masks', 'columnMajor', 'camera'] as const;
  const given = names.find((name) => flags[name] !== undefined);
  return given && flagName(given);
}

/** The camera in a camera file, a capture or a classifier. */
function cameraIn(bytes: Uint8Array): CameraOptions {
  const kind = recognizeSaved(bytes);
  if (kind === undefined) return decodeCameraSpec(bytes);
  return kind === 'model'
    ? decodeModel<ClassifierModel>(bytes, { kind: 'classifier' }).camera
    : decodeCapture(bytes).camera;
}

/** Reads a camera file, or the camera of a capture or a classifier. */
export function readCamera(path: string, task: Task): Promise<Camera> {
  return readSource(path, task, (bytes) => createCamera(cameraIn(bytes)));
}

async function optionsFromFlags(flags: CameraFlags, task: Task): Promise<CameraOptions> {
  const options: Partial<CameraOptions> = {
    ...flags.size,
    ...pick(flags, [...PLAIN, 'count']),
  };
  for (const name of LISTS) {
    if (flags[name] === undefined) continue;
    if (name === 'order' && /^[a-z-]+$/i.test(flags[name]) && !exists(flags[name])) {
      options.order = flags[name] as OrderName;
      continue;
    }
    const { shape, data } = await readIndices(flags[name], flags.fromOne ? 1 : 0, task);
    options[name] = data;
    if (name !== 'pixelIndex') continue;
    options.patterns ??= 'stone';
    if (!flags.size && shape.length === 2 && !shape.includes(1)) {
      [options.height, options.width] = shape;
    }
    if (!flags.fromOne && !data.includes(0) && data.includes(data.length)) {
      throw new UsageError(`${flags[name]} counts from 1. Add --from-one.`);
    }
  }
  if (flags.masks !== undefined) {
    const { size, blockSize, columnMajor } = flags;
    const own = await readOwnMasks(flags.masks, { size: blockSize ?? size, columnMajor }, task);
    Object.assign(options, blockSize ? { masks: own.masks } : own);
    task.names.masks = flags.masks;
  } else if (flags.columnMajor) {
    throw new UsageError('--column-major describes --masks, which is missing');
  }
  if (options.width === undefined) throw new UsageError('give --size, such as --size 64x64');
  return options as CameraOptions;
}

/** The camera that the flags describe. `size` is that of the pictures it is to see, if known. */
export async function cameraFromFlags(
  flags: CameraFlags,
  task: Task,
  size?: Size,
): Promise<Camera> {
  if (flags.camera === undefined) {
    const sized = {
      ...flags,
      size: flags.size ?? (size && { width: size.width, height: size.height }),
    };
    return createCamera(await optionsFromFlags(sized, task));
  }
  const other = definingFlag({ ...flags, camera: undefined });
  if (other) throw new UsageError(`${other} cannot be used with --camera, which sets it`);
  const camera = await readCamera(flags.camera, task);
  return flags.count === undefined ? camera : camera.first(flags.count);
}

/** A camera, for a report. */
export function describeCamera(camera: Camera): { text: string; facts: object } {
  const { width, height, count, readingCount } = camera;
  const { patterns, readout } = opticsOf(camera).spec;
  const rate = count / (width * height);
  const percent = Number((100 * rate).toPrecision(3));
  return {
    text: `${formatSize(camera)}, ${count} ${patterns} patterns (${percent}%), ${readout} readout`,
    facts: { width, height, patterns, readout, count, rate, readingCount },
  };
}
