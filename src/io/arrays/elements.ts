// Numbers as files store them. Typed arrays are little-endian wherever WebAssembly runs.
import { float16ToFloat32 } from 'npyjs';
import { typeName } from '../../core/types.js';
import type { WasmArray } from '../../wasm/array.js';
import { gather, swapBytes, widenIntegers } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';
import { bandLength, bandsOf } from '../bands.js';
import { newArray } from '../bytes.js';
import { longAxes, type TypedNumbers } from './nd-array.js';
import { reverseAxesInto, transposeBytesInto } from './transpose.js';

export const ELEMENT_ARRAYS = {
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  float32: Float32Array,
  float64: Float64Array,
};

/**
 * The types that a typed array of numbers can hold.
 * @useDeclaredType
 */
export type ElementType = keyof typeof ELEMENT_ARRAYS;
export const ELEMENT_TYPES = Object.keys(ELEMENT_ARRAYS) as ElementType[];

/** These three are widened on reading. */
export type StoredType = ElementType | 'float16' | 'int64' | 'uint64';

export function isStoredType(name: string): name is StoredType {
  return /^(u?int(8|16|32|64)|float(16|32|64))$/.test(name);
}

export function elementTypeOf(data: TypedNumbers): ElementType {
  return typeName(data).replace('Array', '').toLowerCase() as ElementType;
}

export function byteWidth(type: StoredType): number {
  return type.endsWith('8') ? 1 : Number(type.slice(-2)) / 8;
}

export function byteSwapped(bytes: Uint8Array, width: number): Uint8Array {
  if (width === 1) return bytes;
  const out = new Uint8Array(bytes.length);
  transposeBytesInto(out, bytes, width, 1, 1, { before: (values) => swapBytes(values, width) });
  return out;
}

/** out[i] = table[indices[i]], for indices that are all in the table. */
export function lookUp(out: Float32Array, table: WasmArray<'f32'>, indices: TypedNumbers): void {
  withScope((scope) => {
    const most = bandLength(out.length);
    const [band, values] = [scope.zeros('i32', most), scope.allocate('f32', most)];
    for (const [start, length] of bandsOf(out.length, most)) {
      gather(values, table, band.set(indices.subarray(start, start + length)));
      out.set(values.view().subarray(0, length), start);
    }
  });
}

function widenHalves(halves: Uint16Array): Float32Array {
  const out = new Float32Array(halves.length);
  withScope((scope) => {
    const table = scope.resident(['float16'], (owner) =>
      owner.copy(
        'f32',
        new Float32Array(2 ** 16).map((_, bits) => float16ToFloat32(bits)),
      ),
    );
    lookUp(out, table, halves);
  });
  return out;
}

/** Copying more than this takes as long as reading the file did. */
const SHARE_FROM_BYTES = 2 ** 20;

/**
 * The numbers in `bytes`. If those are an array in column-major order, `shape` puts them in
 * row-major order. A large array that needs no change is a view of the bytes.
 */
export function readElements(
  bytes: Uint8Array,
  type: StoredType,
  little = true,
  shape?: readonly number[],
): TypedNumbers {
  const width = byteWidth(type);
  const count = bytes.length / width;
  const swapped = !little && width > 1;
  const wide = type === 'int64' || type === 'uint64';
  if (swapped || wide || (shape && longAxes(shape).length > 1)) {
    const out = newArray(Uint8Array, bytes.length);
    reverseAxesInto(out, bytes, width, shape?.toReversed() ?? [count], {
      before(values) {
        if (wide) widenIntegers(values, type === 'int64', little);
        else if (swapped) swapBytes(values, width);
      },
    });
    bytes = out;
  } else if (bytes.length < SHARE_FROM_BYTES || bytes.byteOffset % width !== 0) {
    // `slice` would fill the new array with zeros first.
    bytes = new Uint8Array(bytes);
  }
  const buffer = bytes.buffer as ArrayBuffer;
  return type === 'float16'
    ? widenHalves(new Uint16Array(buffer, bytes.byteOffset, count))
    : new ELEMENT_ARRAYS[wide ? 'float64' : type](buffer, bytes.byteOffset, count);
}
