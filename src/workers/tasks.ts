// What a worker can do. Each task takes its data, and then options with `signal` and `onProgress`.
import { sweepSteps } from '../analysis/sweep.js';
import type { Trial, TrialOutcome } from '../analysis/trial.js';
import { runStepsAsync, type AsyncRunOptions } from '../core/iteration.js';
import type { Matrix, Numbers } from '../core/types.js';
import { reconstructAsync } from '../imaging/reconstruct.js';
import { codingSteps, type BatchOutcome, type Sink } from '../solvers/greedy/batch-coding.js';
import { atomLimit, type PursuitSettings } from '../solvers/greedy/pursuit.js';
import * as solvers from '../solvers/index.js';
import { stepsWithScope } from '../wasm/scope.js';

/** A share of a batch. Only the non-zeros of x come back, each with its place. */
async function sparseCodes(
  A: Matrix<Numbers>,
  Y: Matrix<Numbers>,
  options: PursuitSettings & AsyncRunOptions,
): Promise<BatchOutcome & { places: Int32Array; values: Float64Array }> {
  const most = Y.rows * atomLimit({ A }, options);
  const [places, values] = [new Int32Array(most), new Float64Array(most)];
  let count = 0;
  const sink: Sink = (somePlaces, someValues) => {
    places.set(somePlaces, count);
    values.set(someValues, count);
    count += somePlaces.length;
  };
  const steps = stepsWithScope((scope) => codingSteps(scope, A, Y, options, sink));
  const outcome = await runStepsAsync(steps, options);
  return { ...outcome, places: places.subarray(0, count), values: values.subarray(0, count) };
}

export const TASKS = {
  /** Makes a picture from a camera's readings. */
  reconstruct: reconstructAsync,
  /** Orthogonal matching pursuit. */
  omp: solvers.ompAsync,
  /** The same for many signals, which the workers share. */
  ompBatch: solvers.ompBatchAsync,
  /** Compressive sampling matching pursuit. */
  cosamp: solvers.cosampAsync,
  /** Least squares with an ℓ1 penalty or bound. */
  lasso: solvers.lassoAsync,
  /** The least ℓ1 norm that fits the readings. */
  basisPursuit: solvers.basisPursuitAsync,
  /** Approximate message passing. */
  amp: solvers.ampAsync,
  /** The same with a built-in prior and channel. */
  gamp: solvers.gampAsync,
  /** The same, learning the prior and the noise. */
  emGamp: solvers.emGampAsync,
  sparseCodes,
  trials: (trials: Trial[], options: AsyncRunOptions): Promise<TrialOutcome[]> =>
    runStepsAsync(sweepSteps({ trials, summarise: (outcomes) => outcomes }), options),
};

export type Tasks = typeof TASKS;
export type TaskName = keyof Tasks;
