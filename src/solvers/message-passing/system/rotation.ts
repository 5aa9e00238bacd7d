// Correlated rows mislead message passing. Gaussian noise does not mind a rotation, so A and y are
// turned by the eigenvectors of A·Aᵀ. The new rows are orthogonal, and only their norms differ.
import type { Matrix } from '../../../core/types.js';
import { allocateMatrix, rowOf, someRows } from '../../../linalg/block.js';
import { decomposeSymmetric } from '../../../linalg/eigen.js';
import { gramOfRows, matrixProduct } from '../../../linalg/product.js';
import { epsilonOf, norm } from '../../../linalg/vector.js';
import { bindMatrix } from '../../../operators/dense.js';
import type { BoundOperator } from '../../../operators/operator.js';
import type { Floats } from '../../../wasm/array.js';
import { matrixTimesVector, multiply, reciprocal, sum } from '../../../wasm/kernels.js';
import { withScope, type Scope } from '../../../wasm/scope.js';
import { entriesOf } from '../../atoms.js';

const MOST_ROWS = 2048;
const MOST_ENTRIES = 2 ** 24;

/** An eigenvalue this many times the next is taken for a mean. */
const DOMINANT = 10;

/** The least `evenness` of a row that is like all columns' energies. A normal one has a third. */
const EVEN = 0.5;

/** Whether A is small enough to write out and decompose in a few seconds. */
export function canRotate({ rows, cols }: BoundOperator): boolean {
  return rows <= MOST_ROWS && rows * cols <= MOST_ENTRIES;
}

export interface Rotation {
  /** The rotated A. */
  A: BoundOperator;
  rank: number;
  /**
   * False if one row, A's mean, is far above the rest and lies on few columns, as it does in a
   * wavelet basis. An even one fits the stand-in for the squares, and does better left in place.
   */
  centred: boolean;
  /** Rotates readings in place. */
  turn: (y: Floats) => void;
}

/** A singular A leaves rows of pure rounding error, which would pass for exact readings. */
function clearNullRows(rotated: Matrix<Floats>): number[] {
  const least = 100 * epsilonOf(rotated.data) * norm(rotated.data);
  const cleared = [];
  for (let row = 0; row < rotated.rows; row++) {
    if (norm(rowOf(rotated, row)) > least) continue;
    rowOf(rotated, row).fill(0);
    cleared.push(row);
  }
  return cleared;
}

/** The matrix as an operator, whose products skip the `cleared` rows at its end. */
function bindRotated(rotated: Matrix<Floats>, cleared: number[]): BoundOperator {
  let { rows } = rotated;
  for (let at = cleared.length - 1; rows > 1 && cleared[at] === rows - 1; at--) rows--;
  const live = bindMatrix(someRows(rotated, rows));
  return {
    ...bindMatrix(rotated),
    apply: (out, x) => live.apply(out.fill(0).subarray(0, rows), x),
    adjoint: (out, y) => live.adjoint(out, y.subarray(0, rows)),
  };
}

/** 1 if the squares of `row` are in proportion to `energy`, and k/n if they lie on k of n columns. */
function evenness(row: Floats, energy: Floats): number {
  return withScope((scope) => {
    const shares = scope.allocate(row.kind, row.length);
    reciprocal(shares, 1, energy, 0);
    multiply(shares, shares, row);
    multiply(shares, shares, row);
    return (sum(shares) / norm(shares)) ** 2 / row.length;
  });
}

/** `energy` is that of A's columns. */
export function rotate(scope: Scope, A: BoundOperator, energy: Floats): Rotation {
  const { rows, cols } = A;
  const { kind } = energy;
  const rotated = allocateMatrix(scope, kind, rows, cols);
  const [basis, unit] = [rows * rows, rows].map((length) => scope.allocate(kind, length));
  const values = withScope((scratch) => {
    const entries = { rows, cols, data: entriesOf(scratch, kind, A) };
    const scales = scratch.copy(
      kind,
      energy.read().map((value) => 1 / Math.sqrt(value)),
    );
    for (let row = 0; row < rows; row++) {
      multiply(rowOf(rotated, row), rowOf(entries, row), scales);
    }
    const gram = allocateMatrix(scratch, kind, rows, rows);
    gramOfRows(gram, rotated);
    const { values: eigenvalues, vectors } = decomposeSymmetric(scratch, gram);
    matrixProduct(rotated, vectors, entries);
    basis.set(vectors.data);
    return Array.from(eigenvalues);
  });
  const rank = values.filter((value) => value > 16 * epsilonOf(energy) * values[0]).length;
  const centred =
    rank < 2 || values[0] < DOMINANT * values[1] || evenness(rowOf(rotated, 0), energy) > EVEN;
  const cleared = clearNullRows(rotated);
  function turn(y: Floats): void {
    matrixTimesVector(y, basis, rows, rows, unit.set(y));
    const [least, readings] = [100 * epsilonOf(y) * norm(y), y.view()];
    for (const row of cleared) if (Math.abs(readings[row]) < least) readings[row] = 0;
  }
  return { A: bindRotated(rotated, cleared), rank, centred, turn };
}
