// How the values of masks become the levels of a PNG.
import { opticsOf } from '../../camera/camera.js';
import type { Camera } from '../../index.js';
import type { Range } from '../../io/index.js';
import { survey } from '../files/values.js';
import type { Task } from '../frame/task.js';

export interface Levels {
  /** Whether any value is below 0. */
  signed: boolean;
  /** The largest magnitude, or 1 for masks within 0 to 1. */
  peak: number;
  /** Whether every value is the lowest or the highest: off and on, or -peak and +peak. */
  twoLevel: boolean;
}

/** Families whose patterns hold only ±1, so that their masks have two levels at most. */
const SIGNS: (string | undefined)[] = ['scrambled-hadamard', 'walsh', 'stone', 'bernoulli'];

/** Looks at the masks one at a time, until the rest can show nothing new. */
export async function findLevels(camera: Camera, task: Task): Promise<Levels> {
  const onProgress = await task.progress('Checking');
  const { patterns, blockSize } = opticsOf(camera).spec;
  const signs = SIGNS.includes(patterns) && !blockSize;
  let [low, high, least, zeros] = [0, 0, Infinity, false];
  for (let k = 0; k < camera.readingCount; k++) {
    const mask = survey(camera.mask(k).data);
    [low, high] = [Math.min(low, mask.low), Math.max(high, mask.high)];
    least = Math.min(least, mask.least);
    zeros ||= mask.hasZero;
    if (signs && high > 0 && (low < 0 || zeros)) break;
    onProgress({ fraction: k / camera.readingCount });
  }
  const signed = low < 0;
  const peak = signed ? Math.max(-low, high) : Math.max(1, high);
  return { signed, peak, twoLevel: least >= peak && !(signed && zeros) };
}

/** The values of black and white. Signed grey masks have 0 exactly at level 128, or 32768. */
export function rangeOf({ signed, peak, twoLevel }: Levels, depth: number): Range {
  if (!signed) return [0, peak];
  const middle = 2 ** (depth - 1);
  return [twoLevel ? -peak : (-peak * middle) / (middle - 1), peak];
}
