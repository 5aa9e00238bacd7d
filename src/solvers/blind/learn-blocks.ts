// Learns a block basis as a dictionary is learned: code the signals by OMP, fit the basis, and repeat.
// That can end with a few vectors wrong, so the blocks that fit worst are then started afresh in turn.
import type { Steps } from '../../core/iteration.js';
import { zeroMatrix } from '../../linalg/block.js';
import { Random } from '../../linalg/random.js';
import { quantileOf } from '../../core/statistics.js';
import type { Matrix } from '../../core/types.js';
import { EPSILON } from '../../linalg/vector.js';
import type { Floats } from '../../wasm/array.js';
import type { Scope } from '../../wasm/scope.js';
import type { Outcome } from '../solve.js';
import type { BlockBasis } from './block-basis.js';
import { BlockCodes } from './block-codes.js';

/** A step counts as progress if it leaves less than this share of the last residual that did. */
const PROGRESS = 0.98;
const PATIENCE = 6;

/** Codes start with one atom, which finds the vectors most surely, and gain one after this many steps. */
const STEPS_AN_ATOM = 4;

/** Fresh starts in a row that may gain nothing. */
const RETRIES = 4;

/** The fit is judged by the residual that this share of the signals stay within. */
const MOST_SIGNALS = 0.75;

/** The blocks, from the one whose signals are left with the largest residuals. */
function worstFirst(codes: BlockCodes, { blocks, size }: BlockBasis): number[] {
  const [blame, use] = [0, 1].map(() => new Float64Array(blocks.length).fill(Number.MIN_VALUE));
  codes.forEach((_, atom, value, residual) => {
    const block = Math.floor(atom / size);
    blame[block] += Math.abs(value) * residual;
    use[block] += Math.abs(value);
  });
  return [...blame.keys()].sort((a, b) => blame[b] / use[b] - blame[a] / use[a]);
}

/**
 * Whether the signals are sparse in the basis, but for noise. The best of N atoms shrinks a random
 * residual in d dimensions by a factor of about N^(−1/d). The atoms must do twice as well as that, in
 * logarithms and after the basis has had its degrees of freedom, and one more atom must not.
 * Spoils the codes.
 */
function looksSparse(
  codes: BlockCodes,
  { atoms, size }: BlockBasis,
  sparsity: number,
  goal: number,
): boolean {
  const residuals = codes.residuals();
  if (residuals.length === 0) return true;
  const residual = Math.max(goal, quantileOf(residuals, MOST_SIGNALS));
  const chance = 2 * Math.log(Math.max(2, atoms.rows));
  const dimensions = atoms.cols - sparsity;
  const spare = dimensions - (atoms.rows * (size - 1)) / 2 / residuals.length;
  if (spare <= 0 || -spare * Math.log(residual) < sparsity * chance) return false;
  if (residual === goal) return true;
  codes.find(atoms, sparsity + 1);
  const next = Math.max(goal, quantileOf(codes.residuals(), MOST_SIGNALS));
  return (dimensions - 1) * Math.log(residual / next) < chance;
}

/** Leaves the best basis found in `basis`, and gives the codes in it. Each row of `Y` has length 1 or 0. */
export function* learnBlocks(
  scope: Scope,
  basis: BlockBasis,
  Y: Matrix<Floats>,
  settings: Record<'sparsity' | 'maxIterations', number>,
): Steps<Outcome & { codes: Matrix<Floats> }> {
  const { kind } = Y.data;
  const { atoms } = basis;
  const sparsity = Math.min(settings.sparsity, Y.cols);
  const codes = new BlockCodes(scope, Y, sparsity + 1);
  const goal = Math.max(100 * EPSILON[kind], 1e-10);
  const random = new Random(0, 0x626c6f);
  let [iterations, stop] = [0, false];
  const spent = (): boolean => stop || iterations >= settings.maxIterations;
  function misfitWith(limit: number): number {
    codes.find(atoms, limit);
    return codes.misfit(goal);
  }

  /** Gives the misfit, with `codes` in the basis that it reaches. */
  function* descend(): Steps<number> {
    for (
      let step = 0, idle = 0, mark = Infinity;
      idle < PATIENCE && mark > goal && !spent();
      step++
    ) {
      const limit = Math.min(sparsity, 1 + Math.floor(step / STEPS_AN_ATOM));
      const residual = misfitWith(limit);
      basis.fit(codes, 2 * residual);
      if (residual < PROGRESS * mark || limit < sparsity) [mark, idle] = [residual, 0];
      else idle++;
      stop = yield { stage: 'basis', fraction: 1 - 0.98 ** ++iterations, residual };
    }
    return misfitWith(sparsity);
  }

  let best = yield* descend();
  for (let failures = 0; best > goal && failures < RETRIES && !spent();) {
    const saved = basis.save();
    // Blocks can be wrong together, each standing in for another.
    for (const block of worstFirst(codes, basis).slice(0, failures + 1))
      basis.randomise(block, random);
    const tried = yield* descend();
    failures = tried < PROGRESS * best ? 0 : failures + 1;
    if (tried < best) best = tried;
    else {
      basis.restore(saved);
      codes.find(atoms, sparsity);
    }
  }

  const S = zeroMatrix(scope, kind, Y.rows, atoms.rows);
  const values = S.data.view();
  codes.forEach((row, atom, value) => (values[row * S.cols + atom] = value));
  const settled = !stop && (best <= goal || !spent());
  return { codes: S, iterations, converged: settled && looksSparse(codes, basis, sparsity, goal) };
}
