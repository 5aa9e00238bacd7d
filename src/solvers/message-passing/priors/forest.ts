// Trees given by each node's parent. Unlike in `checkParents`, a parent may come after its child.
import { checkNumbers } from '../../../core/check-arrays.js';
import { checkInteger } from '../../../core/check.js';
import { ArgumentRangeError } from '../../../core/errors.js';
import type { Numbers } from '../../../core/types.js';

/** The number of ancestors of each node. A node that is its own ancestor is refused. */
export function depthsOf(parents: Int32Array, name = 'parents'): Int32Array {
  const depths = new Int32Array(parents.length).fill(-1);
  const path: number[] = [];
  for (let node = 0; node < parents.length; node++) {
    let above = node;
    for (; above >= 0 && depths[above] < 0; above = parents[above]) {
      if (path.push(above) > parents.length)
        throw new ArgumentRangeError(name, 'a tree', `a cycle through ${above}`);
    }
    let depth = above < 0 ? -1 : depths[above];
    for (let below; (below = path.pop()) !== undefined;) depths[below] = ++depth;
  }
  return depths;
}

/** A checked copy of the parents of `length` nodes. */
export function checkForest(name: string, given: Numbers, length: number): Int32Array {
  checkNumbers(name, given, length);
  for (let node = 0; node < length; node++) {
    const parent = given[node];
    if (!(Number.isInteger(parent) && parent >= -1 && parent < length))
      checkInteger(`${name}[${node}]`, parent, { min: -1, max: length - 1 });
  }
  const parents = new Int32Array(given);
  depthsOf(parents, name);
  return parents;
}
