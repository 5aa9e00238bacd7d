import { checkMatrix } from '../../core/check-arrays.js';
import {
  runMethod,
  runMethodAsync,
  type AsyncRunOptions,
  type RunOptions,
  type Steps,
} from '../../core/iteration.js';
import type { FloatArray, FloatsFor, Matrix, Numbers } from '../../core/types.js';
import { clamp } from '../../wasm/kernels.js';
import { stepsWithScope, type Scope } from '../../wasm/scope.js';
import { knownEntries } from './entries.js';
import { equilibrate } from './equilibrate.js';
import { fitLowRank, LOW_RANK_OPTIONS, type LowRankFit, type LowRankOptions } from './fit.js';
import { OutlierChannel } from './outlier-channel.js';

/** A matrix, split by {@link robustPca} into a part of low rank and outliers. */
export interface RobustPcaResult<Data = FloatArray> extends LowRankFit<Data> {
  /** The whole matrix without its outliers and noise. */
  lowRank: Matrix<Data>;
  /** Y − lowRank at the outliers, and 0 elsewhere. */
  sparse: Matrix<Data>;
  /** The share of the known entries that are outliers. */
  outlierRate: number;
}

/** Entries are cut off at this many times the typical one, so that their squares stay finite. */
const LARGEST = 2 ** 24;

function* robustSteps(
  scope: Scope,
  Y: Matrix<Numbers>,
  options: LowRankOptions,
): Steps<RobustPcaResult> {
  const entries = knownEntries(scope, checkMatrix('Y', Y));
  const { y } = entries;
  const values = y.read();
  const { unit, gains } = equilibrate(scope, entries);
  clamp(y, y, -LARGEST, LARGEST);
  const channel = new OutlierChannel(scope, entries, gains);
  const {
    x: lowRank,
    inlier = [],
    ...fit
  } = yield* fitLowRank(scope, Y, { entries, unit, gains, channel }, options);

  const data = new (y.kind === 'f32' ? Float32Array : Float64Array)(lowRank.data.length);
  const { nodeOf, counts, count, sides } = entries;
  const [starts, columns] = [entries.starts.view(), entries.columns.view()];
  const places = [...nodeOf.keys()].filter((place) => nodeOf[place] >= 0);
  let outliers = 0;
  for (let node = 0; node < sides[0]; node++) {
    for (let k = starts[node], end = k + counts[node]; k < end; k++) {
      if (inlier[k] >= 0.5) continue;
      const at = places[node] * lowRank.cols + places[sides[0] + columns[k]] - lowRank.rows;
      data[at] = values[k] - lowRank.data[at];
      outliers++;
    }
  }
  return { lowRank, sparse: { ...lowRank, data }, outlierRate: outliers / count, ...fit };
}

/**
 * Splits Y into a matrix of low rank, sparse outliers of any size, and noise, by EM-BiG-AMP. It learns
 * the rank, the noise and the rate of outliers. NaN marks an unknown entry.
 */
export function robustPca<Data extends Numbers>(
  Y: Matrix<Data>,
  options: LowRankOptions & RunOptions = {},
): RobustPcaResult<FloatsFor<Data>> {
  const result = runMethod(options, LOW_RANK_OPTIONS, () =>
    stepsWithScope((scope) => robustSteps(scope, Y, options)),
  );
  return result as RobustPcaResult<FloatsFor<Data>>;
}

/** {@link robustPca} in slices, which leaves the thread responsive and takes a `signal`. */
export async function robustPcaAsync<Data extends Numbers>(
  Y: Matrix<Data>,
  options: LowRankOptions & AsyncRunOptions = {},
): Promise<RobustPcaResult<FloatsFor<Data>>> {
  const result = await runMethodAsync(options, LOW_RANK_OPTIONS, () =>
    stepsWithScope((scope) => robustSteps(scope, Y, options)),
  );
  return result as RobustPcaResult<FloatsFor<Data>>;
}
