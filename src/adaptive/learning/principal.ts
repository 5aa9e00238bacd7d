import type { Matrix } from '../../core/types.js';
import { allocateMatrix, blockOf, rowOf } from '../../linalg/block.js';
import { decomposeSymmetric } from '../../linalg/eigen.js';
import { matrixProduct } from '../../linalg/product.js';
import { orthonormaliseRows } from '../../linalg/qr.js';
import { leadingSingular } from '../../linalg/truncated-svd.js';
import type { Floats } from '../../wasm/array.js';
import { affine, sum } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';

/** The longest side of a Gram matrix that is decomposed. */
export const MAX_GRAM = 4096;

/**
 * The `count` leading principal directions of the rows of Z, which is not centred. The first, which
 * is the brightness, is taken out beforehand: its square would drown the faint ones in rounding.
 */
export function principalDirections(
  scope: Scope,
  Z: Matrix<Floats>,
  count: number,
): Matrix<Floats> {
  const directions = allocateMatrix(scope, 'f32', count, Z.cols);
  withScope((scratch) => {
    const { right: first } = leadingSingular(scratch, Z, 1);
    affine(rowOf(directions, 0), sum(first.data) < 0 ? -1 : 1, first.data, 0);
    if (count === 1) return;
    const rest = { ...Z, data: scratch.copy('f32', Z.data) };
    const along = allocateMatrix(scratch, 'f32', Z.rows, 1);
    matrixProduct(along, Z, first, { transposeB: true });
    matrixProduct(rest, along, first, { alpha: -1, beta: 1 });

    const tall = Z.rows >= Z.cols;
    const side = Math.min(Z.rows, Z.cols);
    const gram = allocateMatrix(scratch, 'f32', side, side);
    matrixProduct(gram, rest, rest, { transposeA: tall, transposeB: !tall, lowerOnly: true });
    const { vectors } = decomposeSymmetric(scratch, gram, count - 1);
    const others = blockOf(directions, 1, 0, count - 1, Z.cols);
    if (tall) others.data.set(vectors.data);
    else matrixProduct(others, vectors, rest);
    orthonormaliseRows(scratch, directions);
  });
  return directions;
}
