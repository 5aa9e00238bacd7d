import { transposeBytes } from '../wasm/kernels.js';
import { withScope } from '../wasm/scope.js';
import { bytesOf } from './bytes.js';
import { sizeOf, zerosLike, type NdArray, type TypedNumbers } from './nd-array.js';

const TILE = 64;

/** Masks are bytes, and large, so they get a kernel. It takes a band of columns at a time. */
function transposeMasks(out: Uint8Array, data: Uint8Array, rows: number, cols: number): void {
  withScope((scope) => {
    const [source, band] = [scope.allocate('u8', rows * cols), scope.allocate('u8', rows * TILE)];
    for (let base = 0; base < data.length; base += rows * cols) {
      source.set(data.subarray(base, base + rows * cols));
      for (let left = 0; left < cols; left += TILE) {
        const col = Math.min(left, cols - TILE);
        transposeBytes(band, source.subarray(col), cols, rows, TILE);
        out.set(band.view(), base + col * rows);
      }
    }
  });
}

/** Transposes each of the `rows` x `cols` matrices that `data` holds one after another. */
export function transpose<Data extends TypedNumbers>(data: Data, rows: number, cols: number): Data {
  if (rows === 1 || cols === 1 || data.length === 0) return data;
  const out = zerosLike(data, data.length);
  if (data.BYTES_PER_ELEMENT === 1 && Math.min(rows, cols) >= TILE) {
    transposeMasks(bytesOf(out), bytesOf(data), rows, cols);
    return out;
  }
  for (let base = 0; base < data.length; base += rows * cols) {
    for (let top = 0; top < rows; top += TILE) {
      const bottom = Math.min(top + TILE, rows);
      for (let col = 0; col < cols; col++) {
        for (let row = top; row < bottom; row++)
          out[base + col * rows + row] = data[base + row * cols + col];
      }
    }
  }
  return out;
}

/** The array with its axes in the opposite order, which also swaps row- and column-major. */
export function reverseAxes({ shape, data, im }: NdArray): NdArray {
  const reverse = (values: TypedNumbers): TypedNumbers => {
    // Each pass moves the last of the axes that are left in front of the others.
    for (let axis = shape.length - 1; axis > 0; axis--) {
      values = transpose(values, sizeOf(shape.slice(0, axis)), shape[axis]);
    }
    return values;
  };
  return { shape: shape.toReversed(), data: reverse(data), ...(im && { im: reverse(im) }) };
}

export function fromColumnMajor(array: NdArray): NdArray {
  return reverseAxes({ ...array, shape: array.shape.toReversed() });
}
