// A convolutional layer: filters, the largest of each 2x2 cell, a bias and rectifiers. On the way
// back, the patch around each pixel is copied into a row, which makes the gradients matrix products.
import type { Matrix } from '../../core/types.js';
import { someRows, sumRows, transposeInto, transposeOf } from '../../linalg/block.js';
import { sparseProduct } from '../../linalg/sparse-product.js';
import type { Pixels } from '../../wasm/array.js';
import {
  addPixelPatches,
  convolveAndPool,
  copyPixelPatches,
  unpoolLargest,
} from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';
import type { Shape } from '../inputs/examples.js';
import { allocateRows, type Rows } from '../inputs/rows.js';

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

/** The kernel takes this many filters at a time. */
const FILTER_GROUP = 8;

/** Fills in `winners`, the corner that each output came from, and `outputs`. */
export function convolve(layer: Convolution<Pixels>, [inputs, winners, outputs]: Rows[]): void {
  const { width, height, channels, size, weights, bias } = layer;
  const { rows, cols } = weights;
  withScope((scope) => {
    const [line, run] = [(width + size - 1) * channels, size * channels];
    const framed = scope.zeros('f32', line * (height + size - 1));
    const offsets = new Int32Array(rows).map(
      (_, k) => 4 * (Math.floor(k / run) * line + (k % run)),
    );
    const taps = scope.copy('i32', offsets);
    const stride = FILTER_GROUP * Math.ceil(cols / FILTER_GROUP);
    const filled = stride === cols ? weights.data : scope.zeros('f32', rows * stride);
    if (stride > cols)
      transposeInto({ rows, cols, stride, data: filled }, transposeOf(scope, weights));
    for (let i = 0; i < inputs.rows; i++) {
      const [pooled, corners, picture] = [outputs, winners, inputs].map((A) =>
        A.data.part(i, A.cols),
      );
      convolveAndPool(
        taps,
        pooled,
        corners,
        picture,
        framed,
        filled,
        bias,
        width,
        height,
        channels,
        size >> 1,
        cols,
      );
    }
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
    const pixels = width * height;
    const most = Math.min(inputs.rows, Math.ceil(GROUP_VALUES / (pixels * weights.rows)));
    const room = [weights.rows, cols, weights.rows].map((each) =>
      allocateRows(scope, most * pixels, each),
    );
    room[0].data.fill(0);
    for (let first = 0; first < inputs.rows; first += most) {
      const count = Math.min(most, inputs.rows - first);
      // A row for each pixel of the group.
      const [patches, responses, patchErrors] = room.map((rows) => someRows(rows, count * pixels));
      const of = (batch: Rows): Pixels => someRows(batch, count, first).data;
      copyPixelPatches(of(inputs), patches.data, width, height, channels, size);
      unpoolLargest(of(errors), of(winners), responses.data, width, height, cols);
      sparseProduct(byFilter, responses, patches, { transposeA: true, beta: 1 });
      if (!inputErrors) continue;
      sparseProduct(patchErrors, responses, weights, { transposeB: true });
      addPixelPatches(of(inputErrors).fill(0), patchErrors.data, width, height, channels, size);
    }
    transposeInto(gradient.weights, byFilter);
  });
}
