// From a user's values to a machine's visible units.
import { ArgumentRangeError } from '../../core/errors.js';
import { meanOf } from '../../core/statistics.js';
import { productOf } from '../../linalg/product.js';
import { clamp, maxAbs } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import {
  addBias,
  asRow,
  columnMoments,
  copyRows,
  pickRows,
  readRows,
  scaleColumns,
  scaleRows,
  type Rows,
} from '../inputs/rows.js';
import type { Layer } from '../network/network.js';
import type { VisibleData } from './learn.js';
import type { BoltzmannMachine, VisibleUnits } from './machine.js';

export type Coding = Pick<BoltzmannMachine, 'visible' | 'mean' | 'spread'>;

const PIECE = 4096;

/** The index of the first value that is not from 0 to 1, or −1. */
function firstOutside({ data }: Rows): number {
  const within = withScope((scope) => {
    const room = scope.allocate('f32', Math.min(data.length, PIECE));
    for (let start = 0; start < data.length; start += PIECE) {
      const piece = data.subarray(start, Math.min(data.length, start + PIECE));
      const below = room.subarray(0, piece.length);
      clamp(below, piece, -1, 0);
      if (maxAbs(below) > 0 || maxAbs(piece) > 1) return false;
    }
    return true;
  });
  return within ? -1 : data.view().findIndex((value) => value < 0 || value > 1);
}

export function checkBinary(name: string, rows: Rows): void {
  const index = firstOutside(rows);
  if (index < 0) return;
  const hint = "Scale the data, or train with visible: 'gaussian'.";
  throw new ArgumentRangeError(
    `${name}[${index}]`,
    'a value from 0 to 1 for a binary unit',
    String(rows.data.view()[index]),
    hint,
  );
}

/** Binary units if the values allow them, and otherwise Gaussian ones of variance 1. */
export function chooseCoding(rows: Rows, wanted?: VisibleUnits): Coding {
  const { cols } = rows;
  if (wanted === 'binary') checkBinary('data.data', rows);
  const visible = wanted ?? (firstOutside(rows) < 0 ? 'binary' : 'gaussian');
  if (visible === 'binary')
    return { visible, mean: new Float32Array(cols), spread: new Float32Array(cols).fill(1) };
  const { mean, variance } = columnMoments(rows);
  // A column that barely varies must not blow up when it does.
  const least = 0.01 * Math.sqrt(meanOf(variance)) || 1;
  return {
    visible,
    mean: new Float32Array(mean),
    spread: Float32Array.from(variance, (value) => Math.max(least, Math.sqrt(value))),
  };
}

/** Turns rows of values into the states of visible units, in place. */
export function bindCoding(scope: Scope, { visible, mean, spread }: Coding): (rows: Rows) => void {
  if (visible === 'binary') return () => undefined;
  const shift = scope.copy(
    'f32',
    mean.map((value) => -value),
  );
  const factors = scope.copy(
    'f32',
    spread.map((value) => 1 / value),
  );
  return (rows) => {
    addBias(rows, shift);
    scaleColumns(rows, factors);
  };
}

/** The listed rows of `all`, as a machine's data. */
export function visibleData(
  scope: Scope,
  all: Rows,
  rows: Int32Array,
  coding: Coding,
): VisibleData {
  const encode = bindCoding(scope, coding);
  return { rows, fill: (out, list) => encode(pickRows(out, all, list)) };
}

/** The layer that does to plain values what `layer` does to coded ones. */
export function takingPlain(
  { weights, bias }: Layer,
  { mean, spread }: Omit<Coding, 'visible'>,
): Layer {
  return withScope((scope) => {
    const scaled = copyRows(scope, weights);
    scaleRows(
      scaled,
      spread.map((value) => 1 / value),
    );
    const shift = productOf(scope, copyRows(scope, asRow(mean)), scaled).data.read();
    return { weights: readRows(scaled), bias: bias.map((value, i) => value - shift[i]) };
  });
}

/** The reverse of `takingPlain`. */
export function takingCoded(layer: Layer, { mean, spread }: Coding): Layer {
  return takingPlain(layer, {
    mean: mean.map((value, i) => -value / spread[i]),
    spread: spread.map((value) => 1 / value),
  });
}
