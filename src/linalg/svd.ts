// The singular value decomposition, from eigenvectors of Gram matrices, so that it runs on products.
//
// Let A be wide, and let the rows of S be eigenvectors of A·Aᵀ. The rows of W = S·A are then
// orthogonal, but only to within ε·σ₁², which is good enough for those with σ near σ₁. The rest get
// the same treatment among themselves, and so on down. A QR factorisation of W then gives σ and V.
import type { Matrix } from '../core/types.js';
import type { Floats } from '../wasm/array.js';
import { maxAbs } from '../wasm/kernels.js';
import { withScope, type Scope } from '../wasm/scope.js';
import { allocateMatrix, copyMatrix, diagonalOf, someRows, type Block } from './block.js';
import { factorCholesky } from './cholesky.js';
import { decomposeSymmetric, type EigenRows } from './eigen.js';
import { lowerGramOf, matrixProduct } from './product.js';
import { orthonormaliseRows } from './qr.js';
import { solveLowerMany } from './triangular.js';
import { EPSILON, normalise } from './vector.js';

/** A = leftᵀ·diag(values)·right. Both matrices have orthonormal rows, whatever the rank of A. */
export interface SingularRows {
  /** From the largest down. */
  values: Float64Array;
  left: Matrix<Floats>;
  right: Matrix<Floats>;
}

/** The range of σ that one Gram matrix settles. The error of the result is about RANGE·ε·σ₁. */
const RANGE = 8;

function settledBy({ values }: EigenRows, range: number): number {
  return Math.max(1, values.filter((value) => value * range ** 2 >= values[0]).length);
}

/** Rotates the rows of S and W from `first` on, and returns how many more of them that settles. */
function settleRows(
  scope: Scope,
  S: Matrix<Floats>,
  W: Matrix<Floats>,
  first: number,
  noise: number,
  range: number,
): number {
  const [restOfS, restOfW] = [S, W].map((A) => someRows(A, A.rows - first, first));
  const gram = lowerGramOf(scope, restOfW, false);
  if (diagonalOf(gram).every((squared) => squared <= noise)) return gram.rows;
  const eigen = decomposeSymmetric(scope, gram);
  for (const rest of [restOfS, restOfW]) {
    matrixProduct(rest, eigen.vectors, copyMatrix(scope, rest.data.kind, rest));
  }
  return settledBy(eigen, range);
}

/** Makes the nearly orthogonal rows of W orthonormal, and returns the lengths they had. */
function finishRows(scope: Scope, W: Matrix<Floats>): Float64Array {
  const gram = lowerGramOf(scope, W, false);
  const squares = diagonalOf(gram);
  // Cholesky does it at half the cost, but only for rows that stand well above the rounding.
  const clear = squares.every((squared) => squared > EPSILON[W.data.kind] * squares[0]);
  if (!clear || !factorCholesky(gram)) return diagonalOf(orthonormaliseRows(scope, W));
  solveLowerMany(gram, W);
  return diagonalOf(gram);
}

/** A itself if its squares are safe, or else a copy of it divided by `unit`. */
export function nearOne(scope: Scope, A: Matrix<Floats>): { scaled: Matrix<Floats>; unit: number } {
  if (Math.abs(Math.log2(maxAbs(A.data))) < 16) return { scaled: A, unit: 1 };
  const data = scope.copy(A.data.kind, A.data);
  return { scaled: { ...A, data }, unit: normalise(data) };
}

/** The `count` leading singular triplets of A, which may have any scale and is left alone. */
export function decomposeSingular(
  scope: Scope,
  A: Matrix<Floats>,
  count = Math.min(A.rows, A.cols),
  range = RANGE,
): SingularRows {
  const { kind } = A.data;
  const tall = A.rows > A.cols;
  const { scaled, unit } = nearOne(scope, A);
  const eigen = decomposeSymmetric(scope, lowerGramOf(scope, scaled, tall));
  let settled = settledBy(eigen, range);
  const S = someRows(eigen.vectors, settled >= count ? count : eigen.vectors.rows);
  const W = allocateMatrix(scope, kind, S.rows, Math.max(A.rows, A.cols));
  matrixProduct(W, S, scaled, { transposeB: tall });
  const noise = (4 * EPSILON[kind]) ** 2 * eigen.values[0];
  while (settled < count)
    settled += withScope((scratch) => settleRows(scratch, S, W, settled, noise, range));

  const [short, long] = [someRows(S, count), someRows(W, count)];
  // Rounding may leave near-equal values out of order.
  let least = Infinity;
  const values = finishRows(scope, long).map((value) => (least = Math.min(least, unit * value)));
  return tall ? { values, left: long, right: short } : { values, left: short, right: long };
}

/**
 * out = U·Vᵀ: the nearest matrix to A that has orthonormal rows or columns. `out` may be A. A wider
 * `range` is quicker and less exact.
 */
export function polarFactorInto(out: Block, A: Matrix<Floats>, range = RANGE): void {
  withScope((scope) => {
    const { left, right } = decomposeSingular(scope, A, undefined, range);
    matrixProduct(out, left, right, { transposeA: true });
  });
}
