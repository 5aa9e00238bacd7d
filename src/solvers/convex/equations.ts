// A·x = y as the same equations in their best form: independent, orthonormal and in Float64.
import type { Matrix } from '../../core/types.js';
import { copyMatrix, someRows } from '../../linalg/block.js';
import { decomposeSingular } from '../../linalg/svd.js';
import { EPSILON, epsilonOf } from '../../linalg/vector.js';
import { bindMatrix } from '../../operators/dense.js';
import type { BoundOperator } from '../../operators/operator.js';
import type { Doubles, Floats } from '../../wasm/array.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { atomsOf } from '../atoms.js';
import type { Problem } from '../problem.js';

/** Q·x = b, with Q·Qᵀ = I. */
export interface Equations {
  Q: BoundOperator & Matrix<Floats>;
  b: Doubles;
}

/**
 * Drops what rounding explains of A's rank, and the part of y that no x can fit. The solutions of
 * the result are the least-squares solutions of the problem.
 */
export function orthonormalEquations(scope: Scope, problem: Problem): Equations {
  const { rows, cols } = problem.A;
  const rounding = Math.max(4 * epsilonOf(problem.y), Math.max(rows, cols) * EPSILON.f64);
  return withScope((scratch) => {
    const atoms = atomsOf(scratch, problem.y.kind, problem.A);
    const doubled = copyMatrix(scratch, 'f64', atoms);
    // These are the factors of Aᵀ, so the sides change places.
    const { values, left: right, right: left } = decomposeSingular(scratch, doubled);
    const rank = values.filter((value) => value > rounding * values[0]).length;
    const Q = { rows: rank, cols, data: scope.copy('f64', someRows(right, rank).data) };
    const b = scope.allocate('f64', rank);
    bindMatrix(someRows(left, rank)).apply(b, scratch.copy('f64', problem.y));
    return { Q: { ...bindMatrix(Q), ...Q }, b: b.set(b.view().map((part, i) => part / values[i])) };
  });
}
