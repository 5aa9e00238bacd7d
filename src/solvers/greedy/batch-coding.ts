// Codes many signals a chunk at a time, and hands on their non-zeros.
import type { Steps } from '../../core/iteration.js';
import type { Matrix, Numbers } from '../../core/types.js';
import { rowOf } from '../../linalg/block.js';
import { makeUnit, rescale } from '../../linalg/vector.js';
import type { OperatorLike } from '../../operators/bind.js';
import type { Floats } from '../../wasm/array.js';
import { listCodes, rowPeaks } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { bindScaled, checkSolutionSize, precisionFor, unitForGain } from '../problem.js';
import type { Outcome } from '../solve.js';
import { coderFor } from './coders.js';
import { checkPursuit } from './omp.js';
import { atomLimit, metGoal, type PursuitSettings } from './pursuit.js';

export interface BatchOutcome extends Outcome {
  residualNorm: number;
  residualNorms: Float64Array;
}

/** Takes some non-zeros of x, with their places in x's data. The arrays last only for the call. */
export type Sink = (places: Int32Array, values: Float64Array) => void;

/** The norm of values of any size. */
export function normOfAll(norms: Float64Array): number {
  return withScope((scope) => makeUnit(scope.copy('f64', norms)));
}

/** Codes signals that `checkBatch` has passed. After a request to stop, the rest stay zero. */
export function* codingSteps(
  scope: Scope,
  operator: OperatorLike,
  { rows: count, data }: Matrix<Numbers>,
  options: PursuitSettings,
  sink: Sink,
): Steps<BatchOutcome> {
  const precision = precisionFor(operator, data);
  const { rows, cols } = operator;
  const settings = checkPursuit(operator, 1, options);
  const all = scope.input('Y.data', precision, data);
  const { A, unit } = bindScaled(scope, precision, operator);

  const limit = atomLimit({ A }, settings);
  const { chunk, code } = coderFor(scope, A, precision, count, settings);
  const [values, reports, sigmas, units] = [limit, 3, 1, 1].map((each) =>
    scope.allocate('f64', chunk * each),
  );
  const codes = { support: scope.allocate('i32', chunk * limit), values, reports };
  const peaks = scope.allocate('f64', 2);
  const residualNorms = new Float64Array(count);
  let [iterations, converged] = [0, true];

  /** Signals may differ in scale as much as they like. */
  function tameRows(Y: Matrix<Floats>): void {
    rowPeaks(units.subarray(0, Y.rows), Y.data, rows);
    const [unitOf, sigmaOf] = [units.view(), sigmas.view()];
    for (let row = 0; row < Y.rows; row++) {
      unitOf[row] = unitForGain(unitOf[row]);
      if (unitOf[row] !== 1) rescale(rowOf(Y, row), 1 / unitOf[row], rowOf(Y, row));
      sigmaOf[row] = (settings.sigma ?? 0) / unitOf[row];
    }
  }

  function collect(first: number, size: number): void {
    const { support } = codes;
    const listed = listCodes(
      units.subarray(0, size),
      unit,
      first,
      cols,
      limit,
      support,
      values,
      reports,
      peaks,
    );
    for (const peak of peaks.view()) checkSolutionSize(precision, peak, 1);
    const [unitOf, figures] = [units.view(), reports.view()];
    for (let row = 0; row < size; row++) {
      const atoms = figures[3 * row + 1];
      const end = figures[3 * row + 2];
      residualNorms[first + row] = unitOf[row] * figures[3 * row];
      iterations = Math.max(iterations, atoms);
      converged &&= metGoal(settings, atoms, end > 0, end === 0);
    }
    sink(support.view().subarray(0, listed), values.view().subarray(0, listed));
  }

  let done = 0;
  for (let residual = 0, stop = false; done < count && !stop;) {
    const size = Math.min(chunk, count - done);
    const Y = { rows: size, cols: rows, data: all.subarray(done * rows, (done + size) * rows) };
    tameRows(Y);
    code(codes, Y, sigmas);
    collect(done, size);
    residual = Math.hypot(residual, normOfAll(residualNorms.subarray(done, (done += size))));
    stop = yield { stage: 'omp', fraction: done / count, residual };
  }
  converged &&= done === count;
  for (; done < count; done++) residualNorms[done] = makeUnit(all.part(done, rows));
  return { iterations, converged, residualNorm: normOfAll(residualNorms), residualNorms };
}
