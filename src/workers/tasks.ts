// What a worker can do. Each task takes its data, and then options with `signal` and `onProgress`.
import { sweepSteps } from '../analysis/sweep.js';
import type { Trial, TrialOutcome } from '../analysis/trial.js';
import { runStepsAsync, type AsyncRunOptions } from '../core/iteration.js';
import { reconstructAsync } from '../imaging/reconstruct.js';
import * as solvers from '../solvers/index.js';

export const TASKS = {
  reconstruct: reconstructAsync,
  omp: solvers.ompAsync,
  ompBatch: solvers.ompBatchAsync,
  cosamp: solvers.cosampAsync,
  lasso: solvers.lassoAsync,
  basisPursuit: solvers.basisPursuitAsync,
  amp: solvers.ampAsync,
  gamp: solvers.gampAsync,
  emGamp: solvers.emGampAsync,
  trials: (trials: Trial[], options: AsyncRunOptions): Promise<TrialOutcome[]> =>
    runStepsAsync(sweepSteps({ trials, summarise: (outcomes) => outcomes }), options),
};

export type Tasks = typeof TASKS;
export type TaskName = keyof Tasks;
