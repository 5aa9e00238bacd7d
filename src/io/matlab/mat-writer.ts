import { deflate } from '#zlib';
import { checkBoolean, checkObject, checkOptions } from '../../core/check.js';
import { ArgumentRangeError, describe } from '../../core/errors.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import type { Numbers } from '../../core/types.js';
import { elementTypeOf, type ElementType } from '../arrays/elements.js';
import { checkArray, type NdArray, type TypedNumbers } from '../arrays/nd-array.js';
import { reverseAxesInto } from '../arrays/transpose.js';
import { bytesOf, concatenate, tagBytes, totalLength, type Part } from '../bytes.js';
import type { ArchiveOptions } from '../numpy/npz.js';
import * as MAT from './mat-format.js';

const HEADER = `${'MATLAB 5.0 MAT-file, written by sparsight'.padEnd(124)}\0\x01IM`;

function words(...values: number[]): Uint8Array {
  // To ask for the buffer of a small typed array takes longer than this.
  const bytes = new Uint8Array(4 * values.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = values[at >> 2] >>> (8 * (at & 3));
  return bytes;
}

/** The parts of an element, which are joined only once, in the file. */
function element(type: number, body: Part[]): Part[] {
  const length = totalLength(body);
  const padding = type === MAT.COMPRESSED_ELEMENT ? 0 : -length & 7;
  return [words(type, length), ...body, new Uint8Array(padding)];
}

function codeOf(codes: typeof MAT.NUMBER_CLASSES, type: ElementType): number {
  let code = 1;
  while (codes[code] !== type) code++;
  return code;
}

/** An element of numbers, in column-major order. */
function numbers(values: TypedNumbers, shape: number[]): Part[] {
  const writeTo = (out: Uint8Array): void =>
    reverseAxesInto(out, bytesOf(values), values.BYTES_PER_ELEMENT, shape);
  return element(codeOf(MAT.NUMBER_ELEMENTS, elementTypeOf(values)), [
    { length: values.byteLength, writeTo },
  ]);
}

function matrix(name: string, { shape, data, im }: NdArray): Part[] {
  if (!/^[A-Za-z]\w{0,62}$/.test(name))
    throw new ArgumentRangeError('arrays', 'names that MATLAB allows', describe(name));
  const [rows = 1, cols = 1, ...more] = shape;
  const flags = codeOf(MAT.NUMBER_CLASSES, elementTypeOf(data)) | (im ? MAT.COMPLEX_FLAG : 0);
  return element(MAT.MATRIX_ELEMENT, [
    ...element(codeOf(MAT.NUMBER_ELEMENTS, 'uint32'), [words(flags, 0)]),
    ...element(codeOf(MAT.NUMBER_ELEMENTS, 'int32'), [words(rows, cols, ...more)]),
    ...element(codeOf(MAT.NUMBER_ELEMENTS, 'int8'), [tagBytes(name)]),
    ...numbers(data, shape),
    ...(im ? numbers(im, shape) : []),
  ]);
}

/** Writes named arrays as a MATLAB level 5 file. A vector becomes a column. */
export function encodeMat(
  arrays: Record<string, NdArray<Numbers> | Numbers>,
  options: ArchiveOptions = {},
): Uint8Array<ArrayBuffer> {
  const { compress = false } = checkOptions(options, ['compress']);
  checkBoolean('compress', compress);
  let size = MAT.HEADER_BYTES;
  const entries = Object.entries(checkObject('arrays', arrays));
  checkLimit('arrays', entries.length, LIMITS.variables, 'arrays');
  const variables = entries.flatMap(([name, given]) => {
    const array = checkArray(name, given);
    checkLimit(
      'arrays',
      (size += 512 + array.data.byteLength * (array.im ? 2 : 1)),
      LIMITS.fileBytes,
      'bytes',
    );
    return compress
      ? element(MAT.COMPRESSED_ELEMENT, [deflate(concatenate(matrix(name, array)), 'zlib')])
      : matrix(name, array);
  });
  return concatenate([tagBytes(HEADER), ...variables]);
}
