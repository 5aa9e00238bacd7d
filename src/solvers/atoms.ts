// The entries of an operator, for the methods that must store them.
import type { Matrix, Precision } from '../core/types.js';
import { allocateMatrix, rowOf, transposeOf } from '../linalg/block.js';
import type { BoundOperator } from '../operators/operator.js';
import type { Floats } from '../wasm/array.js';
import { withScope, type Scope } from '../wasm/scope.js';

/** Row i is what `map` makes of the ith unit vector. */
function writeOut(
  scope: Scope,
  precision: Precision,
  map: BoundOperator['apply'],
  rows: number,
  cols: number,
): Matrix<Floats> {
  const lines = allocateMatrix(scope, precision, rows, cols);
  const unit = scope.allocate(precision, rows);
  for (let i = 0; i < rows; i++) map(rowOf(lines, i), unit.fill(0).set([1], i));
  return lines;
}

/** A's entries, at one product for each row if it does not hold them. */
export function entriesOf(scope: Scope, precision: Precision, A: BoundOperator): Floats {
  return A.entries ?? writeOut(scope, precision, A.adjoint, A.rows, A.cols).data;
}

/** Aᵀ, with an atom in each row. An operator takes one product for each value along its shorter side. */
export function atomsOf(scope: Scope, precision: Precision, A: BoundOperator): Matrix<Floats> {
  const { rows, cols } = A;
  if (!A.entries && rows >= cols) return writeOut(scope, precision, A.apply, cols, rows);
  return withScope((scratch) =>
    transposeOf(scope, { rows, cols, data: entriesOf(scratch, precision, A) }),
  );
}
