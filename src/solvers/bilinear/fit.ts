// From a user's matrix to BiG-AMP and back.
import { checkInteger } from '../../core/check.js';
import { mapSteps, type Steps } from '../../core/iteration.js';
import type { FloatArray, Matrix } from '../../core/types.js';
import { allocateMatrix } from '../../linalg/block.js';
import { readMatrix } from '../../linalg/boundary.js';
import { matrixProduct } from '../../linalg/product.js';
import { rescale } from '../../linalg/vector.js';
import type { Floats } from '../../wasm/array.js';
import type { Scope } from '../../wasm/scope.js';
import {
  checkStopping,
  STOPPING_OPTIONS,
  type StoppingOptions,
} from '../message-passing/stopping.js';
import type { Outcome } from '../solve.js';
import { Messages, type EntryChannel } from './big-amp.js';
import { bySide, type Entries } from './entries.js';
import { columnMeans, decorrelate, type Factors } from './factors.js';
import { searchRank, type Found } from './rank-search.js';

/** The options of {@link completeMatrix} and {@link robustPca}. */
export interface LowRankOptions extends StoppingOptions {
  /** The highest rank to use. It is found from the data if left out. */
  rank?: number;
}

export const LOW_RANK_OPTIONS = ['rank', ...STOPPING_OPTIONS] as const;

/** A matrix of low rank as its two factors, with the noise that it leaves. */
export interface LowRankFit<Data = FloatArray> extends Outcome {
  /** The number of components that were kept. */
  rank: number;
  /** The low-rank matrix is left·rightᵀ. Each has `rank` columns, the largest component first. */
  left: Matrix<Data>;
  /** A row for each column of the matrix. */
  right: Matrix<Data>;
  /** The learned standard deviation of the noise in an entry. */
  noise: number;
}

/** U and V with a row for every row and column. One that had no entry gets the average of the rest. */
function wholeFactors(
  scope: Scope,
  entries: Entries,
  rows: number,
  { rank, mean }: Factors,
): Matrix<Floats>[] {
  const { nodeOf, y } = entries;
  const known = bySide(entries, scope.copy('f64', mean));
  return [nodeOf.subarray(0, rows), nodeOf.subarray(rows)].map((nodes, side) => {
    const average = columnMeans(known[side]);
    const whole = allocateMatrix(scope, y.kind, nodes.length, rank);
    const values = whole.data.view();
    nodes.forEach((node, i) => {
      for (let k = 0; k < rank; k++)
        values[i * rank + k] = node < 0 ? average[k] : mean[node * rank + k];
    });
    return whole;
  });
}

/** The entries have been divided by `unit`, and multiplied by the `gains` of their nodes. */
interface ScaledProblem {
  entries: Entries;
  unit: number;
  gains: Floats;
  channel: EntryChannel;
}

function withoutGains(entries: Entries, { rank, mean, variance }: Factors, gains: Floats): Factors {
  const ofNodes = gains.read();
  const plain = { rank, mean: mean.slice(), variance: variance.slice() };
  ofNodes.forEach((gain, node) => {
    for (let at = node * rank; at < (node + 1) * rank; at++) {
      plain.mean[at] /= gain;
      plain.variance[at] /= gain * gain;
    }
  });
  return decorrelate(entries, plain);
}

/** Fits the entries. The result is in the user's units. */
export function* fitLowRank(
  scope: Scope,
  { rows, cols }: Matrix<unknown>,
  { entries, unit, gains, channel }: ScaledProblem,
  options: LowRankOptions,
): Steps<LowRankFit & Pick<Found, 'inlier'> & { x: Matrix }> {
  const { rank } = options;
  if (rank !== undefined) checkInteger('rank', rank, { min: 1, max: Math.min(rows, cols) });
  const settings = { rank, ...checkStopping(options) };
  const x = allocateMatrix(scope, entries.y.kind, rows, cols);
  const { factors, noiseVariance, inlier, iterations, converged } = yield* mapSteps(
    searchRank(new Messages(scope, entries, channel), settings),
    (step) => ({ ...step, residual: step.residual * unit }),
  );
  const plain = factors.rank > 0 ? withoutGains(entries, factors, gains) : factors;
  const [left, right] = wholeFactors(scope, entries, rows, plain);
  matrixProduct(x, left, right, { transposeB: true });
  rescale(x.data, unit, x.data);
  for (const { data } of [left, right]) rescale(data, Math.sqrt(unit), data);
  return {
    x: readMatrix(x),
    left: readMatrix(left),
    right: readMatrix(right),
    rank: factors.rank,
    noise: unit * Math.sqrt(noiseVariance),
    iterations,
    converged,
    ...(inlier && { inlier }),
  };
}
