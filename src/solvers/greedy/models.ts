// Sparsity models: which supports are allowed, and which of them holds most of a vector.
import type { Floats } from '../../wasm/array.js';
import { dot } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';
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
        const energies = Float64Array.from({ length: x.length / blockSize }, (_, block) =>
          dot(x.part(block, blockSize), x.part(block, blockSize)),
        );
        const blocks = findLargest(scope.copy('f64', energies), Math.floor(size / blockSize));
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
export function treeModel(parents: Int32Array): SparsityModel {
  const profits = new Float64Array(parents.length);

  function subtreeAt(price: number, energies: Float64Array): number[] {
    profits.set(energies);
    for (let node = parents.length - 1; node >= 0; node--) {
      profits[node] -= price;
      if (profits[node] > 0 && parents[node] >= 0) profits[parents[node]] += profits[node];
    }
    const nodes = [];
    for (let node = 0; node < parents.length; node++) {
      if (parents[node] >= 0 && profits[parents[node]] <= 0) profits[node] = 0;
      if (profits[node] > 0) nodes.push(node);
    }
    return nodes;
  }

  return {
    grain: 1,
    select(x, size) {
      const energies = new Float64Array(x.view()).map((value) => value * value);
      let high = energies.reduce((most, energy) => Math.max(most, energy));
      let low = high * PRICE.least;
      let [small, large]: number[][] = [[], subtreeAt(low, energies)];
      while (small.length < size && large.length > size && high - low > PRICE.width * high) {
        const price = Math.sqrt(low) * Math.sqrt(high);
        const nodes = subtreeAt(price, energies);
        if (nodes.length > size) [low, large] = [price, nodes];
        else [high, small] = [price, nodes];
      }
      return Int32Array.from(new Set([...small, ...large])).slice(0, size);
    },
  };
}
