// Checks on the shapes of arrays. Their values are checked as they enter WASM memory, where that
// is several times faster: see `Scope.input`.
import { checkInteger, checkObject } from './check.js';
import { ArgumentRangeError, ArgumentTypeError, describe } from './errors.js';
import { checkLimit, LIMITS } from './limits.js';
import { typeName, type Matrix, type Numbers, type Raster, type Size } from './types.js';

/** A buffer that was transferred, as to a worker, looks empty. Node 20 has no `detached` to ask. */
export function checkAttached(name: string, data: ArrayBufferView | ArrayBuffer): void {
  if (data.byteLength > 0) return;
  try {
    new Uint8Array(ArrayBuffer.isView(data) ? data.buffer : data);
  } catch {
    throw new ArgumentTypeError(name, 'an array with its data', 'one whose buffer was transferred');
  }
}

/** Checks for an array of numbers, of exactly `length` values if that is given. */
export function checkNumbers(
  name: string,
  values: unknown,
  length?: number,
  hint?: string,
): Numbers {
  const plain = Array.isArray(values);
  if (!plain && !(ArrayBuffer.isView(values) && /^(Float|Int|Uint)/.test(typeName(values)))) {
    throw new ArgumentTypeError(name, 'an array of numbers', describe(values));
  }
  if (!plain) checkAttached(name, values);
  const numbers = values as Numbers;
  if (length !== undefined && numbers.length !== length) {
    throw new ArgumentRangeError(name, `${length} values`, String(numbers.length), hint);
  }
  checkLimit(name, numbers.length, LIMITS.values, 'values');
  const index = plain ? values.findIndex((value) => typeof value !== 'number') : -1;
  if (index >= 0)
    throw new ArgumentTypeError(`${name}[${index}]`, 'a number', describe(numbers[index]));
  return numbers;
}

/** The error for `values[index]`, which is not finite, or too large for the working precision. */
export function nonFiniteError(name: string, values: Numbers, index: number): Error {
  const expected = Number.isFinite(values[index])
    ? 'a number that Float32 can hold'
    : 'a finite number';
  return new ArgumentRangeError(`${name}[${index}]`, expected, describe(values[index]));
}

/** For values that stay in JavaScript. */
export function checkFinite(name: string, values: Numbers): void {
  for (let index = 0; index < values.length; index++) {
    if (!Number.isFinite(values[index])) throw nonFiniteError(name, values, index);
  }
}

function firstWrongIndex(indices: Int32Array, numbers: Numbers, below: number): number {
  for (let i = 0; i < indices.length; i++)
    if (indices[i] !== numbers[i] || indices[i] < 0 || indices[i] >= below) return i;
  return -1;
}

/** Checks for integers from 0 to `below` − 1, and returns a copy of them. */
export function checkIndices(
  name: string,
  values: unknown,
  below: number,
  length?: number,
): Int32Array {
  const numbers = checkNumbers(name, values, length);
  const indices = new Int32Array(numbers);
  const wrong = firstWrongIndex(indices, numbers, below);
  if (wrong >= 0) checkInteger(`${name}[${wrong}]`, numbers[wrong], { min: 0, max: below - 1 });
  return indices;
}

/** Checks the size of a picture, and returns its number of pixels. */
export function checkSize(width: unknown, height: unknown, prefix = ''): number {
  const pixels =
    checkInteger(`${prefix}width`, width, { min: 1 }) *
    checkInteger(`${prefix}height`, height, { min: 1 });
  checkLimit(`${prefix}width x ${prefix}height`, pixels, LIMITS.pixels, 'pixels');
  return pixels;
}

/** Checks a picture, and returns it with `channels` filled in. */
export function checkRaster<Data extends Numbers>(
  name: string,
  raster: Raster<Data>,
): Required<Raster<Data>> {
  const {
    width,
    height,
    channels = 1,
    data,
  } = checkObject(name, raster, 'a Raster { width, height, data }');
  const pixels = checkSize(width, height, `${name}.`);
  checkInteger(`${name}.channels`, channels, { min: 1 });
  checkNumbers(`${name}.data`, data, pixels * channels);
  return { width, height, channels, data };
}

/** `whose` goes before the expected size in the message. */
export function checkSameSize(name: string, got: Size, { width, height }: Size, whose = ''): void {
  if (got.width === width && got.height === height) return;
  const expected = `${whose}${width}x${height} pixels`;
  throw new ArgumentRangeError(name, expected, `${got.width}x${got.height}`);
}

export function checkMatrix<Data extends Numbers>(
  name: string,
  matrix: Matrix<Data>,
): Matrix<Data> {
  const { rows, cols, data } = checkObject(name, matrix, 'a Matrix { rows, cols, data }');
  const values =
    checkInteger(`${name}.rows`, rows, { min: 1 }) * checkInteger(`${name}.cols`, cols, { min: 1 });
  checkLimit(name, values, LIMITS.values, 'values');
  checkNumbers(`${name}.data`, data, values);
  return { rows, cols, data };
}

/** Checks for a tree in which a root has −1 and every other node follows its parent. Returns a copy. */
export function checkParents(name: string, values: unknown, length?: number): Int32Array {
  const parents = checkNumbers(name, values, length);
  for (let node = 0; node < parents.length; node++) {
    const parent = parents[node];
    if (!(Number.isInteger(parent) && parent >= -1 && parent < node))
      checkInteger(`${name}[${node}]`, parent, { min: -1, below: node });
  }
  return new Int32Array(parents);
}
