// Checks a user's raw readings against their camera.
import { checkIndices, checkNumbers, nonFiniteError } from '../core/check-arrays.js';
import { checkInteger, checkNumber } from '../core/check.js';
import { ArgumentRangeError, ArgumentTypeError } from '../core/errors.js';
import { firstIndices } from '../core/indices.js';
import { checkLimit, LIMITS } from '../core/limits.js';
import { precisionOf, typeName, type Numbers, type Precision } from '../core/types.js';
import type { Complex } from '../transforms/plans.js';
import type { WasmArray } from '../wasm/array.js';
import { affine, findNonFinite } from '../wasm/kernels.js';
import { withScope } from '../wasm/scope.js';
import { checkMasksOfLight, opticsOf, type Camera } from './camera.js';
import { checkDetectorFacts, DETECTOR_FACTS, type DetectorFacts } from './detector.js';

/** One number for each mask. Those of k-space may also come as `{ re, im }`, one value a sample. */
export type RawReadings = Numbers | Complex<Numbers>;

/** What a user may know about a capture's readings. */
export interface ReadingOptions extends DetectorFacts {
  /** Readings for each mask: 3 for colour. Channels come one after another. 1 if left out. */
  channels?: number;
  /** What the detector reads in the dark. It can change the picture's level, not its detail. */
  offset?: number;
  /** The indices of readings that were lost (of samples, for `{ re, im }`). Their values are ignored, and may be NaN. */
  missing?: Numbers;
  /** The standard deviation of the noise on one raw reading. Estimated if left out. */
  noise?: number;
}

export const READING_OPTIONS = [
  'channels',
  'offset',
  'missing',
  'noise',
  ...DETECTOR_FACTS,
] as const;

export interface Readings {
  /** A copy of each channel's readings, less the offset; 0 where they were lost. */
  channels: Float64Array[];
  /** The patterns whose readings are all there; undefined if none was lost. */
  kept: Int32Array | undefined;
  noise: number | undefined;
  detector: DetectorFacts;
}

/** The likely reason for `length` readings where the camera takes another number. */
function lengthHint({ count, readingCount }: Camera, length: number): string | undefined {
  const [shown, times] = [readingCount / count, length / readingCount];
  const pairs = "If each mask was followed by its complement, give the camera readout: 'paired'.";
  if (times === 2 && shown === 1) return pairs;
  if (times > 1 && Number.isInteger(times)) {
    return [
      ...(times % 2 === 0 && shown === 1 ? [pairs] : []),
      `If they are ${times} frames, take one at a time, or use reconstructStream.`,
      'If each mask was read several times, average its readings.',
      `If they are channels, such as colours, set channels: ${times}.`,
    ].join(' ');
  }
  if (length >= shown && length < readingCount) {
    return `If the capture stopped early, use camera.first(${Math.floor(length / shown)}).`;
  }
  return undefined;
}

export function checkReadingCount(camera: Camera, readings: unknown, channels: number): Numbers {
  checkInteger('channels', channels, { min: 1 });
  checkLimit('the picture', channels * camera.width * camera.height, LIMITS.values, 'values');
  const { length } = checkNumbers('readings', readings);
  const hint = channels === 1 ? lengthHint(camera, length) : undefined;
  return checkNumbers('readings', readings, channels * camera.readingCount, hint);
}

export function readingAt(readings: Numbers, index: number): number {
  if (!Number.isFinite(readings[index])) throw nonFiniteError('readings', readings, index);
  return readings[index];
}

/** So many readings are checked at a time, which keeps them in the cache. */
const BAND = 2 ** 14;

/** Checks that `length` readings from `first` on are finite, and shows `use` each band of them. */
export function checkInBands<P extends Precision>(
  precision: P,
  readings: Numbers,
  first: number,
  length: number,
  use?: (band: WasmArray<P>, start: number) => void,
): void {
  withScope((scope) => {
    const room = scope.allocate(precision, Math.min(length, BAND));
    for (let start = 0; start < length; start += BAND) {
      const [from, to] = [first + start, first + Math.min(length, start + BAND)];
      const values =
        'subarray' in readings ? readings.subarray(from, to) : readings.slice(from, to);
      const band = room.subarray(0, values.length).set(values);
      const wrong = findNonFinite(band);
      if (wrong >= 0) throw nonFiniteError('readings', readings, from + wrong);
      use?.(band, start);
    }
  });
}

