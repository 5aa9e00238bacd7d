import { get, set } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/**
 * Lists the nodes of the rooted subtrees with the most Σ (x[i]² − price), and returns how many there
 * are. It looks only `within` a list in rising order that holds each one's parent. parents[i] is
 * below i, or −1. `profits` is scratch, with one more value than x.
 */
export function listProfitable<T>(
  within: Ptr<i32>,
  out: Ptr<i32>,
  x: Ptr<T>,
  parents: Ptr<i32>,
  price: f64,
  profits: Ptr<f64>,
  count: Length,
): i32 {
  // The place before the first node's is that of the roots' parent.
  const nodes = profits + 8;
  set<f64>(profits, 0, 1);
  for (let i = 0; i < count; i++) {
    const node = get<i32>(within, i);
    const value = <f64>get<T>(x, node);
    set<f64>(nodes, node, value * value - price);
  }
  for (let i = count - 1; i >= 0; i--) {
    const node = get<i32>(within, i);
    const profit = get<f64>(nodes, node);
    const parent = get<i32>(parents, node) + 1;
    if (profit > 0) set<f64>(profits, parent, get<f64>(profits, parent) + profit);
  }
  let listed = 0;
  for (let i = 0; i < count; i++) {
    const node = get<i32>(within, i);
    if (get<f64>(nodes, node) <= 0) continue;
    if (get<f64>(profits, get<i32>(parents, node) + 1) > 0) set<i32>(out, listed++, node);
    else set<f64>(nodes, node, 0);
  }
  return listed;
}
