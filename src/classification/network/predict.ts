// Runs a trained network on any number of inputs.
import { ArgumentRangeError } from '../../core/errors.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import type { Matrix } from '../../core/types.js';
import { peakColumns } from '../../linalg/block.js';
import type { Pixels } from '../../wasm/array.js';
import { findNonFinite, softmaxRows } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import type { Rows } from '../inputs/rows.js';
import { allocateSignals, firstSignals, forward, type Network } from './network.js';

/** The answers for a batch. */
export interface Classifications {
  /** The most probable class of each input. */
  labels: Int32Array;
  /** A row for each input, and a column for each class. */
  probabilities: Matrix<Float32Array>;
}

/** The most inputs that are filled in at once. */
export const BATCH = 256;

/** `fill` writes the inputs from number `first` on. `name` is the argument that they come from. */
export function predict(
  scope: Scope,
  network: Network<Pixels>,
  name: string,
  rows: number,
  fill: (inputs: Rows, first: number) => void,
): Classifications {
  const room = allocateSignals(scope, network, Math.min(rows, BATCH));
  const { cols } = room[room.length - 1];
  checkLimit(name, rows * cols, LIMITS.values, 'probabilities');
  const [labels, data] = [new Int32Array(rows), new Float32Array(rows * cols)];
  for (let first = 0; first < rows; first += BATCH) {
    const signals = firstSignals(room, Math.min(BATCH, rows - first));
    fill(signals[0], first);
    const scores = forward(network, signals).data;
    if (findNonFinite(signals[0].data) >= 0 || findNonFinite(scores) >= 0)
      throw new ArgumentRangeError(
        name,
        'values of the size that it was trained on',
        'far larger ones',
      );
    softmaxRows(scores, scores, cols, 1);
    data.set(scores.view(), first * cols);
    labels.set(peakColumns(signals[signals.length - 1]), first);
  }
  return { labels, probabilities: { rows, cols, data } };
}
