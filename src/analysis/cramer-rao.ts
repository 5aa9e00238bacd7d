import { checkMatrix } from '../core/check-arrays.js';
import { checkInteger, checkNumber, checkOptions } from '../core/check.js';
import type { Matrix, Numbers } from '../core/types.js';
import { diagonalOf, fillDiagonal, identityMatrix } from '../linalg/block.js';
import { inputMatrix } from '../linalg/boundary.js';
import { factorCholesky } from '../linalg/cholesky.js';
import { lowerGramOf } from '../linalg/product.js';
import { decomposeSingular } from '../linalg/svd.js';
import { solveLowerMany } from '../linalg/triangular.js';
import { norm, normalise } from '../linalg/vector.js';
import { affine, dot } from '../wasm/kernels.js';
import { withScope } from '../wasm/scope.js';

/** Up to this ‖gain·Ψ‖, rounding in a Gram matrix stays far below the 1 that is added to it. */
const MILD = 1e4;

/** The mean of the diagonal of (gain²·ΨᵀΨ + I)⁻¹. */
function meanInverse(basis: Matrix<Numbers>, gain: number): number {
  return withScope((scope) => {
    const atoms = inputMatrix(scope, 'basis', 'f64', basis);
    const { rows, cols, data } = atoms;
    const scale = gain * normalise(data);
    // Ψ·Ψᵀ has the same eigenvalues, but for zeros.
    const size = Math.min(rows, cols);
    if (!(scale * norm(data) < MILD)) {
      const shares = decomposeSingular(scope, atoms).values.map(
        (value) => 1 / (1 + (value && scale * value) ** 2),
      );
      return shares.reduce((total, share) => total + share, cols - size) / cols;
    }
    affine(data, scale, data, 0);
    const factor = lowerGramOf(scope, atoms, rows > cols);
    const squares = diagonalOf(factor);
    fillDiagonal(factor, (i) => squares[i] + 1);
    factorCholesky(factor);
    const inverse = identityMatrix(scope, 'f64', size);
    solveLowerMany(factor, inverse);
    return (cols - size + dot(inverse.data, inverse.data)) / cols;
  });
}

/** The problem that {@link bayesianCramerRao} bounds. */
export interface CramerRaoOptions {
  /** The number of readings. */
  rows: number;
  /** The standard deviation of the noise on a reading. */
  noise: number;
  /** The share of the coefficients that are not 0. Default 1. */
  density?: number;
  /** The standard deviation of those. Default 1. */
  std?: number;
  /** The standard deviation of the sensing matrix's entries. Default 1/√rows. */
  entryStd?: number;
  /** Ψ, with an atom in each column. Orthonormal if left out. */
  basis?: Matrix<Numbers>;
}

/**
 * The Bayesian Cramér-Rao bound on the mean squared error of a coefficient: the mean of the diagonal
 * of J⁻¹, with J = rows·(entryStd/noise)²·ΨᵀΨ + (density/std²)·I. It is a true bound for density 1.
 * Below that it ignores the spike at 0, and a solver that exploits sparsity can beat it.
 */
export function bayesianCramerRao(options: CramerRaoOptions): number {
  checkOptions(options, ['rows', 'noise', 'density', 'std', 'entryStd', 'basis']);
  const rows = checkInteger('rows', options.rows, { min: 1 });
  const { noise, density = 1, std = 1, entryStd = 1 / Math.sqrt(rows), basis } = options;
  checkNumber('noise', noise, { min: 0 });
  checkNumber('density', density, { above: 0, max: 1 });
  checkNumber('std', std, { above: 0 });
  checkNumber('entryStd', entryStd, { above: 0 });
  const gain = Math.sqrt(rows / density) * (entryStd / noise) * std;
  const share =
    basis === undefined ? 1 / (1 + gain ** 2) : meanInverse(checkMatrix('basis', basis), gain);
  return (share * std * std) / density;
}
