// Most masks have only two values. As bits they stay in the cache, where a matrix of Float32 would not.
import type { Matrix } from '../../core/types.js';
import type { BoundMaps } from '../../operators/operator.js';
import type { Pixels } from '../../wasm/array.js';
import {
  addTwoLevelProduct,
  affine,
  combine,
  packTwoLevels,
  sum,
  twoLevelAdjoint,
} from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';

/** The products with `masks` less `meanMask` in each row, or nothing if the masks have more values. */
export function bindTwoLevels(
  scope: Scope,
  { rows, cols, data }: Matrix<Pixels>,
  meanMask: Pixels,
): BoundMaps | undefined {
  const words = scope.allocate('i32', rows * Math.ceil(cols / 32));
  const [first] = data.view();
  const step = packTwoLevels(words, data, rows, cols) - first;
  if (Number.isNaN(step)) return undefined;
  const low = scope.allocate('f32', cols);
  affine(low, -1, meanMask, first);
  return {
    apply: (out, x) =>
      addTwoLevelProduct(out.fill(0) as Pixels, words, low, step, x as Pixels, cols),
    adjoint(out, y) {
      twoLevelAdjoint(y as Pixels, words, step, out as Pixels, cols);
      combine(out, 1, out, sum(y), low);
    },
  };
}
