// Sparsity models: which supports are allowed, and which of them holds most of a vector.
import { firstIndices } from '../../core/indices.js';
import type { Floats } from '../../wasm/array.js';
import { listProfitable, matrixTimesVector, maxAbs, multiply } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { findLargest } from '../largest.js';

export interface SparsityModel {
  /** Supports grow in steps of this many entries. */
  grain: number;
  /** The allowed support of at most `size` entries that holds most of the energy of x. */
  select: (x: Floats, size: number) => Int32Array;
}

/** Any entries. */
export const PLAIN_MODEL: SparsityModel = { grain: 1, select: findLargest };

/** Whole runs of `blockSize` entries, which must divide the length of x. */
export function blockModel(blockSize: number): SparsityModel {
  return {
    grain: blockSize,
    select: (x, size) =>
      withScope((scope) => {
        const [squares, energies, ones] = [x.length, x.length / blockSize, blockSize].map(
          (length) => scope.allocate(x.kind, length),
        );
        multiply(squares, x, x);
        matrixTimesVector(energies, squares, energies.length, blockSize, ones.fill(1));
        const blocks = findLargest(energies, Math.floor(size / blockSize));
        return Int32Array.from(
          { length: blocks.length * blockSize },
          (_, i) => blocks[Math.floor(i / blockSize)] * blockSize + (i % blockSize),
        );
      }),
  };
}

/** Bisection on the price of a node ends at this relative width, or this far below the top. */
const PRICE = { width: 1e-6, least: 1e-32 };

/**
 * Entries whose parents are chosen too. parents[i] is below i, or −1 at a root.
 *
 * If each node has a price, one pass from the leaves finds the subtree with the most profit, which
 * is also the best one of its size. Bisection finds the prices between which the size passes the
 * one wanted, and nodes of the larger subtree then fill up the smaller.
 */
export function treeModel(scope: Scope, parents: Int32Array): SparsityModel {
  const { length } = parents;
  const [tree, everyNode] = [parents, firstIndices(length)].map((list) => scope.copy('i32', list));
  const [listed, kept] = [0, 1].map(() => scope.allocate('i32', length));
  const profits = scope.allocate('f64', length + 1);
  return {
    grain: 1,
    select(x, size) {
      let high = maxAbs(x) ** 2;
      const least = high * PRICE.least;
      let [small, large, low] = [new Int32Array(0) as Int32Array, everyNode, 0];
      // The price falls ever faster until the subtree is too large.
      for (
        let fall = 4;
        small.length < size && high > least && high - low > PRICE.width * high;
        fall *= fall
      ) {
        const price = low > 0 ? Math.sqrt(low) * Math.sqrt(high) : Math.max(least, high / fall);
        // A higher price only cuts nodes off, so it looks within the subtree of a lower one.
        const nodes = listed.subarray(0, listProfitable(large, listed, x, tree, price, profits));
        if (nodes.length > size) [low, large] = [price, kept.subarray(0, nodes.length).set(nodes)];
        else [high, small] = [price, nodes.read()];
      }
      if (low === 0) return small;
      const support = new Set(small);
      for (const node of large.view()) if (support.add(node).size >= size) break;
      return Int32Array.from(support).subarray(0, size);
    },
  };
}
