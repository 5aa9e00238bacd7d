import type { Random } from '../core/random.js';
import { cellProduct, unitCells } from './cells.js';
import { meanCells } from './filters.js';

const ROUNDS = 10;

/** The index of the filter that is most like `cells`. */
export function nearestPose(filters: Float32Array[], cells: Float32Array): number {
  const likeness = filters.map((filter) => cellProduct(filter, cells));
  return likeness.indexOf(Math.max(...likeness));
}

function groupAround(centres: Float32Array[], examples: Float32Array[]): Float32Array[][] {
  const groups = centres.map((): Float32Array[] => []);
  for (const cells of examples) groups[nearestPose(centres, cells)].push(cells);
  return groups.filter((group) => group.length > 0);
}

/** Sorts examples of length 1 into at most `count` poses, the largest first, by spherical k-means. */
export function sortIntoPoses(
  examples: Float32Array[],
  count: number,
  random: Random,
): Float32Array[][] {
  if (count === 1) return [examples];
  // Each new centre is drawn in proportion to its distance from those before it.
  const centres = [examples[random.below(examples.length)]];
  const distances = examples.map(() => Infinity);
  while (centres.length < count) {
    let total = 0;
    examples.forEach((cells, i) => {
      const distance = Math.max(0, 1 - cellProduct(cells, centres[centres.length - 1]));
      total += distances[i] = Math.min(distances[i], distance);
    });
    let left = total * random.uniform();
    centres.push(examples.find((_, i) => (left -= distances[i]) <= 0) ?? examples[0]);
  }
  let groups = groupAround(centres, examples);
  for (let round = 0; round < ROUNDS; round++) {
    groups = groupAround(
      groups.map((group) => unitCells(meanCells(group))),
      examples,
    );
  }
  return groups.sort((a, b) => b.length - a.length);
}
