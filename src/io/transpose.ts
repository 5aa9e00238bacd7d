import { bytesOf, viewOf } from './bytes.js';
import { sizeOf, zerosLike, type NdArray, type TypedNumbers } from './nd-array.js';

const TILE = 64;

/** Moves a tile of bytes as 4x4 squares, a word at a time: masks are bytes, and large. */
function transposeBytes(
  out: DataView,
  to: number,
  rows: number,
  data: DataView,
  from: number,
  cols: number,
  height: number,
  width: number,
): void {
  for (let col = 0; col < width; col += 4) {
    for (let row = 0; row < height; row += 4) {
      const source = from + row * cols + col;
      const a = data.getInt32(source, true);
      const b = data.getInt32(source + cols, true);
      const c = data.getInt32(source + 2 * cols, true);
      const d = data.getInt32(source + 3 * cols, true);
      const abEven = (a & 0xff00ff) | ((b & 0xff00ff) << 8);
      const cdEven = (c & 0xff00ff) | ((d & 0xff00ff) << 8);
      const abOdd = ((a >> 8) & 0xff00ff) | (b & ~0xff00ff);
      const cdOdd = ((c >> 8) & 0xff00ff) | (d & ~0xff00ff);
      const target = to + col * rows + row;
      out.setInt32(target, (abEven & 0xffff) | (cdEven << 16), true);
      out.setInt32(target + rows, (abOdd & 0xffff) | (cdOdd << 16), true);
      out.setInt32(target + 2 * rows, (abEven >>> 16) | (cdEven & ~0xffff), true);
      out.setInt32(target + 3 * rows, (abOdd >>> 16) | (cdOdd & ~0xffff), true);
    }
  }
}

function transposeTile(
  out: TypedNumbers,
  to: number,
  rows: number,
  data: TypedNumbers,
  from: number,
  cols: number,
  height: number,
  width: number,
): void {
  for (let col = 0; col < width; col++) {
    for (let row = 0; row < height; row++)
      out[to + col * rows + row] = data[from + row * cols + col];
  }
}

/** Transposes each of the `rows` x `cols` matrices that `data` holds one after another. */
export function transpose<Data extends TypedNumbers>(data: Data, rows: number, cols: number): Data {
  if (rows === 1 || cols === 1) return data;
  const out = zerosLike(data, data.length);
  const [outView, view] = [viewOf(bytesOf(out)), viewOf(bytesOf(data))];
  for (let base = 0; base < data.length; base += rows * cols) {
    for (let left = 0; left < cols; left += TILE) {
      for (let top = 0; top < rows; top += TILE) {
        const [height, width] = [Math.min(TILE, rows - top), Math.min(TILE, cols - left)];
        const [to, from] = [base + left * rows + top, base + top * cols + left];
        if (data.BYTES_PER_ELEMENT === 1 && (height | width) % 4 === 0) {
          transposeBytes(outView, to, rows, view, from, cols, height, width);
        } else transposeTile(out, to, rows, data, from, cols, height, width);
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
