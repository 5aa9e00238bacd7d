// Takes directions that hold an unknown out of a whitened problem, from A and from y alike.
import type { Matrix } from '../../core/types.js';
import { allocateMatrix, rowOf, someRows } from '../../linalg/block.js';
import { makeUnit } from '../../linalg/vector.js';
import { bindMatrix } from '../../operators/dense.js';
import type { BoundOperator } from '../../operators/operator.js';
import type { Floats } from '../../wasm/array.js';
import { affine, combine, gather, scatterAdd } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import type { Whitening } from '../patterns.js';

/** Directions that are zero outside some rows of A. No two of these share a row. */
export interface Unknowns {
  rows: Int32Array;
  directions: Float64Array[];
}

/** What is left of a direction that the others span, through rounding. */
const SPANNED = 1e-4;

/** out = −QᵀQ·v */
function negatedProjection(out: Floats, Q: Matrix<Floats>, v: Floats, scratch: Floats): void {
  const [basis, weights] = [bindMatrix(Q), scratch.subarray(0, Q.rows)];
  basis.apply(weights, v);
  affine(weights, -1, weights, 0);
  basis.adjoint(out, weights);
}

/** Gram and Schmidt's basis, each row orthogonalised twice. */
function basisOf(scope: Scope, { rows, directions }: Unknowns): Matrix<Floats> {
  const Q = allocateMatrix(scope, 'f32', directions.length, rows.length);
  return withScope((inner) => {
    const [change, scratch] = [Q.cols, Q.rows].map((length) => inner.allocate('f32', length));
    let rank = 0;
    for (const direction of directions) {
      const row = rowOf(Q, rank).set(direction);
      makeUnit(row);
      for (let pass = 0; pass < 2 && rank > 0; pass++) {
        negatedProjection(change, someRows(Q, rank), row, scratch);
        combine(row, 1, row, 1, change);
      }
      if (makeUnit(row) > SPANNED) rank++;
    }
    return someRows(Q, rank);
  });
}

/** P·A for an orthogonal projection P, which works in place. Any stored entries of A no longer hold. */
export function projected(
  scope: Scope,
  A: BoundOperator,
  project: (y: Floats) => unknown,
): BoundOperator {
  const { rows, cols, norm, orthonormalRows } = A;
  const rest = scope.allocate('f32', rows);
  return {
    rows,
    cols,
    norm,
    // Still true for all that lies in the range of P, as y and every residual do.
    orthonormalRows,
    apply(out, x) {
      A.apply(out, x);
      project(out);
    },
    adjoint(out, y) {
      project(rest.set(y));
      A.adjoint(out, rest);
    },
  };
}

export function blindTo(scope: Scope, whitening: Whitening, unknowns: Unknowns[]): Whitening {
  const { A, convert } = whitening;
  const groups = unknowns
    .map((group) => ({ rows: scope.copy('i32', group.rows), Q: basisOf(scope, group) }))
    .filter(({ Q }) => Q.rows > 0);
  if (groups.length === 0) return whitening;
  const [picked, scratch, rest] = [0, 1, 2].map(() => scope.allocate('f32', A.rows));
  function project(y: Floats): Floats {
    for (const { rows, Q } of groups) {
      const values = picked.subarray(0, Q.cols);
      gather(values, y, rows);
      negatedProjection(values, Q, values, scratch);
      scatterAdd(values, rows, y);
    }
    return y;
  }
  return {
    A: projected(scope, A, project),
    convert: (coefficients) => new Float64Array(project(rest.set(convert(coefficients))).view()),
  };
}
