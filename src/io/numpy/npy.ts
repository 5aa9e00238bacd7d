// https://numpy.org/doc/stable/reference/generated/numpy.lib.format.html
import { checkChoice } from '../../core/check.js';
import { describe, FormatError } from '../../core/errors.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import type { Numbers } from '../../core/types.js';
import {
  byteWidth,
  ELEMENT_TYPES,
  elementTypeOf,
  isStoredType,
  readElements,
  type ElementType,
  type StoredType,
} from '../arrays/elements.js';
import {
  checkArray,
  checkedSize,
  checkShape,
  zerosLike,
  type NdArray,
} from '../arrays/nd-array.js';
import { transpose } from '../arrays/transpose.js';
import {
  bytesOf,
  checkBytes,
  concatenate,
  damaged,
  tagAt,
  tagBytes,
  take,
  textOf,
  viewOf,
  type Bytes,
} from '../bytes.js';

const MAGIC = '\x93NUMPY';
const KINDS: Record<string, string> = { b: 'uint', u: 'uint', i: 'int', f: 'float', c: 'float' };

/** NumPy takes any name of a type here, and other programs write some of these. */
const ALIASES: Record<string, string> = {
  '?': 'b1',
  bool: 'b1',
  b: 'i1',
  B: 'u1',
  h: 'i2',
  H: 'u2',
  i: 'i4',
  I: 'u4',
  q: 'i8',
  Q: 'u8',
  e: 'f2',
  f: 'f4',
  d: 'f8',
  F: 'c8',
  D: 'c16',
};

/** The type that `dtype` names, if it is one of plain numbers. */
function numbersOf(dtype: string): NpyHeader['numbers'] {
  const name = dtype.replace(/^[<>|=]/, '');
  const little = !dtype.startsWith('>');
  if (isStoredType(name)) return { type: name, little, complex: false };
  const code = Object.hasOwn(ALIASES, name) ? ALIASES[name] : name;
  if (!/^(b1|[uif]\d|c8|c16)$/.test(code)) return undefined;
  const complex = code[0] === 'c';
  const type = `${KINDS[code[0]]}${Number(code.slice(1)) * (complex ? 4 : 8)}`;
  return isStoredType(type) ? { type, little, complex } : undefined;
}

export interface NpyHeader {
  shape: number[];
  columnMajor: boolean;
  /** NumPy's name for the type, such as `<f8`. */
  dtype: string;
  /** Left out for text, objects, records and dates. */
  numbers?: { type: StoredType; little: boolean; complex: boolean };
}

/** Where the header's text starts and ends, from the first 12 bytes. */
export function npyHeaderSpan(name: string, bytes: Uint8Array): [number, number] {
  if (tagAt(bytes, 0, 6) !== MAGIC) throw new FormatError(name, 'an npy file', 'something else');
  const view = viewOf(take(name, bytes, 0, 12));
  const version = bytes[6];
  if (version < 1 || version > 3) throw new FormatError(name, 'version 1 to 3', String(version));
  const [start, length] =
    version === 1 ? [10, view.getUint16(8, true)] : [12, view.getUint32(8, true)];
  if (length > 2 ** 20) throw damaged(name, `a header of ${length} bytes`);
  return [start, start + length];
}

