import type { FormatError } from '../core/errors.js';
import type { TypedNumbers } from './nd-array.js';

/** Something left out of a table that may have been a reading. */
export interface Doubt {
  error: FormatError;
  /** Whether an index or time column would show that it was not. */
  settledByAxis: boolean;
}

/** Rows of cells, from a text file or from an array. */
export interface Table {
  rows: number;
  cols: number;
  /** Row-major, with NaN in a cell that holds no number. */
  data: TypedNumbers;
  /** The columns that are meant to hold numbers. */
  numeric: number[];
  /** What the headers call a column, if there are any. */
  namesOf: (col: number) => string[];
  /** The word at the start of a row, if there is one. */
  labelOf: (row: number) => string[];
  /** The error for a cell that is not what was `expected`. It says where the cell is. */
  fault: (row: number, col: number, expected: string) => FormatError;
  /** For a cell after the first row's numbers, which may be one that could not be read. */
  unread?: FormatError;
  doubts: Doubt[];
}

/** Instruments that speak SCPI write 9.9E37 for an overload and 9.91E37 for no result. */
function isOverload(value: number): boolean {
  return value === 9.9e37 || value === -9.9e37 || value === 9.91e37;
}

export function numberAt({ data, cols, fault }: Table, row: number, col: number): number {
  const value = data[row * cols + col];
  if (!Number.isFinite(value)) throw fault(row, col, 'a finite number');
  if (isOverload(value))
    throw fault(row, col, "a number that is not an instrument's mark for an overload");
  return value;
}

/** Every column from the first numeric one on, so that an empty one between them is a gap. */
export function numericSpan({ numeric, cols }: Table): number[] {
  return Array.from({ length: cols - numeric[0] }, (_, i) => numeric[0] + i);
}
