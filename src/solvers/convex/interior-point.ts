// Basis pursuit with sigma = 0 by a primal-dual interior-point method. As soon as its steps show
// the support, a fit on that ends the search with exact zeros elsewhere (Ye, 1992).
import type { Steps } from '../../core/iteration.js';
import { norm } from '../../linalg/vector.js';
import type { Doubles, Floats } from '../../wasm/array.js';
import { combine, dot, maxAbs } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { StoredColumns } from '../columns.js';
import { residualOf, type Problem } from '../problem.js';
import { SupportFactor } from '../support-factor.js';
import type { Attempt, Budget } from './attempt.js';
import { CentralPath } from './central-path.js';
import type { Certificate, Primal } from './certificate.js';
import { orthonormalEquations, type Equations } from './equations.js';
import type { Penalty } from './penalty.js';

/** The relative error at which there is nothing left to gain. */
const FULL_PRECISION = { f32: 1e-6, f64: 1e-13 };

/** From this relative gap on, the support is worth a try. */
const NEAR = 1e-3;

/** Steps in a row that may bring no better point. */
const PATIENCE = 8;

/** Zeroes x off the support, and moves x and λ as little as makes both exact on it. */
function fitSupport(
  { Q, b }: Equations,
  penalty: Penalty,
  signs: Int8Array,
  x: Doubles,
  multipliers: Doubles,
): void {
  withScope((scope) => {
    const columns = new StoredColumns(scope, Q, 'f64', Q.rows + 1);
    const factor = new SupportFactor(scope, columns);
    const tall = scope.allocate('f64', Q.rows);
    const wide = scope.allocate('f64', Q.cols);
    x.set(x.view().map((value, j) => (signs[j] === 0 ? 0 : value)));
    // Where the solution is not unique, the columns that depend on others keep their values.
    for (let j = 0; j < Q.cols && columns.size < Q.rows; j++) {
      if (signs[j] === 0) continue;
      columns.read(tall, j);
      if (!factor.push(j, tall)) factor.remove(columns.size - 1);
    }
    if (columns.size === 0) return;
    const weights = penalty.weights.view();
    const slopes = Float64Array.from(columns.indices, (j) => signs[j] * weights[j]);
    const [wanted, values] = [0, 1].map(() => scope.copy('f64', slopes));
    // The second round wins back the digits that the normal equations lose.
    for (let round = 0; round < 2; round++) {
      residualOf(tall, { A: Q, y: b }, x);
      columns.adjoint(values, tall);
      factor.solve(values);
      columns.expand(wide, values);
      combine(x, 1, x, 1, wide);

      columns.adjoint(values, multipliers);
      combine(values, 1, wanted, -1, values);
      factor.solve(values);
      columns.apply(tall, values);
      combine(multipliers, 1, multipliers, 1, tall);
    }
    if (penalty.nonNegative) x.set(x.view().map((value) => Math.max(0, value)));
  });
}

/** Solves from a start of its own. It gives up if it cannot meet the equations, as x ≥ 0 may forbid. */
export function* interiorPointSteps(
  scope: Scope,
  problem: Problem,
  x: Floats,
  certificate: Certificate,
  { maxIterations }: Budget,
): Steps<Attempt> {
  const { penalty, tolerance } = certificate;
  const equations = orthonormalEquations(scope, problem);
  const { Q, b } = equations;
  let point: Primal = { size: 0, misfit: dot(problem.y, problem.y), overlap: 0 };
  if (maxAbs(b) === 0) return { iterations: 0, point, end: 'finished' };

  const path = new CentralPath(scope, equations, penalty);
  const [estimate, slopes] = [0, 1].map(() => scope.allocate('f64', Q.cols));
  const [multipliers, unmet] = [0, 1].map(() => scope.allocate('f64', Q.rows));
  const [trial, c] = [0, 1].map(() => scope.allocate(x.kind, Q.cols));
  const residual = scope.allocate(x.kind, problem.A.rows);
  let best = { misfit: 1, error: Infinity, iteration: 0 };
  let iterations = 0;

  // A point is judged by Q·x = b, which has solutions even if A·x = y has none.
  const errorOf = (each: Primal, misfit: number): number =>
    Math.max(misfit, certificate.gap(each) / (each.size || 1));
  function consider(): void {
    Q.adjoint(slopes, multipliers);
    const [energy, alignment] = [dot(multipliers, multipliers), dot(b, multipliers)];
    const found = certificate.measure(trial.set(estimate), c.set(slopes), energy, alignment);
    const misfit = residualOf(unmet, { A: Q, y: b }, estimate) / norm(b);
    const error = errorOf(found, misfit);
    if (!(error < best.error)) return;
    best = { misfit, error, iteration: iterations };
    point = { ...found, misfit: residualOf(residual, problem, x.set(trial)) ** 2 };
  }

  const goal = Math.min(tolerance, FULL_PRECISION[x.kind]);
  while (errorOf(point, best.misfit) > goal && iterations < best.iteration + PATIENCE) {
    const fraction = Math.max(0, Math.log(best.error) / Math.log(goal)) || 0;
    const stop = yield { stage: 'interior-point', fraction, residual: Math.sqrt(point.misfit) };
    if (stop || iterations >= maxIterations) return { iterations, point, end: 'stopped' };
    if (!path.step()) break;
    iterations++;
    path.fold(estimate);
    multipliers.set(path.multipliers);
    consider();
    if (path.gap > NEAR * (point.size || 1)) continue;
    fitSupport(equations, penalty, path.signs, estimate, multipliers);
    consider();
  }
  if (errorOf(point, best.misfit) <= tolerance) return { iterations, point, end: 'finished' };
  x.fill(0);
  return { iterations, point, end: 'gave-up' };
}
