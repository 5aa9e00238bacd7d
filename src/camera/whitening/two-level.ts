// Most masks have only two values. As bits they stay in the cache, where a matrix of Float32 would not,
// and the product of two masks is a count.
import { meanOf } from '../../core/statistics.js';
import type { Matrix } from '../../core/types.js';
import { diagonalOf, rowOf } from '../../linalg/block.js';
import { mean } from '../../linalg/vector.js';
import type { BoundMaps } from '../../operators/operator.js';
import type { Floats, Pixels } from '../../wasm/array.js';
import {
  addTwoLevelProduct,
  affine,
  combine,
  countSharedBits,
  mirrorLower,
  packTwoLevels,
  sum,
  twoLevelAdjoint,
} from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';

/** gram[i][j] = factor·gram[i][j] + terms[i] + terms[j], in Float64 since these nearly cancel. */
function shiftGram(scope: Scope, gram: Matrix<Floats>, factor: number, terms: Float64Array): void {
  const [row, all] = [0, 1].map(() => scope.copy('f64', terms));
  terms.forEach((term, i) => {
    combine(row, factor, row.set(rowOf(gram, i)), 1, all);
    affine(row, 1, row, term);
    rowOf(gram, i).set(row);
  });
}

/**
 * For E = `masks`, less their `meanMask` if that is given: fills `gram` with E·Eᵀ, and returns the
 * products with E. If the masks have more than two values, it returns nothing.
 */
export function bindTwoLevels(
  owner: Scope,
  { rows, cols, data }: Matrix<Pixels>,
  meanMask: Pixels | undefined,
  gram: Matrix<Pixels>,
): BoundMaps | undefined {
  return withScope((scope) => {
    const stride = 2 * Math.ceil(cols / 64);
    const [words, byRows] = [owner, scope].map((each) => each.zeros('i32', rows * stride));
    const [first] = data.view();
    const step = packTwoLevels(words, byRows, stride, data, rows, cols) - first;
    if (Number.isNaN(step)) return undefined;

    for (let row = 0; row < rows; row += 4) countSharedBits(gram.data, byRows, stride, rows, row);
    mirrorLower(gram.data, rows, rows);
    // Row i of E is step·bits + low, so its term is step·⟨bits, low⟩ + |low|²/2.
    const low = owner.allocate('f32', cols).fill(first);
    let terms = diagonalOf(gram).map((ones) => first * (step * ones + (first * cols) / 2));
    if (meanMask) {
      combine(low, 1, low, -1, meanMask);
      const means = terms.map((_, i) => mean(rowOf(gram, i)));
      const half = meanOf(means) / 2;
      terms = means.map((shared) => step * step * (half - shared));
    }
    shiftGram(scope, gram, step * step, terms);
    return {
      apply: (out, x) =>
        addTwoLevelProduct(out.fill(0) as Pixels, words, low, step, x as Pixels, cols),
      adjoint(out, y) {
        twoLevelAdjoint(y as Pixels, words, step, out as Pixels, cols);
        combine(out, 1, out, sum(y), low);
      },
    };
  });
}
