import type { Precision } from '../../core/types.js';
import type { BoundOperator } from '../../operators/operator.js';
import type { Floats } from '../../wasm/array.js';
import { dot, measureColumns } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { exactSquares, probeSquares } from '../probing.js';

/** The most products that are spent on an operator's exact column norms. */
const EXACT_PRODUCTS = 512;

function measureOperator(squares: Floats, A: BoundOperator, scope: Scope): void {
  const { rows, cols } = A;
  if (cols > Math.min(rows, EXACT_PRODUCTS)) {
    const measure = rows <= EXACT_PRODUCTS ? exactSquares : probeSquares;
    return measure(squares, A.adjoint, new Uint8Array(rows).fill(1), { start: 0, end: rows });
  }
  const [column, unit] = [rows, cols].map((length) => scope.allocate(squares.kind, length));
  for (let col = 0; col < cols; col++) {
    unit.fill(0).view()[col] = 1;
    A.apply(column, unit);
    squares.view()[col] = dot(column, column);
  }
}

export interface ColumnSizes {
  /** 1/‖column j‖, or 0 for a column of zeros. For a large matrix-free A these are estimates. */
  scales: Floats;
  /** The largest square in each column of a matrix. */
  peaks: Floats;
}

export function columnSizes(scope: Scope, A: BoundOperator, precision: Precision): ColumnSizes {
  const [scales, peaks] = [0, 1].map(() => scope.zeros(precision, A.cols));
  if (A.entries) measureColumns(scales, peaks, A.entries, A.rows);
  else withScope((scratch) => measureOperator(scales, A, scratch));
  const values = scales.view();
  for (let j = 0; j < values.length; j++) values[j] = values[j] > 0 ? 1 / Math.sqrt(values[j]) : 0;
  return { scales, peaks };
}
