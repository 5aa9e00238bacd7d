import { ArgumentTypeError, describe } from '../../core/errors.js';
import { asPart, type AsyncRunOptions, type RunOptions } from '../../core/iteration.js';
import { precisionOf, type FloatArray, type Matrix, type Numbers } from '../../core/types.js';
import { EPSILON } from '../../linalg/vector.js';
import type { OperatorLike } from '../../operators/bind.js';
import { countAbove, logarithm, sum } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';
import type { OmpBatchResult } from '../greedy/omp-batch.js';
import type { PursuitSettings } from '../greedy/pursuit.js';
import type { SolutionFor } from '../solve.js';
import {
  checkBasis,
  codeIn,
  signalNorms,
  solveBlind,
  solveBlindAsync,
  synthesise,
  type BlindMethod,
  type BlindResult,
} from './frame.js';

export interface FiniteSetOptions extends PursuitSettings {
  /** The candidates. Each turns coefficients into a signal. */
  bases: readonly OperatorLike[];
}

export interface FiniteSetResult<Data = FloatArray> extends BlindResult<Data> {
  /** The place of the chosen basis in `bases`. */
  index: number;
  /** The bits that each basis needs to describe the readings, less those of the chosen one. */
  excessBits: Float64Array;
}

/**
 * The length of a description of the readings, up to a constant: each atom's place and value, and
 * each signal's residual. A residual below its `floor` counts as that.
 */
function bitsFor(
  { x: codes, residualNorms }: OmpBatchResult,
  readings: number,
  floors: Float64Array,
): number {
  const sizes = floors.map((floor, row) => Math.max(residualNorms[row], floor));
  return withScope((scope) => {
    const atoms = countAbove(scope.copy(precisionOf(codes.data), codes.data), 0);
    const logs = scope.copy('f64', sizes);
    logarithm(logs, logs);
    return (
      atoms * Math.log2(codes.cols * Math.sqrt(readings + 1)) + (readings * sum(logs)) / Math.LN2
    );
  });
}

const FINITE_SET: BlindMethod<FiniteSetOptions, FiniteSetResult> = {
  options: ['bases', 'sparsity', 'sigma'],
  *start(_, problem, options) {
    const { Y, precision } = problem;
    if (!Array.isArray(options.bases) || options.bases.length === 0)
      throw new ArgumentTypeError(
        'bases',
        'an array of at least one basis',
        describe(options.bases),
      );
    const bases = Array.from(options.bases, (basis: OperatorLike, i) =>
      checkBasis(`bases[${i}]`, basis, problem),
    );
    const floors = signalNorms(Y, precision).map((length) =>
      Math.max(options.sigma ?? 0, 100 * EPSILON[precision] * length),
    );

    const bits = new Float64Array(bases.length).fill(Infinity);
    let best: OmpBatchResult | undefined;
    let [index, tried, stop] = [0, 0, false];
    for (; !best || (tried < bases.length && !stop); tried++) {
      const share = 1 / bases.length;
      const coded = yield* asPart(
        codeIn(bases[tried], problem, options),
        tried * share,
        (tried + 1) * share,
      );
      bits[tried] = bitsFor(coded, Y.cols, floors);
      if (!best || bits[tried] < bits[index]) [best, index] = [coded, tried];
      stop = yield { stage: 'basis', fraction: (tried + 1) * share, residual: best.residualNorm };
    }
    const result = synthesise(bases[index], problem, best);
    const converged = result.converged && !stop;
    return { ...result, converged, index, excessBits: bits.map((each) => each - bits[index]) };
  },
};

/**
 * Recovers signals that are all sparse in one of the `bases`, and tells which. Y holds the readings
 * A·x of a signal in each row. `sparsity` and `sigma` are those of {@link ompBatch}.
 */
export function blindFiniteSet<A extends OperatorLike, Data extends Numbers>(
  A: A,
  Y: Matrix<Data>,
  options: FiniteSetOptions & RunOptions,
): FiniteSetResult<SolutionFor<A, Data>> {
  return solveBlind(FINITE_SET, A, Y, options) as FiniteSetResult<SolutionFor<A, Data>>;
}

/** {@link blindFiniteSet} in slices, which leaves the thread responsive and takes a `signal`. */
export function blindFiniteSetAsync<A extends OperatorLike, Data extends Numbers>(
  A: A,
  Y: Matrix<Data>,
  options: FiniteSetOptions & AsyncRunOptions,
): Promise<FiniteSetResult<SolutionFor<A, Data>>> {
  return solveBlindAsync(FINITE_SET, A, Y, options) as Promise<
    FiniteSetResult<SolutionFor<A, Data>>
  >;
}