/** `length` readings from `first` on, less the offset. */
function readingsFrom(
  readings: Numbers,
  first: number,
  length: number,
  offset: number,
): Float64Array {
  const values = new Float64Array(length);
  checkInBands('f64', readings, first, length, (band, start) => {
    if (offset !== 0) affine(band, 1, band, -offset);
    values.set(band.view(), start);
  });
  return values;
}

/** Complex samples as raw readings: each real part, and then its imaginary part. */
function checkComplex(
  camera: Camera,
  { re, im }: Complex<Numbers>,
  options: ReadingOptions,
): Readings {
  const { patterns } = opticsOf(camera).spec;
  if (patterns !== 'k-space')
    throw new ArgumentTypeError(
      'readings',
      `an array of numbers for '${patterns}' patterns`,
      '{ re, im }',
    );
  const length = checkInteger('channels', options.channels ?? 1, { min: 1 }) * camera.count;
  const lost = new Set(checkIndices('missing', options.missing ?? [], length));
  const readings = new Float64Array(2 * checkNumbers('readings.re', re, length).length);
  Object.entries({ re, im }).forEach(([name, values], part) => {
    checkNumbers(`readings.${name}`, values, length).forEach((value, k) => {
      if (!Number.isFinite(value) && !lost.has(k))
        throw nonFiniteError(`readings.${name}`, values, k);
      readings[2 * k + part] = value;
    });
  });
  return checkReadings(camera, readings, { ...options, missing: [...lost].map((k) => 2 * k) });
}

/** Checks all but the values. In `present`, those that were lost have become the offset. */
function checkFacts(
  camera: Camera,
  raw: unknown,
  options: ReadingOptions,
): Omit<Readings, 'channels'> & { present: Numbers } {
  const shown = opticsOf(camera).exposures.length;
  const { count, readingCount } = camera;
  const { channels = 1, offset = 0, missing = [], noise } = options;
  checkNumber('offset', offset);
  if (noise !== undefined) checkNumber('noise', noise, { min: 0 });
  const detector = checkDetectorFacts(options);
  if (detector.photons !== undefined) checkMasksOfLight(camera);
  const readings = checkReadingCount(camera, raw, channels);

  // A pattern that lost one reading is dropped whole, and from every channel.
  let [present, kept]: [Numbers, Int32Array?] = [readings];
  const indices = checkIndices('missing', missing, readings.length);
  if (indices.length > 0) {
    const lost = new Uint8Array(count);
    const mended = new Float64Array(readings);
    for (const index of indices) {
      const pattern = Math.floor((index % readingCount) / shown);
      lost[pattern] = 1;
      for (let first = pattern * shown; first < mended.length; first += readingCount)
        mended.fill(offset, first, first + shown);
    }
    [present, kept] = [mended, firstIndices(count).filter((k) => !lost[k])];
    if (kept.length === 0)
      throw new ArgumentRangeError('missing', 'at least one whole pattern left', 'none');
  }
  return { present, kept, noise, detector };
}

export function checkReadings(
  camera: Camera,
  raw: RawReadings,
  options: ReadingOptions = {},
): Readings {
  if (typeName(raw) === 'Object' && 're' in raw) return checkComplex(camera, raw, options);
  const { present, kept, noise, detector } = checkFacts(camera, raw, options);
  const { readingCount } = camera;
  const channels = Array.from({ length: present.length / readingCount }, (_, channel) =>
    readingsFrom(present, channel * readingCount, readingCount, options.offset ?? 0),
  );
  return { channels, kept, noise, detector };
}

/** The same checks without the copy, for readings that are only stored. */
export function checkStoredReadings(camera: Camera, raw: Numbers, options: ReadingOptions): void {
  const { present } = checkFacts(camera, raw, options);
  checkInBands(precisionOf(present), present, 0, present.length);
}
