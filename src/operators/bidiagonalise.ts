import { makeUnit } from '../linalg/vector.js';
import type { Floats } from '../wasm/array.js';
import { combine } from '../wasm/kernels.js';
import type { Scope } from '../wasm/scope.js';
import type { BoundOperator } from './operator.js';

/**
 * Golub and Kahan's process: orthonormal u₁, u₂, … and v₁, v₂, … in which A is lower bidiagonal,
 * with α on the diagonal and β below it. Every vector has length 1, so A may have any scale.
 */
export class Bidiagonalisation {
  readonly v: Floats;
  alpha: number;
  beta: number;
  private readonly forward: Floats;
  private readonly back: Floats;

  /** β₁·u₁ is the vector in `u`, which is overwritten. */
  constructor(
    scope: Scope,
    private readonly A: BoundOperator,
    private readonly u: Floats,
  ) {
    this.forward = scope.allocate(u.kind, A.rows);
    this.back = scope.allocate(u.kind, A.cols);
    this.v = scope.allocate(u.kind, A.cols);
    this.beta = makeUnit(u);
    A.adjoint(this.v, u);
    this.alpha = makeUnit(this.v);
  }

  /** β·u ← A·v − α·u, then α·v ← Aᵀ·u − β·v. */
  advance(): void {
    const { A, u, v, forward, back } = this;
    A.apply(forward, v);
    combine(u, 1, forward, -this.alpha, u);
    this.beta = makeUnit(u);
    A.adjoint(back, u);
    combine(v, 1, back, -this.beta, v);
    this.alpha = makeUnit(v);
  }
}
