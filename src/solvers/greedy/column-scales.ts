import { Random } from '../../core/random.js';
import type { Precision } from '../../core/types.js';
import type { BoundOperator } from '../../operators/operator.js';
import type { Floats } from '../../wasm/array.js';
import { addColumnSquares, affine, dot } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';

/** The most products that are spent on an operator's exact column norms. */
const EXACT_PRODUCTS = 512;

const PROBES = 64;

/** The variance of the logarithm of a mean of that many squared normal values. */
const PROBE_VARIANCE = 2 / PROBES;

/**
 * Pulls estimates towards their common level as far as the probes' noise explains their spread
 * (James-Stein, on logarithms), so that equal columns get equal norms. No estimate moves further
 * than noise could have taken it.
 */
function pool(squares: Floats): void {
  const values = squares.view();
  const logs = Float64Array.from(values).map(Math.log).filter(Number.isFinite);
  const centre = logs.reduce((sum, log) => sum + log, 0) / logs.length;
  const variance = logs.reduce((sum, log) => sum + (log - centre) ** 2, 0) / logs.length;
  const pull = Math.min(1, PROBE_VARIANCE / variance);
  const reach = 4 * Math.sqrt(PROBE_VARIANCE);
  values.forEach((square, j) => {
    const shift = pull * (centre - Math.log(square));
    if (square > 0) values[j] *= Math.exp(Math.max(-reach, Math.min(reach, shift)));
  });
}

function measureOperator(squares: Floats, A: BoundOperator, scope: Scope): void {
  const tall = scope.allocate(squares.kind, A.rows);
  const wide = scope.allocate(squares.kind, A.cols);
  if (A.cols <= Math.min(A.rows, EXACT_PRODUCTS)) {
    for (let col = 0; col < A.cols; col++) {
      wide.fill(0).view()[col] = 1;
      A.apply(tall, wide);
      squares.view()[col] = dot(tall, tall);
    }
    return;
  }
  const exact = A.rows <= EXACT_PRODUCTS;
  const random = new Random(0);
  for (let probe = 0; probe < (exact ? A.rows : PROBES); probe++) {
    // For random signs p, the mean of (Aᵀp)[j]² is the squared norm of column j.
    if (exact) tall.fill(0).view()[probe] = 1;
    else tall.set(tall.view().map(() => random.sign()));
    A.adjoint(wide, tall);
    addColumnSquares(squares, wide, 1);
  }
  if (exact) return;
  affine(squares, 1 / PROBES, squares, 0);
  pool(squares);
}

/** 1/‖column j‖, or 0 for a column of zeros. For a large matrix-free A these are estimates. */
export function columnScales(scope: Scope, A: BoundOperator, precision: Precision): Floats {
  const scales = scope.zeros(precision, A.cols);
  if (A.entries) addColumnSquares(scales, A.entries, A.rows);
  else withScope((scratch) => measureOperator(scales, A, scratch));
  const values = scales.view();
  for (let j = 0; j < values.length; j++) values[j] = values[j] > 0 ? 1 / Math.sqrt(values[j]) : 0;
  return scales;
}
