// Coordinate descent on a growing working set, for the penalised problem. Where the support is
// large but well conditioned, a few dozen sweeps cost far less than factoring it.
import type { Steps } from '../../core/iteration.js';
import type { BoundOperator } from '../../operators/operator.js';
import type { Floats } from '../../wasm/array.js';
import { dot, sweepCoordinates } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import { StoredColumns } from '../columns.js';
import { findLargest } from '../largest.js';
import type { Problem } from '../problem.js';
import type { Attempt, Budget } from './attempt.js';
import type { Certificate } from './certificate.js';
import { continued } from './continuation.js';

/** Sweeps end at this slope, as a share of λ: `rough`, or at the end `fine` times the tolerance. */
const SLOPE = { rough: 0.1, fine: 0.3 };

/** Factoring a support costs about as much as one sweep for every this many of its entries. */
const ENTRIES_PER_SWEEP = 5;

/** No support can crowd so many rows, so λ need not go in stages, and the working set can grow fast. */
export function isTall({ rows, cols, entries }: BoundOperator): boolean {
  return entries !== undefined && rows >= 4 * cols && rows * cols <= 2 ** 25;
}

/** Solves from the estimate in x, or gives up once it has spent what factoring would have. */
export function* coordinateSteps(
  scope: Scope,
  problem: Problem,
  x: Floats,
  certificate: Certificate,
  { capacity, maxIterations }: Budget,
): Steps<Attempt> {
  const { A, y } = problem;
  const { penalty, goal, tolerance } = certificate;
  const columns = new StoredColumns(scope, A, x.kind, Math.min(capacity, A.cols));
  const [values, energies, weights] = [0, 1, 2].map(() => scope.allocate('f64', columns.capacity));
  const [c, excess] = [0, 1].map(() => scope.allocate(x.kind, A.cols));
  const admit = (indices: Int32Array): void => {
    const first = columns.size;
    columns.append(indices.sort());
    for (let position = first; position < columns.size; position++) {
      const index = indices[position - first];
      const atom = columns.atoms.part(position, A.rows);
      energies.view()[position] = dot(atom, atom) || 1;
      weights.view()[position] = penalty.weightOf(index);
      values.view()[position] = x.view()[index];
    }
  };
  admit(findLargest(x, columns.capacity));
  const residual = scope.copy('f64', y);
  columns.residual(residual, scope.copy('f64', y), values);

  const tall = isTall(A);
  let lambda = Infinity;
  let visits = 0;
  for (let iterations = 0, stop = false; ; iterations++) {
    columns.expand(x, values);
    columns.correlateClosely(c, residual);
    const point = certificate.measure(x, c, dot(residual, residual));
    if (certificate.holds(point)) return { iterations, point, end: 'finished' };
    if (iterations > 0) {
      const fraction = certificate.progress(point);
      stop = yield { stage: 'coordinates', fraction, residual: Math.sqrt(point.misfit) };
    }
    if (stop || iterations >= maxIterations) return { iterations, point, end: 'stopped' };

    lambda = tall ? goal.value : continued(lambda, goal.value, point.level);
    penalty.shrink(excess, c, lambda);
    columns.mask(excess);
    const candidates = findLargest(excess, Math.max(64, (tall ? A.cols : columns.size) >> 1));
    const allowance = (columns.size + candidates.length) ** 2 / ENTRIES_PER_SWEEP;
    if (columns.size + candidates.length > columns.capacity || visits >= allowance) {
      return { iterations, point, end: 'gave-up' };
    }
    admit(candidates);
    const complete = candidates.length <= columns.size / (tall ? 4 : 50);
    const fine = lambda === goal.value && complete;
    const enough = lambda * (fine ? SLOPE.fine * tolerance : SLOPE.rough);
    const { size, atoms } = columns;
    // The fuller the rows, the more that over-relaxation gains.
    const relaxation = 1 + Math.min(1, size / A.rows) / 2;
    for (let slope = Infinity; slope > enough && visits < allowance; visits += size) {
      slope = sweepCoordinates(
        residual,
        values,
        size,
        atoms,
        energies,
        weights,
        lambda,
        relaxation,
        penalty.nonNegative,
      );
    }
  }
}
