// The hierarchical norm Ω(x) = Σ w[g]·‖x restricted to the subtree of g‖. Its proximal map leaves a
// node nonzero only together with its ancestors.
import { checkNumbers } from '../core/check-arrays.js';
import { checkChoice, checkNumber } from '../core/check.js';
import type { Matrix, Numbers, Precision } from '../core/types.js';
import type { Floats } from '../wasm/array.js';
import { affine, shrinkLengths, shrinkPeaks } from '../wasm/kernels.js';
import type { Scope } from '../wasm/scope.js';
import { preorderOf } from './tree.js';

/** Defines the tree norm Ω, the weighted sum of the norms of all subtrees. */
export interface TreeNormOptions {
  /** The norm of each subtree. Default 'l2'. */
  norm?: 'l2' | 'linf';
  /** For each node, the weight of its subtree. Default 1. */
  weights?: Numbers;
}

export type TreeNorm = { norm: 'l2' | 'linf'; weights: Float64Array };

export function checkTreeNorm({ norm = 'l2', weights }: TreeNormOptions, nodes: number): TreeNorm {
  return {
    norm: checkChoice('norm', norm, ['l2', 'linf']),
    weights:
      weights === undefined
        ? new Float64Array(nodes).fill(1)
        : Float64Array.from(checkNumbers('weights', weights, nodes), (weight, node) =>
            checkNumber(`weights[${node}]`, weight, { min: 0, max: 1e12 }),
          ),
  };
}

/** Applies the proximal map of lambda·Ω to each column of `codes`, in place. */
export type TreeShrink = (codes: Matrix<Floats>, lambda: number) => void;

/** The most columns for one call of a kernel, and about the most values. */
const [BATCH, VALUES] = [256, 2 ** 14];

export function bindTreeShrink(
  scope: Scope,
  precision: Precision,
  parents: Int32Array,
  { norm, weights }: TreeNorm,
): TreeShrink {
  const nodes = parents.length;
  const { order, ends } = preorderOf(parents);
  const [above, placed, stops] = [parents, order, ends].map((list) => scope.copy('i32', list));
  const [shares, thresholds] = [0, 1].map(() => scope.copy(precision, weights));
  const batch = Math.min(BATCH, 4 * Math.ceil(VALUES / 4 / nodes));
  const scratch = scope.allocate(precision, batch * (nodes + 1));
  return ({ cols, data }, lambda) => {
    // Values are near 1, so this cap changes nothing but keeps the thresholds finite.
    affine(thresholds, Math.min(lambda, 1e24), shares, 0);
    for (let first = 0; first < cols; first += batch) {
      const columns = [data.subarray(first), cols, Math.min(batch, cols - first)] as const;
      if (norm === 'l2') shrinkLengths(thresholds, above, ...columns, scratch);
      else shrinkPeaks(thresholds, placed, stops, ...columns, scratch);
    }
  };
}
