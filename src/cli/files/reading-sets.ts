// The readings that a classifier is asked about: captures, files of readings, or pictures to sense.
import { isDeepStrictEqual } from 'node:util';
import { createCamera } from '../../camera/camera.js';
import { isSparsightError } from '../../core/errors.js';
import type { Camera, ClassifierModel, Numbers } from '../../index.js';
import type { NdArray } from '../../io/arrays/nd-array.js';
import { decodeArray, decodeReadings } from '../../io/decode.js';
import { decodeCapture, type Capture } from '../../io/saved/capture.js';
import { recognizeSaved } from '../../io/saved/container.js';
import { UsageError } from '../frame/failure.js';
import type { Task } from '../frame/task.js';
import { readSource } from './arrays.js';
import { describeCamera } from './cameras.js';
import { readingsOptions, type ReadingsFlags } from './captures.js';
import type { Collection } from './labelled.js';
import { inColour, levelRange } from './values.js';

export interface ReadingSet {
  /** The readings of each picture, and what to call it. */
  rows: Numbers[];
  nameOf: (index: number) => string;
  offset?: number;
  gain?: number;
  /** A capture's own camera, if it is not the model's, and the noise that it records. */
  camera?: Camera;
  noise?: number;
}

function numbered(source: string, count: number): ReadingSet['nameOf'] {
  return (index) => (count === 1 ? source : `${source}[${index}]`);
}

/** Picture files are read as 0 to 1, and arrays of bytes as 0 to 255. This makes up for a mix. */
function gainFor(white: number | undefined, { unit }: ClassifierModel): number {
  if (white === 255 && unit <= 1) return 255;
  return white === 1 && Number.isInteger(unit) && unit > 127 && unit <= 255 ? 1 / 255 : 1;
}

function checkChannels(channels: number, model: ClassifierModel): void {
  if (channels !== model.channels)
    throw new UsageError(
      `expected as many channels as in training, ${model.channels}, got ${channels}`,
    );
}

function fromCapture(capture: Capture, model: ClassifierModel): Omit<ReadingSet, 'nameOf'> {
  const [own, wanted] = [capture.camera, model.camera].map((spec) => createCamera(spec));
  const other = !isDeepStrictEqual(own.spec, wanted.spec);
  if (other && !model.prior) {
    const [got, expected] = [own, wanted].map((camera) => describeCamera(camera).text);
    throw new UsageError(
      `expected the model's camera (${expected}), got ${got === expected ? 'one with other masks' : got}`,
    );
  }
  checkChannels(capture.readings.length / own.readingCount, model);
  if (capture.missing?.length)
    throw new UsageError('a classifier needs every reading, and some were lost');
  return {
    rows: [capture.readings],
    offset: capture.offset,
    gain: gainFor(capture.range?.[1], model),
    camera: other ? own : undefined,
    noise: capture.noise,
  };
}

/** One picture's readings if the file holds just those, and otherwise a row for each picture. */
async function fromTable(
  bytes: Uint8Array,
  flags: ReadingsFlags,
  { mean: { length }, channels }: ClassifierModel,
): Promise<Numbers[]> {
  const options = readingsOptions(flags);
  const { column, layout, ...whole } = options;
  const table =
    (column ?? layout) ? undefined : await decodeArray(bytes, whole).catch(() => undefined);
  const [rows, cols] = table?.shape.length === 2 && !table.im ? table.shape : [1, 1];
  const eachRow = (): Numbers[] =>
    Array.from({ length: rows }, (_, i) =>
      (table as NdArray).data.subarray(i * cols, (i + 1) * cols),
    );
  // One picture's readings never take more rows than that.
  if (cols === length && cols > 1 && rows > length) return eachRow();

  let failure: Error;
  try {
    const readings = await decodeReadings(bytes, { ...options, expected: length / channels });
    if (readings.length === length) return [readings];
    failure = new UsageError(
      `expected the ${length} readings of the model's camera, got ${readings.length}`,
    );
  } catch (error) {
    if (!isSparsightError(error)) throw error;
    failure = error;
  }
  if (rows === 1 || cols === 1) throw failure;
  if (cols !== length) {
    // A row for each mask is one picture's readings beside other columns.
    if (rows === length / channels && isSparsightError(failure)) throw failure;
    throw new UsageError(
      `expected a row of ${length} readings for each picture, got ${rows} rows of ${cols}`,
    );
  }
  return eachRow();
}

export function readReadingSet(
  source: string,
  flags: ReadingsFlags,
  model: ClassifierModel,
  task: Task,
): Promise<ReadingSet> {
  return readSource(source, task, async (bytes, variable = flags.variable) => {
    const set =
      recognizeSaved(bytes) && variable === undefined
        ? fromCapture(decodeCapture(bytes), model)
        : { rows: await fromTable(bytes, { ...flags, variable }, model) };
    return { ...set, nameOf: numbered(source, set.rows.length) };
  });
}

/** What an ideal detector would read for each picture. */
export function senseCollection(
  source: string,
  { images, paths }: Collection,
  camera: Camera,
  model: ClassifierModel,
): ReadingSet {
  const white = images.reduce((most, image) => Math.max(most, levelRange(image)[1]), 1);
  const rows = images.map((given) => {
    const image = model.channels === 3 ? inColour(given) : given;
    checkChannels(image.channels, model);
    return camera.measure(image);
  });
  const nameOf = paths ? (index: number): string => paths[index] : numbered(source, rows.length);
  return { rows, nameOf, gain: gainFor(white, model) };
}
