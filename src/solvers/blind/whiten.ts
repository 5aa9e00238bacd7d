import type { Matrix } from '../../core/types.js';
import { allocateMatrix, copyMatrix, rowOf, someRows, transposeOf } from '../../linalg/block.js';
import { matrixProduct } from '../../linalg/product.js';
import { decomposeSingular } from '../../linalg/svd.js';
import { EPSILON } from '../../linalg/vector.js';
import type { Doubles, Floats } from '../../wasm/array.js';
import { affine, makeRowsUnit, multiply } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';

/** Row i of `readings` is columnsᵀ·xᵢ/lengths[i]. It has length 1, and `columns` is orthonormal. */
export interface Whitened {
  columns: Matrix<Floats>;
  readings: Matrix<Floats>;
  lengths: Doubles;
}

/** Restates Y = X·atoms, where `atoms` is Aᵀ, so that neither a strong direction of A nor a strong signal outweighs the rest. */
export function whiten(scope: Scope, atoms: Matrix<Floats>, Y: Matrix<Floats>): Whitened {
  const { kind } = Y.data;
  const { left, values, right } = decomposeSingular(scope, atoms);
  const rank = values.filter((value) => value >= Math.sqrt(EPSILON[kind]) * values[0]).length;
  values.forEach((value, i) => affine(rowOf(right, i), value && 1 / value, rowOf(right, i), 0));
  const raw = copyMatrix(scope, kind, Y);
  const [sizes, lengths] = [0, 1].map(() => scope.allocate('f64', Y.rows));
  makeRowsUnit(sizes, raw.data, raw.cols);
  const readings = allocateMatrix(scope, kind, Y.rows, rank);
  matrixProduct(readings, raw, someRows(right, rank), { transposeB: true });
  makeRowsUnit(lengths, readings.data, rank);
  multiply(lengths, lengths, sizes);
  return { columns: transposeOf(scope, someRows(left, rank)), readings, lengths };
}
