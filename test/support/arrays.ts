import { expect } from 'vitest';
import { Random } from '../../src/linalg/random.js';

export const PRECISIONS = [
  { name: 'Float32', Floats: Float32Array, epsilon: 2 ** -23 },
  { name: 'Float64', Floats: Float64Array, epsilon: 2 ** -52 },
];

/** Seeded settings for fast-check. */
export const PROPERTY = { seed: 1, numRuns: 40 };

export function normals(length, seed, Floats = Float64Array) {
  const random = new Random(seed, 99);
  return Floats.from({ length }, () => random.normal());
}

/** Readings plus normal noise that no change to the library's own detector can alter. */
export function withNoise(readings, deviation, seed) {
  const random = new Random(seed, 100);
  return readings.map((value) => value + deviation * random.normal());
}

export const range = (length) => Array.from({ length }, (_, i) => i);

export function innerProduct(a, b) {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

export function mean(values) {
  let total = 0;
  for (const value of values) total += value;
  return total / values.length;
}

export function std(values) {
  const centre = mean(values);
  return Math.sqrt(mean(Float64Array.from(values, (value) => (value - centre) ** 2)));
}

export function correlation(a, b) {
  const [meanA, meanB] = [mean(a), mean(b)];
  return (
    mean(Float64Array.from(a, (value, i) => (value - meanA) * (b[i] - meanB))) / (std(a) * std(b))
  );
}

/** |actual − expected| / |expected|, or the plain distance from a zero vector. Safe at any scale. */
export function relativeError(actual, expected) {
  expect(actual.length).toBe(expected.length);
  let unit = 0;
  for (const value of expected) unit = Math.max(unit, Math.abs(value));
  let [distance, size] = [0, 0];
  for (let i = 0; i < expected.length; i++) {
    distance += ((actual[i] - expected[i]) / (unit || 1)) ** 2;
    size += (expected[i] / (unit || 1)) ** 2;
  }
  return Math.sqrt(distance / (size || 1));
}

export function expectClose(actual, expected, tolerance) {
  expect(relativeError(actual, expected)).toBeLessThanOrEqual(tolerance);
}

/** A·x by the definition. */
export function slowProduct({ rows, cols, data }, x) {
  return Float64Array.from({ length: rows }, (_, row) =>
    innerProduct(data.slice(row * cols, (row + 1) * cols), x),
  );
}

export function transposed({ rows, cols, data }) {
  return {
    rows: cols,
    cols: rows,
    data: data.map((_, i) => data[(i % rows) * cols + Math.floor(i / rows)]),
  };
}
