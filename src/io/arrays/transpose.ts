import type { WasmArray } from '../../wasm/array.js';
import { transposeValues } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';
import { bandsOf } from '../bands.js';
import { bytesOf, newArray } from '../bytes.js';
import { longAxes, sizeOf, zerosLike, type NdArray, type TypedNumbers } from './nd-array.js';

/** Each row of a tile costs a call to copy, so a square one is large. A thin one fits in the cache. */
const [SQUARE_TILE_BYTES, THIN_TILE_BYTES] = [2 ** 22, 2 ** 16];

/** Kernels that change values in place as they pass. They get whole vectors of 16 bytes. */
export interface Conversions {
  before?: (values: WasmArray<'u8'>) => void;
  after?: (values: WasmArray<'u8'>) => void;
}

/** Copies `count` runs of `length` bytes, whose starts are a step apart. */
function copyRuns(
  to: Uint8Array,
  toStep: number,
  from: Uint8Array,
  fromStep: number,
  count: number,
  length: number,
): void {
  if (toStep === fromStep) return to.set(from.subarray(0, count * length));
  for (let i = 0; i < count; i++)
    to.set(from.subarray(i * fromStep, i * fromStep + length), i * toStep);
}

/** Transposes each `rows` x `cols` matrix in `bytes`, whose values have `size` bytes, into `out`. */
export function transposeBytesInto(
  out: Uint8Array,
  bytes: Uint8Array,
  size: number,
  rows: number,
  cols: number,
  { before, after }: Conversions = {},
): void {
  if (bytes.length === 0) return;
  const matrices = bytes.length / (size * rows * cols);
  // A tile is several whole matrices, or a part of one.
  const [side, thin] = [Math.sqrt(SQUARE_TILE_BYTES / size), THIN_TILE_BYTES / size];
  const tileRows = Math.min(rows, Math.floor(Math.max(side, thin / cols)));
  const tileCols = Math.min(cols, Math.floor(Math.max(side, thin / rows)));
  const together = Math.min(matrices, Math.max(1, Math.floor(thin / (rows * cols))));
  const room = 16 * Math.ceil((together * tileRows * tileCols * size) / 16);
  withScope((scope) => {
    const tile = scope.allocate('u8', room);
    const turned = rows === 1 || cols === 1 ? tile : scope.allocate('u8', room);
    for (const [first, count] of bandsOf(matrices, together)) {
      for (const [left, width] of bandsOf(cols, tileCols)) {
        for (const [top, height] of bandsOf(rows, tileRows)) {
          const from = bytes.subarray(((first * rows + top) * cols + left) * size);
          const to = out.subarray(((first * cols + left) * rows + top) * size);
          copyRuns(tile.view(), width * size, from, cols * size, count * height, width * size);
          before?.(tile);
          if (turned !== tile) transposeValues(turned, tile, size, count, height, width);
          after?.(turned);
          copyRuns(to, rows * size, turned.view(), height * size, count * width, height * size);
        }
      }
    }
  });
}

/** Transposes each of the `rows` x `cols` matrices that `data` holds one after another. */
export function transpose<Data extends TypedNumbers>(data: Data, rows: number, cols: number): Data {
  if (rows === 1 || cols === 1 || data.length === 0) return data;
  const out = zerosLike(data, data.length);
  transposeBytesInto(bytesOf(out), bytesOf(data), data.BYTES_PER_ELEMENT, rows, cols);
  return out;
}

/** Writes an array with its axes in the opposite order, which also swaps row- and column-major. */
export function reverseAxesInto(
  out: Uint8Array,
  bytes: Uint8Array,
  size: number,
  shape: readonly number[],
  conversions?: Conversions,
): void {
  const axes = longAxes(shape);
  // Each pass moves the last of the axes that are left in front of the others.
  while (axes.length > 2) {
    const [last, moved] = [axes.pop() as number, newArray(Uint8Array, bytes.length)];
    transposeBytesInto(moved, bytes, size, sizeOf(axes), last);
    bytes = moved;
  }
  transposeBytesInto(out, bytes, size, axes[0] ?? 1, axes[1] ?? 1, conversions);
}

export function reverseAxes({ shape, data, im }: NdArray): NdArray {
  const reverse = (values: TypedNumbers): TypedNumbers => {
    if (longAxes(shape).length < 2) return values;
    const out = zerosLike(values, values.length);
    reverseAxesInto(bytesOf(out), bytesOf(values), values.BYTES_PER_ELEMENT, shape);
    return out;
  };
  return { shape: shape.toReversed(), data: reverse(data), ...(im && { im: reverse(im) }) };
}
