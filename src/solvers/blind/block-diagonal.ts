import { checkInteger } from '../../core/check.js';
import { ArgumentRangeError } from '../../core/errors.js';
import type { AsyncRunOptions, RunOptions } from '../../core/iteration.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import type { FloatArray, Matrix, Numbers } from '../../core/types.js';
import { copyMatrix } from '../../linalg/block.js';
import { readMatrix } from '../../linalg/boundary.js';
import { productOf } from '../../linalg/product.js';
import { makeUnit } from '../../linalg/vector.js';
import type { OperatorLike } from '../../operators/bind.js';
import { affine, combine, rowPeaks, scaleRowsInFloat64 } from '../../wasm/kernels.js';
import { atomsOf } from '../atoms.js';
import { checkSparsity } from '../greedy/omp.js';
import { bindScaled, checkSolutionSize } from '../problem.js';
import type { SolutionFor } from '../solve.js';
import { BlockBasis } from './block-basis.js';
import {
  solveBlind,
  solveBlindAsync,
  type BlindMethod,
  type BlindProblem,
  type BlindResult,
} from './frame.js';
import { learnBlocks } from './learn-blocks.js';
import { whiten } from './whiten.js';

/** The options of {@link blindBlockDiagonal}. */
export interface BlockDiagonalOptions {
  /** The side of each block. It must divide the length of a signal, and not pass the number of readings. */
  blockSize: number;
  /** The most basis vectors in one signal. */
  sparsity: number;
  /** 1,000 if left out. */
  maxIterations?: number;
}

export interface BlockDiagonalResult<Data = FloatArray> extends BlindResult<Data> {
  /** A basis vector in each column. Their signs, and their order within a block, are arbitrary. */
  basis: Matrix<Data>;
}

function checkSettings(
  { A }: BlindProblem,
  { blockSize, sparsity, maxIterations = 1000 }: BlockDiagonalOptions,
): Required<BlockDiagonalOptions> {
  checkLimit('A.cols', A.cols, LIMITS.blindLength, 'values in a signal');
  if (A.cols % checkInteger('blockSize', blockSize, { min: 1, max: A.rows }) !== 0)
    throw new ArgumentRangeError('blockSize', `a divisor of A.cols (${A.cols})`, String(blockSize));
  checkInteger('maxIterations', maxIterations, { min: 1 });
  return { blockSize, sparsity: checkSparsity(A, sparsity), maxIterations };
}

const BLOCK_DIAGONAL: BlindMethod<BlockDiagonalOptions, BlockDiagonalResult> = {
  options: ['blockSize', 'sparsity', 'maxIterations'],
  *start(scope, problem, options) {
    const settings = checkSettings(problem, options);
    const { precision } = problem;
    const { A, unit } = bindScaled(scope, precision, problem.A);
    const Y = copyMatrix(scope, precision, problem.Y);
    const atoms = atomsOf(scope, precision, A);
    const { columns, readings, lengths } = whiten(scope, atoms, Y);
    const blocks = new BlockBasis(scope, columns, settings.blockSize);
    const { codes: S, ...outcome } = yield* learnBlocks(scope, blocks, readings, settings);

    const basis = blocks.whole(scope);
    const x = productOf(scope, S, basis, { transposeB: true });
    const fitted = productOf(scope, x, atoms);
    scaleRowsInFloat64(lengths, fitted.data, fitted.cols);
    combine(Y.data, 1, Y.data, -1, fitted.data);
    const [factors, peaks] = [0, 1].map(() => scope.allocate('f64', Y.rows));
    affine(factors, 1 / unit, lengths, 0);
    for (const { data, cols } of [x, S]) {
      rowPeaks(peaks, data, cols);
      const units = factors.view();
      peaks.view().forEach((peak, row) => checkSolutionSize(precision, peak, units[row]));
      scaleRowsInFloat64(factors, data, cols);
    }
    const residualNorm = makeUnit(Y.data);
    return {
      x: readMatrix(x),
      codes: readMatrix(S),
      basis: readMatrix(basis),
      residualNorm,
      ...outcome,
    };
  },
};

/**
 * Recovers signals that are sparse in one unknown orthogonal, block-diagonal basis, and that basis.
 * Y holds the readings A·x of a signal in each row; it takes some tens of signals for each basis vector.
 */
export function blindBlockDiagonal<A extends OperatorLike, Data extends Numbers>(
  A: A,
  Y: Matrix<Data>,
  options: BlockDiagonalOptions & RunOptions,
): BlockDiagonalResult<SolutionFor<A, Data>> {
  return solveBlind(BLOCK_DIAGONAL, A, Y, options) as BlockDiagonalResult<SolutionFor<A, Data>>;
}

/** {@link blindBlockDiagonal} in slices, which leaves the thread responsive and takes a `signal`. */
export function blindBlockDiagonalAsync<A extends OperatorLike, Data extends Numbers>(
  A: A,
  Y: Matrix<Data>,
  options: BlockDiagonalOptions & AsyncRunOptions,
): Promise<BlockDiagonalResult<SolutionFor<A, Data>>> {
  return solveBlindAsync(BLOCK_DIAGONAL, A, Y, options) as Promise<
    BlockDiagonalResult<SolutionFor<A, Data>>
  >;
}
