// ADMiRA (Lee and Bresler, 2010) is CoSaMP with rank-one matrices for atoms.
import type { Matrix } from '../../core/types.js';
import { allocateMatrix, rowOf, someRows } from '../../linalg/block.js';
import { matrixProduct } from '../../linalg/product.js';
import { orthonormaliseRows } from '../../linalg/qr.js';
import type { SingularRows } from '../../linalg/svd.js';
import { leadingSingular } from '../../linalg/truncated-svd.js';
import type { Floats } from '../../wasm/array.js';
import { affine } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import type { Part, Projection } from './part.js';

/** x is a row-major matrix of this shape, and of at most this rank. */
export interface LowRankShape {
  /** The rows of the unknown matrix. */
  rows: number;
  /** Its columns. A has rows·cols columns. */
  cols: number;
  /** Its rank, at most. */
  rank: number;
}

export interface LowRankPart extends Part {
  /** Projects onto the changes that turn the atoms, which a fit of their weights alone cannot make. */
  tangent: Projection;
}

/** New atoms need only point the right way. */
const ROUGH_ATOMS = { tolerance: 0.05, roughAfter: 2 };

/** x must hold zeros. */
export function lowRankPart(
  scope: Scope,
  x: Floats,
  { rows, cols, rank }: LowRankShape,
): LowRankPart {
  const asMatrix = (data: Floats): Matrix<Floats> => ({ rows, cols, data });
  // Rows of singular vectors: those of x, and after them the new ones.
  const [lefts, rights, wide] = [rows, cols, cols].map((side) =>
    allocateMatrix(scope, x.kind, 3 * rank, side),
  );
  const small = scope.allocate(x.kind, 3 * rank * rows);
  let kept = 0;
  const store = ({ left, right }: SingularRows, at: number): void => {
    lefts.data.set(left.data, at * rows);
    rights.data.set(right.data, at * cols);
  };

  return {
    x,

    merge(proxy) {
      const fresh = Math.min(2 * rank, rows, cols);
      const [U, V] = [lefts, rights].map((side) =>
        someRows(side, Math.min(kept + fresh, side.cols)),
      );
      withScope((inner) => {
        store(leadingSingular(inner, asMatrix(proxy), fresh, ROUGH_ATOMS), kept);
        for (const basis of [U, V]) orthonormaliseRows(inner, basis);
      });
      const half = someRows(wide, U.rows);
      const core = { rows: U.rows, cols: V.rows, data: small.subarray(0, U.rows * V.rows) };
      // Z ↦ UᵀU·Z·VᵀV
      return (out, z) => {
        matrixProduct(half, U, asMatrix(z));
        matrixProduct(core, half, V, { transposeB: true });
        matrixProduct(half, core, V);
        matrixProduct(asMatrix(out), U, half, { transposeA: true });
      };
    },

    // Z ↦ Z − (I − UᵀU)·Z·(I − VᵀV)
    tangent(out, z) {
      const [U, V, half] = [lefts, rights, wide].map((side) => someRows(side, rank));
      const tall = { rows, cols: rank, data: small.subarray(0, rows * rank) };
      matrixProduct(half, U, asMatrix(z));
      matrixProduct(asMatrix(out), U, half, { transposeA: true });
      matrixProduct(tall, asMatrix(z), V, { transposeB: true });
      matrixProduct(tall, asMatrix(out), V, { transposeB: true, alpha: -1, beta: 1 });
      matrixProduct(asMatrix(out), tall, V, { beta: 1 });
    },

    prune: () =>
      withScope((inner) => {
        const atoms = leadingSingular(inner, asMatrix(x), rank);
        const { values, left, right } = atoms;
        store(atoms, 0);
        kept = rank;
        values.forEach((value, i) => affine(rowOf(left, i), value, rowOf(left, i), 0));
        matrixProduct(asMatrix(x), left, right, { transposeA: true });
      }),
  };
}
