import { checkNumbers } from '../../core/check-arrays.js';
import { checkInteger, checkObject } from '../../core/check.js';
import { ArgumentTypeError, describe } from '../../core/errors.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import { typeName, type Numbers } from '../../core/types.js';
import { newArray } from '../bytes.js';

/** The typed arrays in which a file's values come back. */
export type TypedNumbers = Exclude<Numbers, readonly number[] | Uint8ClampedArray>;

/** An array of any number of dimensions, in row-major order: the last index runs fastest. */
export interface NdArray<Data = TypedNumbers> {
  /** The length of each axis. */
  shape: number[];
  /** The values, or their real parts. */
  data: Data;
  /** The imaginary parts of complex values. */
  im?: Data;
}

/** An array in a file of several, which is unpacked only when it is read. */
export interface Variable {
  name: string;
  shape: number[];
  read: () => NdArray;
}

export function sizeOf(shape: readonly number[]): number {
  return shape.reduce((size, length) => size * length, 1);
}

/** A shape without its axes of length 1, which MATLAB gives to every vector. */
export function longAxes(shape: readonly number[]): number[] {
  return shape.filter((length) => length !== 1);
}

/** The number of values in a shape that a file claims, if that is within the limit. */
export function checkedSize(name: string, shape: readonly number[]): number {
  checkLimit(name, shape.length, LIMITS.dimensions, 'dimensions');
  checkLimit(name, sizeOf(shape.map((length) => length || 1)), LIMITS.values, 'values');
  return sizeOf(shape);
}

export function describeShape(shape: readonly number[]): string {
  return shape.join('x') || '1';
}

export function checkShape(name: string, shape: readonly number[]): number[] {
  checkLimit(name, checkNumbers(name, shape).length, LIMITS.dimensions, 'dimensions');
  return [...shape].map((length, axis) => checkInteger(`${name}[${axis}]`, length, { min: 0 }));
}

function typed(values: Numbers): TypedNumbers {
  if (Array.isArray(values)) return new Float64Array(values);
  return typeName(values) === 'Uint8ClampedArray'
    ? new Uint8Array(values)
    : (values as TypedNumbers);
}

/** Checks an array that is to be written. Plain numbers are a vector. */
export function checkArray(name: string, array: NdArray<Numbers> | Numbers): NdArray {
  if (Array.isArray(array) || ArrayBuffer.isView(array)) {
    const data = typed(checkNumbers(name, array));
    return { shape: [data.length], data };
  }
  const given = checkObject(name, array as NdArray<Numbers>, 'numbers or { shape, data }');
  const shape = checkShape(`${name}.shape`, given.shape);
  const data = typed(checkNumbers(`${name}.data`, given.data, checkedSize(`${name}.shape`, shape)));
  if (given.im === undefined) return { shape, data };
  const im = typed(checkNumbers(`${name}.im`, given.im, data.length));
  if (typeName(im) !== typeName(data)) {
    throw new ArgumentTypeError(`${name}.im`, `a ${typeName(data)}, like data`, describe(im));
  }
  return { shape, data, im };
}

export function zerosLike<Data extends TypedNumbers>(model: Data, length: number): Data {
  return newArray(model.constructor as new (length: number) => Data, length);
}

/** Refuses to read so many arrays at once. */
export function checkTotalSize(variables: readonly Variable[]): void {
  const total = variables.reduce((size, { shape }) => size + sizeOf(shape), 0);
  checkLimit('the arrays in the file', total, LIMITS.values, 'values');
}

export function readAll(variables: readonly Variable[]): Record<string, NdArray> {
  checkTotalSize(variables);
  return Object.fromEntries(variables.map(({ name, read }) => [name, read()]));
}
