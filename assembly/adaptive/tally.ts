// Summaries of the atoms that were read. Atom `node` of a patch has the slot patch·nodes + node.
import { get, set } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** Adds 1 to the count of each slot's patch, and to that of its node. */
export function tallySlots(
  slots: Ptr<i32>,
  byPatch: Ptr<f64>,
  byNode: Ptr<f64>,
  nodes: i32,
  length: Length,
): void {
  for (let i = 0; i < length; i++) {
    const patch = get<u32>(slots, i) / <u32>nodes;
    const node = get<i32>(slots, i) - patch * nodes;
    set<f64>(byPatch, patch, get<f64>(byPatch, patch) + 1);
    set<f64>(byNode, node, get<f64>(byNode, node) + 1);
  }
}

/**
 * Overwrites `slots` with those whose values reach `least` in magnitude, in rising order, and returns
 * their number. `marks` has a zero for every slot there is.
 */
export function listSupport(
  slots: Ptr<i32>,
  values: Ptr<f64>,
  least: f64,
  marks: Ptr<u8>,
  length: Length,
): i32 {
  let found = 0;
  for (let i = 0; i < length; i++) {
    const reaches = <u8>(abs(get<f64>(values, i)) >= least);
    set<u8>(marks, get<i32>(slots, i), reaches);
    found += reaches;
  }
  for (let slot = 0, at = 0; at < found; at += get<u8>(marks, slot++)) set<i32>(slots, at, slot);
  return found;
}
