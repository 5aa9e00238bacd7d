// Orthogonal matching pursuit: add the column that best matches the residual, then fit y again.
import type { Steps } from '../../core/iteration.js';
import { LIMITS } from '../../core/limits.js';
import { epsilonOf, norm } from '../../linalg/vector.js';
import type { OperatorFacts } from '../../operators/operator.js';
import type { Doubles, Floats } from '../../wasm/array.js';
import { combine, dot, indexOfLargest } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import { columnsOf, type Columns } from '../columns.js';
import { listLargest } from '../largest.js';
import type { Problem } from '../problem.js';
import type { Outcome } from '../solve.js';
import { SupportFactor } from '../support-factor.js';
import { columnSizes } from './column-scales.js';
import { Screen } from './screen.js';
import { SupportFit } from './support-fit.js';

/** When a matching pursuit stops: at whichever of these comes first. */
export interface PursuitSettings {
  /** Stop at this many atoms. */
  sparsity?: number;
  /** Stop once ‖y − A·x‖ is at most this. */
  sigma?: number;
}

/** A screen pays for a matrix with this many entries, if this many atoms may be wanted. */
const SCREEN = { entries: 2 ** 15, atoms: 6 };

/** Finds the column that correlates best with a residual. It is made once for each A. */
export class AtomSearch {
  private readonly scales: Floats;
  private readonly open: Floats;
  private readonly correlations: Floats;
  private readonly screen?: Screen;

  constructor(scope: Scope, { A, y }: Problem, searches: number) {
    const sizes = columnSizes(scope, A, y.kind);
    this.scales = sizes.scales;
    this.open = scope.allocate(y.kind, A.cols);
    this.correlations = scope.allocate(y.kind, A.cols);
    if (A.entries && A.entries.length >= SCREEN.entries && searches >= SCREEN.atoms) {
      this.screen = new Screen(scope, { ...A, data: A.entries }, sizes);
    }
  }

  /** Makes every column available again. */
  reset(): void {
    this.open.set(this.scales);
  }

  /** Reads the best column not yet taken into `column`, and returns its index; −1 if there is none. */
  take(column: Doubles, columns: Columns, residual: Doubles): number {
    const { screen } = this;
    const screened = screen?.best(residual, this.open);
    if (screen && screened !== undefined) column.set(screen.column(screened));
    const best = screened ?? this.amongAll(column, columns, residual);
    if (best >= 0) this.open.view()[best] = 0;
    return best;
  }

  private amongAll(column: Doubles, columns: Columns, residual: Doubles): number {
    const { correlations, open } = this;
    columns.correlate(correlations, residual);
    let best = indexOfLargest(correlations, open);
    // Reading a column corrects an estimate of its norm, after which another may be ahead.
    for (let previous = -1; best >= 0 && best !== previous;) {
      columns.read(column, best);
      open.view()[best] = 1 / (norm(column) || Infinity);
      [previous, best] = [best, indexOfLargest(correlations, open)];
    }
    return best;
  }
}

/** The most atoms that these settings allow. */
export function atomLimit({ A }: { A: OperatorFacts }, { sparsity }: PursuitSettings): number {
  return sparsity ?? Math.min(A.rows, A.cols, LIMITS.singleAtoms);
}

/** Whether a pursuit that ended with this many atoms and this residual did what was asked. */
export function metGoal(
  { sparsity, sigma }: PursuitSettings,
  atoms: number,
  fitted: boolean,
  exhausted: boolean,
): boolean {
  return fitted || atoms === sparsity || (exhausted && sigma === undefined);
}

/** OMP with an incremental Cholesky factor. It overwrites x. */
export function* ompSteps(
  scope: Scope,
  problem: Problem,
  x: Floats,
  settings: PursuitSettings,
  search = new AtomSearch(scope, problem, atomLimit(problem, settings)),
): Steps<Outcome> {
  const { A } = problem;
  const limit = atomLimit(problem, settings);
  const columns = columnsOf(scope, A, x.kind, limit);
  const factor = new SupportFactor(scope, columns);
  const [y, residual, column] = [0, 1, 2].map(() => scope.copy('f64', problem.y));
  const [values, step] = [0, 1].map(() => scope.zeros('f64', limit));
  const size = norm(y);
  const goal = Math.max(settings.sigma ?? 0, 8 * epsilonOf(x) * size);
  const advance = (): number => {
    combine(values.subarray(0, columns.size), 1, values, 1, step);
    columns.residual(residual, y, values);
    return norm(residual);
  };

  search.reset();
  let residualNorm = size;
  let exhausted = false;
  for (let stop = false; !stop && columns.size < limit && residualNorm > goal;) {
    const index = search.take(column, columns, residual);
    const correlation = index < 0 ? 0 : dot(column, residual);
    const rounding = epsilonOf(x) * residualNorm + columns.epsilon * size;
    exhausted = Math.abs(correlation) <= rounding * norm(column);
    if (exhausted) break;
    const last = columns.size;
    if (!factor.push(index, column)) {
      factor.remove(last);
      exhausted = Math.abs(correlation) <= 64 * rounding * norm(column);
      break;
    }
    // The residual is orthogonal to the earlier atoms, so L⁻¹·A_Sᵀ·r has only its last entry.
    step.fill(0).view()[last] = correlation / factor.lastPivot;
    factor.solveBackward(step);
    residualNorm = advance();
    stop = yield { stage: 'omp', fraction: columns.size / limit, residual: residualNorm };
  }
  // One round of refinement removes the rounding that the updates have gathered.
  if (columns.size > 0) {
    columns.adjoint(step, residual);
    factor.solve(step);
    residualNorm = advance();
  }
  columns.expand(x, values);
  exhausted ||= columns.size === Math.min(A.rows, A.cols);
  return {
    iterations: columns.size,
    converged: metGoal(settings, columns.size, residualNorm <= goal, exhausted),
  };
}

/** OMP that adds several atoms a step. It keeps no factor, so its memory is linear. */
export function* stagewiseOmpSteps(
  scope: Scope,
  problem: Problem,
  x: Floats,
  settings: PursuitSettings & { atomsPerStep: number },
): Steps<Outcome> {
  const limit = settings.sparsity ?? Math.min(problem.A.rows, problem.A.cols);
  const fit = new SupportFit(scope, problem, limit);
  const [correlations, open] = [0, 1].map(() => scope.allocate(x.kind, x.length));
  const list = scope.allocate('i32', limit);
  const goal = Math.max(settings.sigma ?? 0, fit.floor);
  let support: Int32Array = new Int32Array(0);
  let residual = norm(problem.y);
  let iterations = 0;
  let exhausted = false;
  x.fill(0);
  for (let stop = false; !stop && !exhausted && support.length < limit && residual > goal;) {
    fit.correlate(correlations);
    const scores = open.set(correlations).view();
    for (const index of support) scores[index] = 0;
    const end = Math.min(limit, support.length + settings.atomsPerStep);
    const added = listLargest(list.subarray(support.length, end), open).length;
    exhausted = added === 0;
    support = list.subarray(0, support.length + added).read();
    const before = residual;
    residual = fit.widen(x, support, correlations);
    // After a sudden fall, what is left may be only the roughness of the fit.
    if (residual < before / 8) residual = fit.finely(x, support).residualNorm;
    iterations++;
    stop = yield { stage: 'omp', fraction: support.length / limit, residual };
  }
  const { residualNorm, converged } = fit.finely(x, support);
  exhausted ||= support.length === limit;
  return {
    iterations,
    converged: converged && metGoal(settings, support.length, residualNorm <= goal, exhausted),
  };
}
