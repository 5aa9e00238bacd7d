// What both ways to design masks share: a start, rounding to ±1, and the camera at the end.
import { createCamera, type Camera } from '../../camera/camera.js';
import { someRows } from '../../linalg/block.js';
import type { Random } from '../../linalg/random.js';
import { fillNormal, rms } from '../../linalg/vector.js';
import type { Pixels } from '../../wasm/array.js';
import { affine, clamp, maxAbs } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import type { Shape } from '../inputs/examples.js';
import { allocateRows, type Rows } from '../inputs/rows.js';

export interface MaskPlan {
  count: number;
  /** Whether every value must be +1 or −1. */
  signs: boolean;
  readout: 'signed' | 'paired';
}

/** `count` masks: the given ones, and random ones of their size where the pictures gave too few. */
export function completeMasks(scope: Scope, some: Rows, count: number, random: Random): Rows {
  const masks = allocateRows(scope, count, some.cols);
  masks.data.set(some.data);
  const rest = fillNormal(someRows(masks, count - some.rows, some.rows).data, random);
  affine(rest, rms(some.data), rest, 0);
  return masks;
}

/** out = ±1, with the sign of x. Zero counts as positive. */
export function signsOf(out: Pixels, x: Pixels): void {
  affine(out, 1e30, x, 1);
  clamp(out, out, -1, 1);
}

/** The largest magnitude in each row. */
export function peaksOf({ rows, cols, data }: Rows): Float32Array {
  return new Float32Array(rows).map((_, row) => maxAbs(data.part(row, cols)) || 1);
}

/** The camera that shows each mask divided by its peak, and so with all the light that it can. */
export function cameraFor(
  { width, height }: Shape,
  masks: Rows,
  { signs, readout }: MaskPlan,
): Camera {
  const { rows, cols } = masks;
  const peaks = peaksOf(masks);
  const values = masks.data.read().map((value, i) => value / peaks[Math.floor(i / cols)]);
  const data = signs ? new Int8Array(values) : values;
  return createCamera({ width, height, readout, masks: { rows, cols, data } });
}