const FIELDS = {
  descr: /['"]descr['"]\s*:\s*['"]?([^'"]+)/,
  fortran_order: /['"]fortran_order['"]\s*:\s*(True|False)/,
  shape: /['"]shape['"]\s*:\s*\(([\d\s,L]*)\)/,
};

export function readNpyHeader(name: string, bytes: Uint8Array): NpyHeader {
  const [start, end] = npyHeaderSpan(name, bytes);
  const text = textOf(take(name, bytes, start, end - start));
  const field = (key: keyof typeof FIELDS): string => {
    const match = FIELDS[key].exec(text);
    if (!match) throw damaged(name, `no ${key} in its header`);
    return match[1];
  };
  const dtype = field('descr');
  const columnMajor = field('fortran_order') === 'True';
  const shape = (field('shape').match(/\d+/g) ?? []).map(Number);
  checkLimit(name, shape.length, LIMITS.dimensions, 'dimensions');
  return { shape, columnMajor, dtype, numbers: numbersOf(dtype) };
}

export function readNpy(name: string, bytes: Uint8Array): NdArray {
  const { shape, columnMajor, dtype, numbers } = readNpyHeader(name, bytes);
  if (!numbers) {
    const found = dtype.startsWith('[') ? 'a record array' : `dtype ${describe(dtype)}`;
    throw new FormatError(
      name,
      'an array of plain numbers',
      found,
      'Save it with a dtype such as float64.',
    );
  }
  const size = checkedSize(name, shape);
  const start = npyHeaderSpan(name, bytes)[1];
  const body = take(name, bytes, start, size * byteWidth(numbers.type) * (numbers.complex ? 2 : 1));
  if (start + body.length < bytes.length) {
    throw damaged(name, `${bytes.length - start - body.length} bytes follow the array`);
  }
  const { type, little, complex } = numbers;
  if (!complex)
    return { shape, data: readElements(body, type, little, columnMajor ? shape : undefined) };
  // The real and imaginary parts are one more axis, which runs fastest.
  const parts = readElements(body, type, little, columnMajor ? [2, ...shape] : [2, size]);
  return { shape, data: parts.slice(0, size), im: parts.slice(size) };
}

/**
 * Reads a NumPy `.npy` file of numbers. Booleans become bytes, float16 becomes Float32, and 64-bit
 * integers become Float64. The data of an array of 1 MiB or more may be a view of `bytes`.
 */
export function decodeNpy(bytes: Bytes): NdArray {
  return readNpy('npy file', checkBytes(bytes));
}

function header(shape: readonly number[], dtype: string): Uint8Array<ArrayBuffer> {
  const tuple = shape.length === 1 ? `${shape[0]},` : shape.join(', ');
  const fields = `{'descr': '${dtype}', 'fortran_order': False, 'shape': (${tuple}), }`;
  const length = Math.ceil((fields.length + 11) / 64) * 64 - 10;
  const lengthBytes = String.fromCharCode(length & 255, length >> 8);
  return tagBytes(`${MAGIC}\x01\0${lengthBytes}${fields.padEnd(length - 1)}\n`);
}

/**
 * The start of an `.npy` file. Follow it with the bytes of the values in row-major order, to write
 * an array that is too large to hold at once.
 */
export function encodeNpyHeader(
  shape: readonly number[],
  type: ElementType,
): Uint8Array<ArrayBuffer> {
  const width = byteWidth(checkChoice('type', type, ELEMENT_TYPES));
  return header(checkShape('shape', shape), `${width === 1 ? '|' : '<'}${type[0]}${width}`);
}

/** The header and the body of an npy file, which are joined only once, in a file or an archive. */
export function npyParts({ shape, data, im }: NdArray): Uint8Array[] {
  const type = elementTypeOf(data);
  if (!im) return [encodeNpyHeader(shape, type), bytesOf(data)];
  const parts =
    type === 'float32' ? zerosLike(data, 2 * data.length) : new Float64Array(2 * data.length);
  parts.set(data);
  parts.set(im, data.length);
  const dtype = `<c${2 * parts.BYTES_PER_ELEMENT}`;
  return [header(shape, dtype), bytesOf(transpose(parts, 2, data.length))];
}

/** Writes a NumPy `.npy` file in the type of the data. Plain numbers are written as a vector. */
export function encodeNpy(array: NdArray<Numbers> | Numbers): Uint8Array<ArrayBuffer> {
  return concatenate(npyParts(checkArray('array', array)));
}

/** Text as one string of UTF-8 bytes, which NumPy reads without pickle. */
export function npyTextParts(text: string): Uint8Array[] {
  const body = new TextEncoder().encode(text);
  return [header([], `|S${body.length}`), body];
}

export function readNpyText(name: string, bytes: Uint8Array): string {
  const { dtype } = readNpyHeader(name, bytes);
  if (!dtype.startsWith('|S'))
    throw new FormatError(name, 'a string of bytes', `dtype ${describe(dtype)}`);
  return textOf(bytes.subarray(npyHeaderSpan(name, bytes)[1]));
}
