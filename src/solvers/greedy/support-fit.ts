import { conjugateGradients } from '../../linalg/conjugate-gradients.js';
import { epsilonOf, norm } from '../../linalg/vector.js';
import type { Doubles, Floats } from '../../wasm/array.js';
import { combine, gather, multiply } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { columnsOf, ImplicitColumns, type Columns } from '../columns.js';
import type { Problem } from '../problem.js';
import { columnSizes } from './column-scales.js';

/** Each round of a fit leaves this share of the gradient, and starts from a fresh residual. */
const ROUGH = { tolerance: 1e-2, maxIterations: 25, rounds: 1 };
const FINE = { tolerance: 1e-4, maxIterations: 500, rounds: 8 };

/** Past this many columns, a product with a matrix-free A is quicker than one with stored copies. */
const MOST_STORED = 64;

/** Least squares on supports that change wholesale, by conjugate gradients on unit columns. */
export class SupportFit {
  readonly scales: Floats;
  /** The norm below which a residual is rounding error. */
  readonly floor: number;
  private readonly slack: number;
  private readonly columns: Columns;
  private readonly y: Doubles;
  private readonly residual: Doubles;

  constructor(scope: Scope, { A, y, scales, slack = 0 }: Problem, capacity: number) {
    this.slack = slack;
    this.scales = scales ?? columnSizes(scope, A, y.kind).scales;
    this.floor = 8 * epsilonOf(y) * norm(y);
    this.columns =
      A.entries || capacity <= MOST_STORED
        ? columnsOf(scope, A, y.kind, capacity)
        : new ImplicitColumns(scope, A, y.kind, capacity);
    this.y = scope.copy('f64', y);
    this.residual = scope.copy('f64', y);
  }

  /** out = the correlations of the unit columns with the last fit's residual. */
  correlate(out: Floats): void {
    this.columns.correlate(out, this.residual);
    multiply(out, out, this.scales);
  }

  /** Moves x towards the best fit on `support`, and zeroes it elsewhere. Returns ‖y − A·x‖. */
  roughly(x: Floats, support: Int32Array): number {
    return this.fit(x, support, false).residualNorm;
  }

  /**
   * The same for the last fit's x on a wider support, given what `correlate` has found since. That
   * saves two products.
   */
  widen(x: Floats, support: Int32Array, correlations: Floats): number {
    return this.fit(x, support, false, correlations).residualNorm;
  }

  /** Like `roughly`, but as far as the precision allows. */
  finely(x: Floats, support: Int32Array): { residualNorm: number; converged: boolean } {
    return this.fit(x, support, true);
  }

  private fit(
    x: Floats,
    support: Int32Array,
    fine: boolean,
    correlations?: Floats,
  ): { residualNorm: number; converged: boolean } {
    const { columns, residual, y, floor, slack } = this;
    columns.assign(support);
    return withScope((scope) => {
      const [values, scales, gradient, step] = [0, 1, 2, 3].map(() =>
        scope.allocate('f64', support.length),
      );
      const image = scope.allocate('f64', y.length);
      const [list, chosen] = [scope.copy('i32', support), scope.allocate(x.kind, support.length)];
      gather(chosen, x, list);
      values.set(chosen);
      gather(chosen, this.scales, list);
      scales.set(chosen);
      const gram = (out: Floats, input: Floats): void => {
        multiply(out, input, scales);
        columns.apply(image, out as Doubles);
        columns.adjoint(out as Doubles, image);
        multiply(out, out, scales);
      };
      // Below this the gradient is rounding error, and following it would blow up a singular fit.
      const noise = 4 * columns.epsilon * norm(y) * Math.sqrt(support.length / y.length);
      const { tolerance, maxIterations, rounds } = fine ? FINE : ROUGH;

      if (!correlations) columns.residual(residual, y, values);
      let converged = false;
      for (let round = 0; round < rounds && !converged; round++) {
        if (correlations) {
          gather(chosen, correlations, list);
          gradient.set(chosen);
        } else {
          columns.adjoint(gradient, residual);
          multiply(gradient, gradient, scales);
        }
        const steepness = norm(gradient);
        const enough = Math.max(noise, Math.min(slack * norm(residual), steepness / 2));
        conjugateGradients(step, gram, gradient, {
          tolerance: Math.max(tolerance, Math.min(1, enough / steepness || 1)),
          maxIterations: Math.min(maxIterations, 50 + 4 * support.length),
        });
        multiply(step, step, scales);
        combine(values, 1, values, 1, step);
        image.set(residual);
        columns.residual(residual, y, values);
        combine(image, 1, image, -1, residual);
        const left = norm(residual);
        converged =
          left <= floor || norm(image) <= Math.max(8 * floor, 1e-12 * norm(y), slack * left);
      }
      columns.expand(x, values);
      return { residualNorm: norm(residual), converged };
    });
  }
}
