import type { Random } from '../../linalg/random.js';
import { makeUnit } from '../../linalg/vector.js';
import type { Pixels } from '../../wasm/array.js';
import { combine, dot } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';

const ROUNDS = 10;

/** Each new centre is drawn in proportion to its distance from those before it. */
function drawCentres(examples: Pixels[], count: number, random: Random): Pixels[] {
  const centres = [examples[random.below(examples.length)]];
  const distances = examples.map(() => Infinity);
  while (centres.length < count) {
    let total = 0;
    examples.forEach((cells, i) => {
      const distance = Math.max(0, 1 - dot(cells, centres[centres.length - 1]));
      total += distances[i] = Math.min(distances[i], distance);
    });
    let left = total * random.uniform();
    centres.push(examples.find((_, i) => (left -= distances[i]) <= 0) ?? examples[0]);
  }
  return centres;
}

/** The indices of the examples that are most like each centre. A centre with none is left out. */
function groupAround(centres: Pixels[], examples: Pixels[]): number[][] {
  const groups = centres.map((): number[] => []);
  examples.forEach((cells, i) => {
    const likeness = centres.map((centre) => dot(centre, cells));
    groups[likeness.indexOf(Math.max(...likeness))].push(i);
  });
  return groups.filter((group) => group.length > 0);
}

/** Sorts examples of length 1 into at most `count` poses, the largest first, by spherical k-means. */
export function sortIntoPoses(
  examples: Float32Array[],
  count: number,
  random: Random,
): Float32Array[][] {
  if (count === 1) return [examples];
  return withScope((scope) => {
    const bound = examples.map((cells) => scope.copy('f32', cells));
    const centres = drawCentres(bound, count, random).map((cells) => scope.copy('f32', cells));
    let groups = groupAround(centres, bound);
    for (let round = 0, before = ''; round < ROUNDS && groups.join(';') !== before; round++) {
      before = groups.join(';');
      groups.forEach((group, k) => {
        centres[k].fill(0);
        for (const i of group) combine(centres[k], 1, centres[k], 1, bound[i]);
        makeUnit(centres[k]);
      });
      groups = groupAround(centres.slice(0, groups.length), bound);
    }
    return groups.sort((a, b) => b.length - a.length).map((group) => group.map((i) => examples[i]));
  });
}
