// Seeded inputs for the sweep's cases.
import type { Matrix, Raster } from 'sparsight';
import { Random } from '../../src/linalg/random.js';

export type FloatArrayType = Float32ArrayConstructor | Float64ArrayConstructor;

export function normals<Type extends FloatArrayType = Float32ArrayConstructor>(
  length: number,
  seed = 1,
  Values: Type = Float32Array as Type,
): InstanceType<Type> {
  const random = new Random(seed);
  const values = new Values(length);
  for (let i = 0; i < length; i++) values[i] = random.normal();
  return values as InstanceType<Type>;
}

export function gaussianMatrix(
  rows: number,
  cols: number,
  seed = 1,
  Values: FloatArrayType = Float32Array,
): Matrix {
  return { rows, cols, data: normals(rows * cols, seed, Values) };
}

export function noisePicture(width: number, height: number, seed = 1, channels = 1): Raster {
  return { width, height, channels, data: normals(width * height * channels, seed) };
}
