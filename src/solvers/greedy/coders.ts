// The two ways in which `ompBatch` codes its signals.
import { runSteps } from '../../core/iteration.js';
import type { Matrix, Precision } from '../../core/types.js';
import { gramOfRows, matrixProduct } from '../../linalg/product.js';
import type { BoundOperator, OperatorFacts } from '../../operators/operator.js';
import type { Doubles, Floats, Ints, WasmArray } from '../../wasm/array.js';
import { gramPursuitOfRows, makeRowsUnit } from '../../wasm/kernels.js';
import { stepsWithScope, withScope, type Scope } from '../../wasm/scope.js';
import { atomsOf } from '../atoms.js';
import { listLargest } from '../largest.js';
import { residualOf } from '../problem.js';
import { atomLimit, AtomSearch, ompSteps, type PursuitSettings } from './pursuit.js';

/** The codes of a chunk of signals, with room for the most atoms of each. */
export interface Codes {
  support: Ints;
  values: Doubles;
  /** Three for each signal: ‖y − A·x‖, its atoms, and 1 if it met its goal, −1 if it cannot, or 0. */
  reports: Doubles;
}

export interface Coder {
  /** The most signals that `code` takes. */
  chunk: number;
  /** Takes signals whose values are near 1, each with its own `sigma`. */
  code: (out: Codes, Y: Matrix<Floats>, sigmas: Doubles) => void;
}

/** The most values in a Gram matrix, or in a stored copy of an operator. */
const MOST_GRAM_VALUES = 2 ** 25;

/** The correlations of one chunk of signals stay in the cache. */
const CHUNK_VALUES = 2 ** 15;

/** The kernel works on whole blocks of this many atoms. */
const BLOCK = 32;

/** The signals that are coded together with a Gram matrix. */
export function gramChunk({ rows, cols }: OperatorFacts): number {
  return Math.max(64, Math.floor(CHUNK_VALUES / Math.max(rows, BLOCK * Math.ceil(cols / BLOCK))));
}

/** A Gram matrix costs about as much as one search for every two columns. */
export function gramPays({ rows, cols }: OperatorFacts, count: number, limit: number): boolean {
  return 2 * count * limit >= cols && cols * Math.max(rows, cols) <= MOST_GRAM_VALUES;
}

/** Batch OMP proper (Rubinstein, Zibulevsky and Elad, 2008): AᵀA is made once for all signals. `given` is Aᵀ. */
export function gramCoder(
  scope: Scope,
  given: Matrix<Floats>,
  count: number,
  limit: number,
): Coder {
  const { rows: used, cols: rows } = given;
  const precision = given.data.kind;
  const cols = BLOCK * Math.ceil(used / BLOCK);
  const atoms = { ...given, data: scope.zeros(precision, cols * rows).set(given.data) };
  const scales = scope.zeros('f64', cols);
  makeRowsUnit(scales, atoms.data, rows);
  scales.set(scales.view().map((length) => 1 / (length || 1)));
  const gram = { rows: used, cols: used, stride: cols, data: scope.zeros(precision, cols * cols) };
  gramOfRows(gram, atoms);

  const chunk = Math.min(count, gramChunk({ rows, cols }));
  const [roughAtoms, roughGram] = [atoms.data, gram.data].map((data) =>
    data.kind === 'f32' ? (data as WasmArray<'f32'>) : scope.copy('f32', data),
  );
  const signals = scope.allocate('f32', chunk * rows);
  const correlations = scope.zeros('f32', chunk * cols);
  const rough = scope.allocate('f32', cols + cols / 8);
  const factor = scope.allocate('f64', limit * (limit + 1));
  return {
    chunk,
    code({ support, values, reports }, Y, sigmas) {
      matrixProduct(
        { rows: Y.rows, cols: used, stride: cols, data: correlations },
        { ...Y, data: precision === 'f32' ? Y.data : signals.set(Y.data) },
        { ...atoms, data: roughAtoms },
        { transposeB: true },
      );
      gramPursuitOfRows(
        Y.data,
        Y.rows,
        rows,
        correlations,
        cols,
        atoms.data,
        gram.data,
        roughGram,
        limit,
        scales,
        sigmas,
        rough,
        factor,
        support,
        values,
        reports,
      );
    },
  };
}

/** Plain OMP for each signal. */
function singleCoder(
  scope: Scope,
  A: BoundOperator,
  precision: Precision,
  settings: PursuitSettings,
  searches: number,
): Coder {
  const x = scope.allocate(precision, A.cols);
  const residual = scope.allocate(precision, A.rows);
  const search = new AtomSearch(scope, { A, y: residual }, searches);
  return {
    chunk: 1,
    code({ support, values, reports }, { data: y }, sigmas) {
      const own = { ...settings, sigma: settings.sigma && sigmas.view()[0] };
      const { converged } = runSteps(
        stepsWithScope((inner) => ompSteps(inner, { A, y }, x, own, search)),
      );
      const atoms = listLargest(support, x).read();
      const found = x.view();
      values.set(Array.from(atoms, (index) => found[index]));
      reports.set([residualOf(residual, { A, y }, x), atoms.length, converged ? 1 : -1]);
    },
  };
}

/** The quicker coder for `count` signals. */
export function coderFor(
  scope: Scope,
  A: BoundOperator,
  precision: Precision,
  count: number,
  settings: PursuitSettings,
): Coder {
  const limit = atomLimit({ A }, settings);
  return gramPays(A, count, limit)
    ? withScope((scratch) => gramCoder(scope, atomsOf(scratch, precision, A), count, limit))
    : singleCoder(scope, A, precision, settings, count * limit);
}
