import { runSteps } from '../../core/iteration.js';
import { leastSquaresSteps } from '../../operators/least-squares.js';
import type { BoundOperator } from '../../operators/operator.js';
import type { Floats } from '../../wasm/array.js';
import { combine } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';

/** An orthogonal projection. `out` is not its input. */
export type Projection = (out: Floats, x: Floats) => void;

/** A term of the solution that is a sum of few atoms. */
export interface Part {
  readonly x: Floats;
  /** The projection onto the span of its atoms and of new ones that follow `proxy` = Aᵀ·residual, which it may overwrite. */
  merge(proxy: Floats): Projection;
  /** Keeps only its largest atoms. */
  prune(): void;
}

/** A fit need only gain most of what it could, since another follows. */
const ROUGH_FIT = { tolerance: 0.02, maxIterations: 6 };

/** Moves the parts together, each within its own subspace, to explain the residual; then prunes them. */
export function fitAndPrune(A: BoundOperator, residual: Floats, moves: [Part, Projection][]): void {
  withScope((scope) => {
    const [total, term] = [0, 1].map(() => scope.allocate(residual.kind, A.cols));
    const changes = scope.allocate(residual.kind, moves.length * A.cols);
    const restricted: BoundOperator = {
      rows: A.rows,
      cols: changes.length,
      // LSQR applies this only to results of the adjoint, which are in the subspaces already.
      apply(out, input) {
        total.set(input.part(0, A.cols));
        for (let i = 1; i < moves.length; i++) combine(total, 1, total, 1, input.part(i, A.cols));
        A.apply(out, total);
      },
      adjoint(out, y) {
        A.adjoint(term, y);
        moves.forEach(([, project], i) => project(out.part(i, A.cols), term));
      },
    };
    runSteps(leastSquaresSteps(changes, restricted, residual, ROUGH_FIT));
    moves.forEach(([part], i) => {
      combine(part.x, 1, part.x, 1, changes.part(i, A.cols));
      part.prune();
    });
  });
}
