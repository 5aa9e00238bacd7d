// What message passing needs of A: products, and a cheap stand-in for its squared entries.
//
// The method assumes entries of mean zero. A mean, as in a matrix of zeros and ones, is one singular
// value far above the rest: A = B + u·wᵀ. Then t = wᵀx becomes one more unknown, and its definition
// one more reading, which is exactly 0:
//
//   [z]   [  B    u] [x]
//   [0] = [c·wᵀ  −c] [t]
import { Random } from '../../../linalg/random.js';
import type { Precision } from '../../../core/types.js';
import { epsilonOf, norm } from '../../../linalg/vector.js';
import type { BoundMaps, BoundOperator } from '../../../operators/operator.js';
import type { Floats } from '../../../wasm/array.js';
import { affine, combine, dot, maxAbs, multiply, reciprocal, sum } from '../../../wasm/kernels.js';
import type { Scope } from '../../../wasm/scope.js';
import type { Span } from '../../probing.js';
import { squaresOf, without, type RankOne } from './squares.js';

/** Within a block of columns, entry (i, j) squared is taken as rowShare[i]·columnEnergy[j]. */
export interface Block extends Span {
  rowShare: Floats;
}

export interface Layout extends BoundOperator {
  /** The columns' squared norms, once the rows have been evened out. None is 0. */
  columnEnergy: Floats;
  blocks: Block[];
  /** The mean that was split off. With it, the system has one more row and column than A. */
  mean?: RankOne;
}

/** A squared singular value this many times a random matrix's largest is split off. */
const OUTLIER = 1.5;

/** Rows count as uneven if one has this many times their mean energy. */
const UNEVEN = 3;

/** More spans than this are treated as one block, since each costs a pass over the rows. */
const MOST_BLOCKS = 32;

/** Lifts empty columns just above 0, and writes every column's 1/energy to `weights`. */
export function invertEnergy(weights: Floats, energy: Floats): void {
  const floor = (maxAbs(energy) || 1) * epsilonOf(energy) ** 2;
  affine(energy, 1, energy, floor);
  reciprocal(weights, 1, energy, 0);
}

/** Power iteration on A with unit columns. Returns the top part if it stands out. */
function findMean(scope: Scope, A: BoundOperator, weights: Floats): RankOne | undefined {
  const random = new Random(0);
  const left = scope.allocate(weights.kind, A.rows);
  const [right, weighted] = [0, 1].map(() => scope.allocate(weights.kind, A.cols));
  left.set(left.view().map(() => 0.5 + random.uniform()));
  const edge = (1 + Math.sqrt(A.cols / A.rows)) ** 2;
  for (let step = 0; ; step++) {
    affine(left, 1 / norm(left), left, 0);
    A.adjoint(right, left);
    multiply(weighted, weights, right);
    const power = dot(weighted, right);
    if (power === 0 || (step > 0 && power < OUTLIER * edge)) return undefined;
    if (step === 3) return { left, right };
    A.apply(left, weighted);
  }
}

/** The maps of the bordered matrix above. */
function bordered(A: BoundOperator, mean: RankOne, c: number): BoundMaps {
  const { left, right } = mean;
  const B = without(A, mean);
  return {
    apply(out, input) {
      const [z, x, t] = [out.subarray(0, A.rows), input.subarray(0, A.cols), input.view()[A.cols]];
      B.apply(z, x);
      combine(z, 1, z, t, left);
      out.set([c * (dot(right, x) - t)], A.rows);
    },
    adjoint(out, input) {
      const [x, z] = [out.subarray(0, A.cols), input.subarray(0, A.rows)];
      const last = c * input.view()[A.rows];
      B.adjoint(x, z);
      combine(x, 1, x, last, right);
      out.set([dot(left, z) - last], A.cols);
    },
  };
}

/** Splits off A's mean, unless it is known to be `centred`, and fits the stand-in for its squares. */
export function fitLayout(
  scope: Scope,
  precision: Precision,
  A: BoundOperator,
  spans: Span[],
  centred: boolean,
): Layout {
  const { rows, cols } = A;
  const columnEnergy = scope.allocate(precision, cols + 1);
  const energy = columnEnergy.subarray(0, cols);
  const [weights, lastRow] = [0, 1].map(() => scope.zeros(precision, cols));
  const [rowWeights, rowEnergy] = [0, 1].map(() => scope.allocate(precision, rows).fill(1));
  squaresOf(A).ofColumns(energy, rowWeights);
  invertEnergy(weights, energy);

  const mean = centred ? undefined : findMean(scope, A, weights);
  const squares = squaresOf(A, mean);
  const used = spans.length > 0 && spans.length <= MOST_BLOCKS ? spans : [{ start: 0, end: cols }];
  const blocks = used.map(({ start, end }) => ({
    start,
    end,
    rowShare: scope.allocate(precision, mean ? rows + 1 : rows),
  }));
  let c = 0;

  function fitColumns(): void {
    squares.ofColumns(energy, rowWeights);
    if (mean) {
      // This gives the last row the size of any other.
      c = Math.sqrt(sum(energy) / rows) / norm(mean.right) || 1;
      affine(lastRow, c, mean.right, 0);
      multiply(lastRow, lastRow, lastRow);
      combine(energy, 1, energy, 1, lastRow);
    }
    invertEnergy(weights, energy);
  }

  function fitRows(): void {
    rowEnergy.fill(0);
    for (const { start, end, rowShare } of blocks) {
      squares.ofRows(rowShare.subarray(0, rows), weights, { start, end }, blocks.length);
      combine(rowEnergy, 1, rowEnergy, 1, rowShare);
      if (mean)
        rowShare.set([dot(lastRow.subarray(start, end), weights.subarray(start, end))], rows);
      affine(rowShare, 1 / (end - start), rowShare, 0);
    }
  }

  if (mean) fitColumns();
  fitRows();
  // A few heavy rows would otherwise decide the columns' energies alone.
  const typical = sum(rowEnergy) / rows;
  if (!A.orthonormalRows && maxAbs(rowEnergy) > UNEVEN * typical) {
    reciprocal(rowWeights, 1 / typical, rowEnergy, 100 * epsilonOf(energy));
    fitColumns();
    fitRows();
  }
  if (!mean)
    return { rows, cols, apply: A.apply, adjoint: A.adjoint, columnEnergy: energy, blocks };

  const rowShare = scope
    .allocate(precision, rows + 1)
    .set(mean.left)
    .set([c], rows);
  multiply(rowShare, rowShare, rowShare);
  columnEnergy.set([1], cols);
  blocks.push({ start: cols, end: cols + 1, rowShare });
  return { rows: rows + 1, cols: cols + 1, ...bordered(A, mean, c), columnEnergy, blocks, mean };
}

/** out[i] = floor + Σⱼ A[i, j]²·variance[j] */
export function spreadToRows(out: Floats, layout: Layout, variance: Floats, floor: number): void {
  out.fill(floor);
  for (const { start, end, rowShare } of layout.blocks) {
    const total = dot(layout.columnEnergy.subarray(start, end), variance.subarray(start, end));
    combine(out, 1, out, total, rowShare);
  }
}

/** out[j] = 1/Σᵢ A[i, j]²·curvature[i], kept finite for columns that no reading informs. */
export function gatherToColumns(out: Floats, layout: Layout, curvature: Floats): void {
  for (const { start, end, rowShare } of layout.blocks) {
    const energy = layout.columnEnergy.subarray(start, end);
    reciprocal(out.subarray(start, end), dot(rowShare, curvature), energy, epsilonOf(out) ** 4);
  }
}
