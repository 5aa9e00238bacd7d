import type { Shift } from './field.js';

type Offsets = readonly (readonly [number, number])[];

// prettier-ignore
const LARGE_DIAMOND: Offsets = [[2, 0], [1, 1], [0, 2], [-1, 1], [-2, 0], [-1, -1], [0, -2], [1, -1]];
// prettier-ignore
const SMALL_DIAMOND: Offsets = [[1, 0], [0, 1], [-1, 0], [0, -1]];

/**
 * The diamond search of Zhu and Ma, from the cheapest of `starts`: the large diamond until its
 * centre is best, then the small one. `cost` must be Infinity outside a bounded region.
 */
export function diamondSearch(cost: (u: number, v: number) => number, starts: Shift[]): Shift {
  let best = starts[0];
  let least = Infinity;
  const visit = (u: number, v: number): void => {
    const value = cost(u, v);
    if (value < least) [best, least] = [{ u, v }, value];
  };
  const moved = (diamond: Offsets): boolean => {
    const centre = best;
    for (const [du, dv] of diamond) visit(centre.u + du, centre.v + dv);
    return best !== centre;
  };
  for (const { u, v } of starts) visit(u, v);
  while (moved(LARGE_DIAMOND));
  moved(SMALL_DIAMOND);
  return best;
}
