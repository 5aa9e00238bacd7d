import type { Floats, Ints } from '../../wasm/array.js';
import { gather, scatterAdd } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import { listLargest } from '../largest.js';
import type { Part } from './part.js';

/** A part with at most `sparsity` non-zeros. x must hold zeros. */
export function sparsePart(scope: Scope, x: Floats, sparsity: number): Part {
  const list = scope.allocate('i32', 2 * sparsity);
  const values = scope.allocate(x.kind, list.length);
  let support = list.subarray(0, 0);
  const restrict = (out: Floats, z: Floats, indices: Ints): void => {
    const picked = values.subarray(0, indices.length);
    gather(picked, z, indices);
    scatterAdd(picked, indices, out.fill(0));
  };
  return {
    x,
    merge(proxy) {
      const scores = proxy.view();
      for (const index of support.view()) scores[index] = 0;
      const fresh = listLargest(list.subarray(support.length, support.length + sparsity), proxy);
      const merged = list.subarray(0, support.length + fresh.length);
      return (out, z) => restrict(out, z, merged);
    },
    prune() {
      support = listLargest(list.subarray(0, sparsity), x);
      restrict(x, x, support);
    },
  };
}
