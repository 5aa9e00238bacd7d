// The state of the kernels that choose each atom from the readings so far. They describe the rules.
import type { Ints } from '../../wasm/array.js';
import { startChooser } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import { linksOf } from '../tree.js';
import type { PatchGrid } from './grid.js';
import type { Settings } from './settings.js';

/** The most atoms of each patch that are read, whatever they promise, before predictions are trusted. */
const OPENING = 24;

/** 32-bit words in the kernels' records. */
const WORDS = { chooser: 20, patch: 4, entry: 4 };

export function bindChooser(
  scope: Scope,
  { basis, patches, nodes, slots }: PatchGrid,
  { budget, fixed, statistics }: Settings,
): Ints {
  const { first, sibling } = linksOf(basis.parents);
  const entrants = statistics ? patches : patches + budget;
  const opening = Math.min(OPENING, budget / patches / 2);
  const assured = new Float64Array(statistics ? nodes : 0).map((_, node) => {
    if (basis.parents[node] < 0) return Infinity;
    return node < opening ? Number.MAX_VALUE / (node + 1) : 0;
  });
  const chooser = scope.allocate('i32', WORDS.chooser);
  startChooser(
    chooser,
    scope.copy('i32', first),
    scope.copy('i32', sibling),
    scope.zeros('f64', 2 * entrants),
    scope.allocate('f64', entrants),
    scope.allocate('i32', WORDS.patch * patches),
    scope.allocate('i32', statistics ? WORDS.entry * slots : entrants),
    scope.copy('f32', statistics?.magnitudes ?? []),
    scope.copy('f32', statistics?.affinities ?? []),
    scope.copy('f64', assured),
    patches,
    nodes,
    budget,
    fixed,
    statistics !== undefined,
  );
  return chooser;
}
