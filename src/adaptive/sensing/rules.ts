// Which atom to read next. An atom is a candidate once its parent has been read, and its promise is
// a guess at the magnitude of its coefficient. The most promising one in the whole picture is next.
import type { AtomStatistics } from '../dictionary.js';
import { childrenOf } from '../tree.js';
import type { PatchGrid } from './grid.js';
import { OUT, Tournament } from './tournament.js';

export interface Rule {
  /** The promise of the best candidate, which is negative if there is none. */
  promise(): number;
  /** Removes the best candidate, and returns its slot. */
  take(): number;
  observe(patch: number, node: number, magnitude: number): void;
}

/** Soni and Haupt's rule: an atom promises what its parent gave. */
export function parentRule({ basis, patches, nodes, slots }: PatchGrid): Rule {
  const children = childrenOf(basis.parents);
  const candidates = new Tournament(slots);
  const observe: Rule['observe'] = (patch, node, magnitude) => {
    for (const child of children(node)) candidates.set(patch * nodes + child, magnitude);
  };
  for (let patch = 0; patch < patches; patch++) observe(patch, -1, Infinity);
  return {
    promise: () => candidates.best,
    take() {
      const slot = candidates.winner;
      candidates.set(slot, OUT);
      return slot;
    },
    observe,
  };
}

/**
 * An atom promises its usual magnitude, times how far above their own usual magnitudes the patch's
 * readings have been: a mean that is weighted by their affinity to it. So one reading that happens
 * to be small ends nothing. The first `opening` atoms of every patch are read whatever they promise.
 */
export function predictionRule(
  { basis, patches, nodes, slots }: PatchGrid,
  { magnitudes, affinities }: AtomStatistics,
  opening: number,
): Rule {
  const children = childrenOf(basis.parents);
  const [sums, weights] = [0, 1].map(() => new Float64Array(slots));
  const candidates = Array.from({ length: patches }, () => children(-1));
  const favourites = new Int32Array(patches);
  const contest = new Tournament(patches);

  function renew(patch: number): void {
    let best = OUT;
    for (const node of candidates[patch]) {
      const slot = patch * nodes + node;
      let promise = (magnitudes[node] * sums[slot]) / weights[slot];
      if (basis.parents[node] < 0) promise = Infinity;
      else if (node < opening) promise = Number.MAX_VALUE / (node + 1);
      if (promise > best) [best, favourites[patch]] = [promise, node];
    }
    contest.set(patch, best);
  }

  for (let patch = 0; patch < patches; patch++) renew(patch);
  return {
    promise: () => contest.best,
    take() {
      const patch = contest.winner;
      const node = favourites[patch];
      candidates[patch].splice(candidates[patch].indexOf(node), 1);
      renew(patch);
      return patch * nodes + node;
    },
    observe(patch, node, magnitude) {
      const ratio = magnitude / magnitudes[node];
      candidates[patch].push(...children(node));
      for (let other = 0; other < nodes; other++) {
        const affinity = affinities[node * nodes + other];
        sums[patch * nodes + other] += affinity * ratio;
        weights[patch * nodes + other] += affinity;
      }
      renew(patch);
    },
  };
}
