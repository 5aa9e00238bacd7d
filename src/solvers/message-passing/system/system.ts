// Makes A fit for message passing, which assumes entries that look independent and of mean zero.
import { Random } from '../../../linalg/random.js';
import type { Precision } from '../../../core/types.js';
import type { BoundOperator } from '../../../operators/operator.js';
import type { Floats } from '../../../wasm/array.js';
import { dot, multiply, reciprocal } from '../../../wasm/kernels.js';
import type { Scope } from '../../../wasm/scope.js';
import type { Span } from '../../probing.js';
import { fitLayout, invertEnergy, spreadToRows, type Layout } from './layout.js';
import { canRotate, rotate } from './rotation.js';

export interface System extends Layout {
  /** How many readings' worth of information the rows hold. */
  independentRows: number;
  /** Whether the rows are too correlated for the method, and could not be rotated. */
  correlated?: boolean;
  /** If the rows were rotated: does the same to readings, in place. */
  turn?: (y: Floats) => void;
}

/** From this redundancy on, the rows count as correlated. */
const REDUNDANT = 1.3;

/** Rotating so many rows costs no more than a few hundred steps. */
const CHEAP_ROWS = 256;

/**
 * The mean square of the eigenvalues of B·Bᵀ over their squared mean, with B's rows and columns
 * normalised, as a multiple of a random matrix's. It is about 2 if every row comes twice.
 */
function redundancyOf(scope: Scope, system: Layout): number {
  const { rows, cols, columnEnergy } = system;
  const random = new Random(0, 1);
  const [probe, rowWeights, weighted] = [0, 1, 2].map(() =>
    scope.allocate(columnEnergy.kind, rows),
  );
  const [back, weights] = [0, 1].map(() => scope.allocate(columnEnergy.kind, cols));
  reciprocal(weights, 1, columnEnergy, 0);
  spreadToRows(weighted, system, weights, 0);
  invertEnergy(rowWeights, weighted);
  const scales = rowWeights.read().map(Math.sqrt);
  const probes = Math.min(32, Math.ceil(1024 / Math.min(rows, cols)));
  let [first, second] = [0, 0];
  for (let k = 0; k < probes; k++) {
    probe.set(scales.map((scale) => scale * random.sign()));
    system.adjoint(back, probe);
    multiply(back, back, weights);
    system.apply(weighted, back);
    first += dot(weighted, probe);
    multiply(probe, weighted, rowWeights);
    second += dot(weighted, probe);
  }
  return (probes * rows * second) / first ** 2 / (1 + rows / cols) || 1;
}

export interface SystemOptions {
  /** Runs of columns whose unknowns may differ widely in variance. */
  spans?: Span[];
  /** Whether y is A·x plus Gaussian noise, so that it may be rotated together with A. */
  linear?: boolean;
  /** Whether the prior leaves every unknown to the readings, with no spike at 0. */
  dense?: boolean;
}

/** Studies A once, for any number of readings. */
export function studyOperator(
  scope: Scope,
  precision: Precision,
  A: BoundOperator,
  { spans = [], linear, dense = false }: SystemOptions,
): System {
  const { rows, cols, orthonormalRows = false } = A;
  const system = fitLayout(scope, precision, A, spans, orthonormalRows);
  const redundancy = orthonormalRows ? 1 : redundancyOf(scope, system);
  // A nearly square A is singular or close to it, random or not, and a dense x feels that.
  const delicate =
    dense && linear && !orthonormalRows && rows <= CHEAP_ROWS && Math.abs(rows - cols) <= cols / 4;
  if (redundancy < REDUNDANT && !delicate) return { ...system, independentRows: rows };
  if (!linear || !canRotate(A))
    return { ...system, independentRows: rows / redundancy, correlated: true };
  const {
    A: rotated,
    rank,
    centred,
    turn,
  } = rotate(scope, A, system.columnEnergy.subarray(0, A.cols));
  return { ...fitLayout(scope, precision, rotated, spans, centred), independentRows: rank, turn };
}

/** The same for one problem. `linear` is its y, if that may be rotated, which is then done in place. */
export function buildSystem(
  scope: Scope,
  precision: Precision,
  A: BoundOperator,
  { linear, ...options }: Omit<SystemOptions, 'linear'> & { linear?: Floats },
): System {
  const system = studyOperator(scope, precision, A, { ...options, linear: linear !== undefined });
  if (linear) system.turn?.(linear);
  return system;
}
