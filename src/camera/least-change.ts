import { conjugateGradients } from '../linalg/conjugate-gradients.js';
import type { BoundOperator } from '../operators/operator.js';
import { residualOf } from '../solvers/problem.js';
import type { Floats } from '../wasm/array.js';
import { combine } from '../wasm/kernels.js';
import { withScope } from '../wasm/scope.js';

/** Keeps rounding errors from growing in the directions that A does not see. */
const RIDGE = 1e-7;

/** As far as Float32 goes. Only the few directions that A barely sees take many steps. */
const FULL_PRECISION = { tolerance: 1e-6, maxIterations: 200 };

/** The least change to a picture that explains a `residual`: conjugate gradients on AᵀA, from zero. */
export function leastChange(
  change: Floats,
  A: BoundOperator,
  residual: Floats,
  effort: { tolerance: number; maxIterations: number },
): void {
  A.adjoint(change, residual);
  if (A.orthonormalRows) return;
  withScope((scope) => {
    const readings = scope.allocate('f32', A.rows);
    const normal = (out: Floats, x: Floats): void => {
      A.apply(readings, x);
      A.adjoint(out, readings);
      combine(out, 1, out, RIDGE, x);
    };
    conjugateGradients(change, normal, scope.copy('f32', change), effort);
  });
}

/** Moves x until it explains y. */
export function fitExactly(x: Floats, A: BoundOperator, y: Floats): void {
  withScope((scope) => {
    const [residual, change] = [A.rows, A.cols].map((length) => scope.allocate('f32', length));
    residualOf(residual, { A, y }, x);
    leastChange(change, A, residual, FULL_PRECISION);
    combine(x, 1, x, 1, change);
  });
}
