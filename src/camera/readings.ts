// Checks a user's raw readings against their camera.
import { checkIndices, checkNumbers, nonFiniteError } from '../core/check-arrays.js';
import { checkInteger, checkNumber } from '../core/check.js';
import { ArgumentRangeError } from '../core/errors.js';
import { checkLimit, LIMITS } from '../core/limits.js';
import type { Numbers } from '../core/types.js';
import { opticsOf, type Camera } from './camera.js';

/** What a user may know about a capture's readings. */
export interface ReadingOptions {
  /** Readings for each mask: 3 for colour. Channels come one after another. 1 if left out. */
  channels?: number;
  /** What the detector reads in the dark. It can change the picture's level, not its detail. */
  offset?: number;
  /** The indices of readings that were lost. Their values are ignored, and may be NaN. */
  missing?: Numbers;
  /** The standard deviation of the noise on one raw reading. Estimated if left out. */
  noise?: number;
}

export const READING_OPTIONS = ['channels', 'offset', 'missing', 'noise'] as const;

export interface Readings {
  /** A copy of each channel's readings, less the offset; 0 where they were lost. */
  channels: Float64Array[];
  /** The patterns whose readings are all there; undefined if none was lost. */
  kept: Int32Array | undefined;
  noise: number | undefined;
}

/** The likely reason for `length` readings where the camera takes another number. */
function lengthHint({ count, readingCount }: Camera, length: number): string | undefined {
  const shown = readingCount / count;
  if (length > readingCount && length % readingCount === 0) {
    const paired = length === 2 * readingCount && shown === 1;
    return paired
      ? "If each mask was followed by its complement, give the camera readout: 'paired'."
      : `If there is a reading for each of several channels, set channels: ${length / readingCount}.`;
  }
  if (length >= shown && length < readingCount) {
    return `If the capture stopped early, use camera.first(${Math.floor(length / shown)}).`;
  }
  return undefined;
}

export function checkReadings(
  camera: Camera,
  readings: Numbers,
  options: ReadingOptions = {},
): Readings {
  const shown = opticsOf(camera).exposures.length;
  const { width, height, count, readingCount } = camera;
  const { channels = 1, offset = 0, missing = [], noise } = options;
  checkInteger('channels', channels, { min: 1 });
  checkLimit('the picture', channels * width * height, LIMITS.values, 'values');
  checkNumber('offset', offset);
  if (noise !== undefined) checkNumber('noise', noise, { min: 0 });
  const { length } = checkNumbers('readings', readings);
  checkNumbers(
    'readings',
    readings,
    channels * readingCount,
    channels === 1 ? lengthHint(camera, length) : undefined,
  );

  // A pattern that lost one reading is dropped whole, and from every channel.
  const lost = new Uint8Array(count);
  for (const index of checkIndices('missing', missing, length))
    lost[Math.floor((index % readingCount) / shown)] = 1;
  const kept =
    missing.length === 0 ? undefined : Int32Array.from(lost.keys()).filter((k) => !lost[k]);
  if (kept?.length === 0)
    throw new ArgumentRangeError('missing', 'at least one whole pattern left', 'none');

  const planes = Array.from({ length: channels }, (_, channel) => {
    const plane = new Float64Array(readingCount);
    for (let k = 0; k < readingCount; k++) {
      if (lost[Math.floor(k / shown)]) continue;
      const index = channel * readingCount + k;
      if (!Number.isFinite(readings[index])) throw nonFiniteError('readings', readings, index);
      plane[k] = readings[index] - offset;
    }
    return plane;
  });
  return { channels: planes, kept, noise };
}
