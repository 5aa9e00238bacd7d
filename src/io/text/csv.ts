import { checkOptions } from '../../core/check.js';
import type { NdArray } from '../arrays/nd-array.js';
import { checkBytes, type Bytes } from '../bytes.js';
import { columnSeries, copySeries } from '../readings/series.js';
import { readTable, type TextOptions } from './read-table.js';

/** What `decodeCsv` gives, but its data may be the start of a longer array. */
export function readNumberTable(bytes: Uint8Array, options: TextOptions): NdArray<Float64Array> {
  const table = readTable(bytes, options);
  if (table.doubts.length > 0) throw table.doubts[0].error;
  const { rows, numeric } = table;
  const cols = table.cols - numeric[0];
  if (table.whole) return { shape: [rows, cols], data: table.data as Float64Array };
  const data = new Float64Array(rows * cols);
  for (let col = 0; col < cols; col++)
    copySeries(columnSeries(table, numeric[0] + col), data.subarray(col), cols);
  return { shape: [rows, cols], data };
}

/**
 * Reads a CSV or whitespace-separated table of numbers as an array of rows x columns. Titles,
 * headers, comments, and labels at the left are passed over. A gap is an error that names its line.
 */
export function decodeCsv(bytes: Bytes, options: TextOptions = {}): NdArray<Float64Array> {
  checkOptions(options, ['delimiter', 'decimal', 'skipLines']);
  const { shape, data } = readNumberTable(checkBytes(bytes), options);
  return { shape, data: new Float64Array(data) };
}
