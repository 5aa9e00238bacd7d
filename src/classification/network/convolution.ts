// A convolutional layer: filters, the largest of each 2x2 cell, a bias and rectifiers. The patch
// around each pixel is copied into a row, which makes both passes matrix products.
import type { Matrix } from '../../core/types.js';
import { transposeInto } from '../../linalg/block.js';
import { matrixProduct } from '../../linalg/product.js';
import { sparseProduct } from '../../linalg/sparse-product.js';
import type { Pixels } from '../../wasm/array.js';
import {
  addPixelPatches,
  copyPixelPatches,
  poolLargest,
  rectifyUnits,
  unpoolLargest,
} from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';
import type { Shape } from '../inputs/examples.js';
import { allocateRows, someRows, sumRows, type Rows } from '../inputs/rows.js';

/**
 * A convolutional layer. The shape is that of its input, which has each pixel's channels side
 * by side, as its output has.
 */
export interface Convolution<Data = Float32Array> extends Shape {
  /** The side of a filter, which is odd. Beyond the picture's edge there are zeros. */
  size: number;
  /** A column for each filter, with its values line by line, pixel by pixel, channel by channel. */
  weights: Matrix<Data>;
  /** One for each filter. */
  bias: Data;
}

/** Pictures go through in groups whose patches hold about this many values, which stay in the cache. */
const GROUP_VALUES = 2 ** 16;

export function pooledShape({ width, height }: Shape, channels: number): Shape {
  return { width: Math.ceil(width / 2), height: Math.ceil(height / 2), channels };
}

/** One group of pictures, with a row for each of its pixels in `patches` and `responses`. */
interface Group {
  /** Its part of a batch. */
  of: (batch: Rows) => Pixels;
  patches: Rows;
  responses: Rows;
  /** Room of the same shape as `patches`. */
  spare: Rows;
}

function eachGroup(layer: Convolution<Pixels>, inputs: Rows, visit: (group: Group) => void): void {
  const { width, height, channels, size, weights } = layer;
  const pixels = width * height;
  const most = Math.min(inputs.rows, Math.ceil(GROUP_VALUES / (pixels * weights.rows)));
  withScope((scope) => {
    const room = [weights.rows, weights.cols, weights.rows].map((cols) =>
      allocateRows(scope, most * pixels, cols),
    );
    room[0].data.fill(0);
    for (let first = 0; first < inputs.rows; first += most) {
      const count = Math.min(most, inputs.rows - first);
      const [patches, responses, spare] = room.map((rows) => someRows(rows, count * pixels));
      const of = (batch: Rows): Pixels => someRows(batch, count, first).data;
      copyPixelPatches(of(inputs), patches.data, width, height, channels, size);
      visit({ of, patches, responses, spare });
    }
  });
}

/** Fills in `winners`, the corner that each output came from, and `outputs`. */
export function convolve(layer: Convolution<Pixels>, [inputs, winners, outputs]: Rows[]): void {
  const { width, height, weights, bias } = layer;
  eachGroup(layer, inputs, ({ of, patches, responses }) => {
    matrixProduct(responses, patches, weights);
    poolLargest(of(outputs), of(winners), responses.data, width, height, weights.cols);
    rectifyUnits(of(outputs), bias, weights.cols, 0);
  });
}

/**
 * From `errors`, the loss's gradient in the rectifiers' inputs, fills in `gradient`, and
 * `inputErrors` if they are wanted. Pooling and the rectifiers leave most of the errors zero.
 */
export function convolveBack(
  layer: Convolution<Pixels>,
  [inputs, winners]: Rows[],
  errors: Rows,
  gradient: Convolution<Pixels>,
  inputErrors?: Rows,
): void {
  const { width, height, channels, size, weights } = layer;
  const { cols } = weights;
  sumRows(gradient.bias, { rows: errors.data.length / cols, cols, data: errors.data });
  withScope((scope) => {
    const byFilter = allocateRows(scope, cols, weights.rows);
    byFilter.data.fill(0);
    eachGroup(layer, inputs, ({ of, patches, responses, spare }) => {
      unpoolLargest(of(errors), of(winners), responses.data, width, height, cols);
      sparseProduct(byFilter, responses, patches, { transposeA: true, beta: 1 });
      if (!inputErrors) return;
      sparseProduct(spare, responses, weights, { transposeB: true });
      addPixelPatches(of(inputErrors).fill(0), spare.data, width, height, channels, size);
    });
    transposeInto(gradient.weights, byFilter);
  });
}
