// The user's own masks.
import { checkMatrix } from '../../core/check-arrays.js';
import { ArgumentRangeError } from '../../core/errors.js';
import { extremesOf } from '../../core/statistics.js';
import { typeName, type Matrix, type Numbers } from '../../core/types.js';
import { withScope } from '../../wasm/scope.js';
import type { Family } from '../patterns.js';
import type { Readout } from '../spec.js';
import { resolveCount } from './count.js';
import { densePatterns } from './dense-patterns.js';

/** A copy of the first `length` values. Bytes stay bytes, which keeps a saved capture small. */
function firstValues(data: Numbers, length: number): Uint8Array | Int8Array | Float32Array {
  const first = ArrayBuffer.isView(data) ? data.subarray(0, length) : data.slice(0, length);
  const Bytes = { Uint8Array, Int8Array }[typeName(data)];
  return Bytes
    ? new Bytes(first)
    : withScope((scope) => scope.input('masks.data', 'f32', first).read());
}

/** Whether the masks go below 0. Any that a readout must shift or invert have to stay within ±1. */
function isSigned(data: Numbers, readout: Readout): boolean {
  const [low, high] = extremesOf(data);
  if ((low < 0 || readout === 'paired') && Math.max(-low, high) > 1) {
    const expected = `values from 0 to 1, or from -1 to 1, for the ${readout} readout`;
    throw new ArgumentRangeError('masks', expected, `${low} to ${high}`);
  }
  return low < 0;
}

export const custom: Family = {
  options: ['masks', 'blockSize'],

  resolve(options, pixels) {
    const { rows, cols, data } = checkMatrix('masks', options.masks as Matrix<Numbers>);
    if (cols !== pixels) {
      const hint = rows === pixels ? 'Each mask must be a row: transpose the matrix.' : undefined;
      throw new ArgumentRangeError(
        'masks.cols',
        `${pixels}, one for each pixel${options.blockSize ? ' of a tile' : ''}`,
        String(cols),
        hint,
      );
    }
    const count = resolveCount(options, pixels, rows, true);
    return { count, masks: { rows: count, cols, data: firstValues(data, count * cols) } };
  },

  peak: ({ masks, readout }) => Number(isSigned((masks as Matrix<Numbers>).data, readout)),

  patterns({ masks }) {
    const { rows, cols, data } = masks as Matrix<ReturnType<typeof firstValues>>;
    return densePatterns(rows, cols, (out, k) =>
      out.set(data.subarray(k * cols, k * cols + out.length)),
    );
  },
};
