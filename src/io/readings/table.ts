import type { FormatError } from '../../core/errors.js';
import type { TypedNumbers } from '../arrays/nd-array.js';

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
  /** Set if every cell is known to hold an ordinary number. */
  whole?: boolean;
}
