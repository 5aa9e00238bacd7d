// The readings of one picture or of a batch, as the classifiers take them.
import { checkFinite, checkMatrix, checkNumbers } from '../../core/check-arrays.js';
import { ArgumentRangeError } from '../../core/errors.js';
import { typeName, type Matrix, type Numbers } from '../../core/types.js';

/** The readings of several pictures: a row, or an array, for each. */
export type ReadingBatch = Matrix<Numbers> | readonly Numbers[];

export function isBatch(readings: Numbers | ReadingBatch): readings is ReadingBatch {
  return Array.isArray(readings)
    ? typeof readings[0] === 'object'
    : typeName(readings) === 'Object';
}

/** The reading vectors, which must each have `length` values. They may share the caller's memory. */
export function splitReadings(
  readings: Numbers | ReadingBatch,
  length: number,
  name = 'readings',
): readonly Numbers[] {
  const checked = (label: string, row: unknown): Numbers =>
    checkNumbers(label, row, length, 'They must come from the camera that it was trained for.');
  if (!isBatch(readings)) return [checked(name, readings)];
  if (!('data' in readings)) return Array.from(readings, (row, i) => checked(`${name}[${i}]`, row));
  const { rows, cols, data } = checkMatrix(name, readings);
  if (cols !== length) {
    const hint =
      rows === length ? "Each picture's readings must be a row: transpose the matrix." : undefined;
    throw new ArgumentRangeError(`${name}.cols`, String(length), String(cols), hint);
  }
  const values = Array.isArray(data) ? new Float64Array(data) : (data as Float64Array);
  return Array.from({ length: rows }, (_, i) => values.subarray(i * cols, (i + 1) * cols));
}

/** The same, where every value must be finite. */
export function readingRows(
  readings: Numbers | ReadingBatch,
  length: number,
  name = 'readings',
): readonly Numbers[] {
  const rows = splitReadings(readings, length, name);
  if (!isBatch(readings)) checkFinite(name, readings);
  else if ('data' in readings) checkFinite(`${name}.data`, readings.data);
  else rows.forEach((row, i) => checkFinite(`${name}[${i}]`, row));
  return rows;
}
