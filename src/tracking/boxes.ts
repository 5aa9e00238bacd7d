import { checkNumber, checkObject } from '../core/check.js';
import { ArgumentRangeError, ArgumentTypeError, describe } from '../core/errors.js';
import type { Box } from '../core/types.js';
import type { Size } from '../transforms/shape.js';

/** Far beyond any picture, and well within what Float32 holds. */
const FARTHEST = 2 ** 26;

export function checkBox(name: string, box: Box): Box {
  const { x, y, width, height } = checkObject(name, box, 'a Box { x, y, width, height }');
  return {
    x: checkNumber(`${name}.x`, x, { min: -FARTHEST, max: FARTHEST }),
    y: checkNumber(`${name}.y`, y, { min: -FARTHEST, max: FARTHEST }),
    width: checkNumber(`${name}.width`, width, { above: 0, max: FARTHEST }),
    height: checkNumber(`${name}.height`, height, { above: 0, max: FARTHEST }),
  };
}

export function checkBoxInside(name: string, given: Box, picture: Size): Box {
  const box = checkBox(name, given);
  if (visibleShare(box, picture) > 0) return box;
  throw new ArgumentRangeError(
    name,
    `a box in the ${picture.width}x${picture.height} picture`,
    `${box.width}x${box.height} at (${box.x}, ${box.y})`,
  );
}

/** Checks for an array with at least `least` items, or as many as `like` has. */
export function checkList<Item>(
  name: string,
  list: readonly Item[],
  { least = 0, like }: { least?: number; like?: readonly unknown[] } = {},
): readonly Item[] {
  const given: unknown = list;
  if (!Array.isArray(given)) throw new ArgumentTypeError(name, 'an array', describe(list));
  if (like ? list.length === like.length : list.length >= least) return Array.from(list);
  const expected = like ? `an item for each of ${like.length} frames` : `at least ${least} item`;
  throw new ArgumentRangeError(name, expected, String(list.length));
}

export function boxAround(x: number, y: number, width: number, height: number): Box {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

export function centreOf({ x, y, width, height }: Box): [number, number] {
  return [x + width / 2, y + height / 2];
}

export function areaOf({ width, height }: Size): number {
  return width * height;
}

/** The part that two boxes share. It has no area if they are apart. */
export function intersection(a: Box, b: Box): Box {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.max(0, Math.min(a.x + a.width, b.x + b.width) - x);
  return { x, y, width, height: Math.max(0, Math.min(a.y + a.height, b.y + b.height) - y) };
}

/** The share of the smaller box that the other covers. */
export function coverage(a: Box, b: Box): number {
  return areaOf(intersection(a, b)) / Math.min(areaOf(a), areaOf(b));
}

export function visibleShare(box: Box, { width, height }: Size): number {
  return areaOf(intersection(box, { x: 0, y: 0, width, height })) / areaOf(box);
}

/** The part of a box that is in the picture, or the box itself if none is. */
export function clipped(box: Box, { width, height }: Size): Box {
  const part = intersection(box, { x: 0, y: 0, width, height });
  return areaOf(part) > 0 ? part : box;
}
