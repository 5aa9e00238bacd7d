import { checkChoice, checkInteger } from '../../core/check.js';
import { describe, FormatError } from '../../core/errors.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import { tagAt, textOf } from '../bytes.js';
import type { Table } from '../readings/table.js';
import { Body } from './body.js';
import type { Decimal } from './cells.js';
import { findDelimiter, findNotation } from './dialect.js';
import { findPattern, readHeading } from './layout.js';
import { DELIMITERS, lineEnd, nameLine, rowAt, splitCells, type Delimiter } from './lines.js';
import { sampleLines } from './sample.js';

/** For text files. Each is found from the file if it is left out. */
export interface TextOptions {
  /** What separates the cells. A space stands for any run of spaces and tabs. */
  delimiter?: Delimiter;
  /** The decimal mark. */
  decimal?: Decimal;
  /** How many lines at the top to pass over. */
  skipLines?: number;
}

function toText(bytes: Uint8Array): string {
  checkLimit('text', bytes.length, LIMITS.textBytes, 'bytes');
  if (['\xff\xfe', '\xfe\xff'].includes(tagAt(bytes, 0, 2))) {
    throw new FormatError('text', 'UTF-8', 'UTF-16', 'Save the file again as UTF-8.');
  }
  let text = textOf(bytes).trimEnd();
  if (!text.includes('\n')) text = text.replaceAll('\r', '\n');
  // A list as Python, MATLAB or JSON prints it.
  return text.startsWith('[') && text.indexOf(']') === text.length - 1 ? text.slice(1, -1) : text;
}

export function readTable(bytes: Uint8Array, options: TextOptions): Table {
  if (options.delimiter !== undefined) checkChoice('delimiter', options.delimiter, DELIMITERS);
  if (options.decimal !== undefined) checkChoice('decimal', options.decimal, ['.', ',']);
  const skipLines = checkInteger('skipLines', options.skipLines ?? 0, { min: 0 });
  const text = toText(bytes);
  let top = 0;
  for (let line = 0; line < skipLines && top < text.length; line++) top = lineEnd(text, top) + 1;

  const sample = sampleLines(text, top);
  const { decimal, delimiter = findDelimiter(sample, decimal) } = options;
  const sampled = sample.examples.map(({ line, count }) => ({
    cells: splitCells(line, delimiter),
    count,
  }));
  const notation = decimal ? { decimal, grouped: true } : findNotation(sampled, delimiter);
  const dialect = { delimiter, decimal: notation.decimal, grouped: notation.grouped };
  const pattern = findPattern(sample, sampled);
  const { start, headers, doubt } = readHeading(text, top, pattern, delimiter);
  const { rows, data, starts, doubts, whole } = new Body(text, start, pattern, dialect);
  if (rows === 0) {
    const found = `only lines such as ${describe(sample.lines().at(-1)?.trim())}`;
    throw new FormatError('text', 'a table of numbers', found, 'Units belong in the header.');
  }
  if (doubt) doubts.unshift(doubt);

  const cellsOf = (row: number): string[] => splitCells(rowAt(text, starts[row]), delimiter);
  const fault: Table['fault'] = (row, col, expected) => {
    const cell = cellsOf(row)[col];
    const place =
      nameLine(text, starts[row]) + (col > 0 || pattern.length > 1 ? `, column ${col}` : '');
    return new FormatError(place, expected, cell ? describe(cell) : 'an empty cell');
  };
  const unread = cellsOf(0).findIndex(
    (cell, col) => col >= pattern.length && (cell || headers.at(-1)?.[col]),
  );
  return {
    rows,
    cols: pattern.length,
    data,
    numeric: pattern.map((_, col) => col).filter((col) => pattern[col] === 'value'),
    namesOf: (col) => headers.map((cells) => cells[col]).filter(Boolean),
    labelOf: (row) => (pattern[0] === 'word' ? cellsOf(row).slice(0, 1) : []),
    fault,
    unread: unread < 0 ? undefined : fault(0, unread, 'a plain number'),
    doubts,
    whole,
  };
}
