import { conjugateGradients } from '../../linalg/conjugate-gradients.js';
import { norm } from '../../linalg/vector.js';
import type { Floats } from '../../wasm/array.js';
import { combine, multiply } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { columnsOf, type Columns, type Doubles } from '../columns.js';
import { epsilonOf, type Problem } from '../problem.js';
import { columnScales } from './column-scales.js';

/** What a rough fit leaves of the gradient, and the most steps that it takes. */
const ROUGH = { tolerance: 1e-2, maxIterations: 25 };
const FINE_TOLERANCE = 1e-4;
const FINE_ROUNDS = 8;

/** Least squares on supports that change wholesale, by conjugate gradients on unit columns. */
export class SupportFit {
  readonly scales: Floats;
  /** The norm below which a residual is rounding error. */
  readonly floor: number;
  private readonly columns: Columns;
  private readonly y: Doubles;
  private readonly residual: Doubles;
  private readonly narrowResidual: Floats;

  constructor(scope: Scope, { A, y }: Problem, capacity: number) {
    this.scales = columnScales(scope, A, y.kind);
    this.floor = 8 * epsilonOf(y) * norm(y);
    this.columns = columnsOf(scope, A, y.kind, capacity);
    this.y = scope.copy('f64', y);
    this.residual = scope.copy('f64', y);
    this.narrowResidual = scope.allocate(y.kind, A.rows);
  }

  /** out = the correlations of the unit columns with the last fit's residual. */
  correlate(out: Floats): void {
    this.columns.A.adjoint(out, this.narrowResidual.set(this.residual));
    multiply(out, out, this.scales);
  }

  /** Moves x towards the best fit on `support`, and zeroes it elsewhere. Returns ‖y − A·x‖. */
  roughly(x: Floats, support: Int32Array): number {
    return this.fit(x, support, false).residualNorm;
  }

  /** The same, as far as the precision allows. */
  finely(x: Floats, support: Int32Array): { residualNorm: number; converged: boolean } {
    return this.fit(x, support, true);
  }

  private fit(
    x: Floats,
    support: Int32Array,
    fine: boolean,
  ): { residualNorm: number; converged: boolean } {
    const { columns, residual, y, floor } = this;
    columns.assign(support);
    return withScope((scope) => {
      const [values, squaredScales, gradient, step] = [0, 1, 2, 3].map(() =>
        scope.allocate('f64', support.length),
      );
      const image = scope.allocate('f64', y.length);
      const [start, scales] = [x.view(), this.scales.view()];
      values.set(Float64Array.from(support, (j) => start[j]));
      squaredScales.set(Float64Array.from(support, (j) => scales[j] ** 2));
      const gram = (out: Floats, input: Floats): void => {
        columns.apply(image, input as Doubles);
        columns.adjoint(out as Doubles, image);
      };
      const precondition = (out: Floats, input: Floats): void =>
        multiply(out, input, squaredScales);
      const limits = fine
        ? { tolerance: FINE_TOLERANCE, maxIterations: 50 + Math.min(4 * support.length, 500) }
        : ROUGH;
      const updateResidual = (): void => {
        columns.apply(residual, values);
        combine(residual, 1, y, -1, residual);
      };

      updateResidual();
      let converged = false;
      for (let round = 0; round < (fine ? FINE_ROUNDS : 1) && !converged; round++) {
        columns.adjoint(gradient, residual);
        conjugateGradients(step, gram, gradient, { ...limits, precondition });
        combine(values, 1, values, 1, step);
        updateResidual();
        if (!fine) break;
        columns.apply(image, step);
        converged = Math.min(norm(image) / 8, norm(residual)) <= floor;
      }
      columns.expand(x, values);
      return { residualNorm: norm(residual), converged };
    });
  }
}
