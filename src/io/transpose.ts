import { sizeOf, zerosLike, type NdArray, type TypedNumbers } from './nd-array.js';

const TILE = 64;

/** Transposes each of the `rows` x `cols` matrices that `data` holds one after another. */
export function transpose<Data extends TypedNumbers>(data: Data, rows: number, cols: number): Data {
  if (rows === 1 || cols === 1) return data;
  const out = zerosLike(data, data.length);
  for (let base = 0; base < data.length; base += rows * cols) {
    for (let top = 0; top < rows; top += TILE) {
      const bottom = Math.min(top + TILE, rows);
      for (let col = 0; col < cols; col++) {
        for (let row = top; row < bottom; row++) {
          out[base + col * rows + row] = data[base + row * cols + col];
        }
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
