// Finding OMP's next atom means reading all of A, and memory limits that. A 16-bit copy is read
// several times faster, and its error is bounded, so it leaves a few columns to compare exactly.
import type { Matrix } from '../../core/types.js';
import { norm } from '../../linalg/vector.js';
import type { Floats } from '../../wasm/array.js';
import {
  affine,
  listBetween,
  maxAbs,
  narrowCorrelations,
  narrowMatrix,
  narrowVector,
} from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import type { Doubles } from '../columns.js';

/** Columns and residuals are scaled to this norm: entries fit 16 bits, and inner products 32. */
const NORM = 32000;

/** Reading this share of the columns one by one costs as much as a pass over the matrix. */
const MOST_CANDIDATES = 1 / 64;

/** Lists the columns that may correlate best with a residual; undefined if there are too many. */
export type Screen = (residual: Doubles) => Int32Array | undefined;

export function createScreen(scope: Scope, A: Matrix<Floats>, scales: Floats): Screen {
  const rows = 16 * Math.ceil(A.rows / 16);
  // An odd number of cache lines keeps rows from competing for the same ones.
  const stride = 16 * (Math.ceil(A.cols / 16) | 1);
  const factors = scope.allocate(scales.kind, A.cols);
  // Padding rows meet zeros in the residual, and padding columns are never read back.
  const matrix = scope.allocate('i32', (rows / 2) * stride);
  const rounded = scope.zeros('i16', rows);
  const padded = scope.allocate('f32', stride);
  const scores = padded.subarray(0, A.cols);
  const candidates = scope.allocate('i32', 2 + Math.floor(MOST_CANDIDATES * A.cols));
  affine(factors, NORM, scales, 0);
  narrowMatrix(factors, A.data, A.rows, matrix, stride);

  // Rounding moves each of the two vectors by at most half a unit in every entry.
  const moved = 0.51 * Math.sqrt(A.rows);
  const error = moved * (2 * NORM + moved);

  let backwards = false;
  return (residual) => {
    backwards = !backwards;
    narrowVector(residual, NORM / norm(residual), rounded);
    narrowCorrelations(padded, matrix, rounded, rows, backwards);
    const count = listBetween(candidates, scores, A.cols, maxAbs(scores) - 2 * error, Infinity);
    return count < candidates.length ? candidates.subarray(0, count).read() : undefined;
  };
}
