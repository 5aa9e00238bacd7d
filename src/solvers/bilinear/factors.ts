// What is believed of U and V. A component is a column of U together with the same column of V.
import type { FloatArray, Matrix } from '../../core/types.js';
import { allocateMatrix, diagonalOf, fillDiagonal, rowOf, sumRows } from '../../linalg/block.js';
import { factorCholesky } from '../../linalg/cholesky.js';
import { gramOfColumns, matrixProduct } from '../../linalg/product.js';
import { decomposeSingular } from '../../linalg/svd.js';
import type { Floats } from '../../wasm/array.js';
import { affine, factorMoments, multiply } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import type { Belief } from '../message-passing/model.js';
import { bySide, type Entries } from './entries.js';

/** Tables with a row for each node and a column for each component. Their width changes, so they live in JavaScript. */
export interface Factors {
  rank: number;
  mean: Float64Array;
  variance: Float64Array;
}

export const NO_FACTORS: Factors = {
  rank: 0,
  mean: new Float64Array(0),
  variance: new Float64Array(0),
};

/** The mean of each column. */
export function columnMeans(A: Matrix<Floats>): Float64Array {
  return withScope(
    (scope) => new Float64Array(sumRows(scope.allocate(A.data.kind, A.cols), A, 1 / A.rows).view()),
  );
}

/** Of each component's values in U, or in V, the average square and the average variance. */
type Moments = Record<'squares' | 'variances', FloatArray>[];

/** A function that gives the moments of the belief as it then is. */
export function watchMoments(scope: Scope, entries: Entries, belief: Belief): () => Moments {
  const [means, variances] = [bySide(entries, belief.mean), bySide(entries, belief.variance)];
  const rank = means[0].cols;
  const out = scope.allocate(belief.mean.kind, 2 * rank);
  return () =>
    means.map(({ rows, data }, side) => {
      factorMoments(out, data, variances[side].data, rows, rank);
      const both = out.view();
      return { squares: both.slice(0, rank), variances: both.slice(rank) };
    });
}

/** The share of each component's expected energy that is known: near 0 if it only fits noise. */
export function certaintyOf([u, v]: Moments): FloatArray {
  return u.squares.map(
    (square, k) =>
      (square / (square + u.variances[k])) * (v.squares[k] / (v.squares[k] + v.variances[k])),
  );
}

/** Each component's mean square in U·Vᵀ. */
export function energiesOf([u, v]: Moments): FloatArray {
  return u.squares.map((square, k) => square * v.squares[k]);
}

/** The components of all the `parts`, in order, or only those at the places `kept`. */
export function joinFactors(nodes: number, parts: Factors[], kept?: number[]): Factors {
  const all = parts.flatMap((part) => Array.from({ length: part.rank }, (_, k) => ({ part, k })));
  const chosen = kept?.map((place) => all[place]) ?? all;
  const rank = chosen.length;
  const [mean, variance] = [0, 1].map(() => new Float64Array(nodes * rank));
  chosen.forEach(({ part, k }, place) => {
    for (let node = 0; node < nodes; node++) {
      mean[node * rank + place] = part.mean[node * part.rank + k];
      variance[node * rank + place] = part.variance[node * part.rank + k];
    }
  });
  return { rank, mean, variance };
}

/**
 * U·Vᵀ is also (U·T)·(V·T⁻ᵀ)ᵀ. This picks the T that makes the expected UᵀU and VᵀV diagonal and
 * alike, largest component first, since a variance for each value cannot describe correlated ones.
 */
export function decorrelate(entries: Entries, factors: Factors): Factors & { moments: Moments } {
  const { rank } = factors;
  return withScope((scope) => {
    const square = (): Matrix<Floats> => allocateMatrix(scope, 'f64', rank, rank);
    const [mean, variance, newMean, newVariance] = [0, 1, 2, 3].map((i) =>
      scope.copy('f64', i % 2 ? factors.variance : factors.mean),
    );
    const [means, variances] = [mean, variance].map((table) => bySide(entries, table));
    const roots = means.map((side, i) => {
      const root = square();
      gramOfColumns(root, side, { alpha: 1 / side.rows });
      const [squares, doubts] = [diagonalOf(root), columnMeans(variances[i])];
      fillDiagonal(root, (k) => (1 + 1e-12) * squares[k] + doubts[k]);
      factorCholesky(root);
      return root;
    });
    // With Luᵀ·Lv = P·Σ·Qᵀ, T = Lv·Q/√Σ and T⁻ᵀ = Lu·P/√Σ.
    const turn = square();
    matrixProduct(turn, roots[0], roots[1], { transposeA: true });
    const { left, values, right } = decomposeSingular(scope, turn);
    [right, left].forEach((vectors, i) => {
      values.forEach((value, k) => affine(rowOf(vectors, k), value ** -0.5, rowOf(vectors, k), 0));
      matrixProduct(turn, roots[1 - i], vectors, { transposeB: true });
      matrixProduct(bySide(entries, newMean)[i], means[i], turn);
      multiply(turn.data, turn.data, turn.data);
      matrixProduct(bySide(entries, newVariance)[i], variances[i], turn);
    });
    const moments = watchMoments(scope, entries, { mean: newMean, variance: newVariance })();
    return { rank, mean: newMean.read(), variance: newVariance.read(), moments };
  });
}

/** Doubt that lets settled factors move again, as a share of their squares. */
const LOOSENING = 0.1;

/** All of some decorrelated components but the smallest, in doubt again, and its `share` of the energy. */
export function withoutSmallest(
  entries: Entries,
  factors: Factors,
): { rest: Factors; share: number } {
  const energies = withScope((scope) => {
    const [mean, variance] = [factors.mean, factors.variance].map((each) =>
      scope.copy('f64', each),
    );
    return Array.from(energiesOf(watchMoments(scope, entries, { mean, variance })()));
  });
  const share = energies[factors.rank - 1] / energies.reduce((total, energy) => total + energy);
  const rest = joinFactors(entries.nodes, [factors], [...energies.keys()].slice(0, -1));
  rest.mean.forEach((value, at) => (rest.variance[at] += (share + LOOSENING) * value ** 2));
  return { rest, share };
}
