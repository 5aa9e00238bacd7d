import { checkChoice, checkInteger } from '../../core/check.js';
import { describe, FormatError } from '../../core/errors.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import { tagAt } from '../bytes.js';
import type { Doubt, Table } from '../table.js';
import { kindOf, parseCell, type Decimal } from './cells.js';
import { findDialect, type Dialect } from './dialect.js';
import { classifyRow, findPattern, readHeading, SKIP_HINT, type Pattern } from './layout.js';
import {
  commentIn,
  DELIMITERS,
  lineEnd,
  nameLine,
  rowAt,
  sampleLines,
  splitCells,
  type Delimiter,
} from './lines.js';
import { scanNumbers } from './scan.js';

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
  let text = new TextDecoder().decode(bytes).trimEnd();
  if (text.includes('\r')) text = text.replace(/\r\r?\n|\r/g, '\n');
  // A list as Python, MATLAB or JSON prints it.
  return text.startsWith('[') && text.indexOf(']') === text.length - 1 ? text.slice(1, -1) : text;
}

interface Body {
  rows: number;
  data: Float64Array;
  /** Where each row starts in the text. */
  starts: Int32Array;
  doubts: Doubt[];
}

function readBody(text: string, start: number, pattern: Pattern, dialect: Dialect): Body {
  const { delimiter } = dialect;
  const cols = pattern.length;
  const wrongLine = (at: number, expected: string, hint?: string): FormatError =>
    new FormatError(nameLine(text, at), expected, describe(rowAt(text, at)), hint);

  // A row takes at least a character for each cell, and one more is tried before it is refused.
  let lines = 1;
  for (let at = lineEnd(text, start); at < text.length; at = lineEnd(text, at + 1)) lines++;
  const capacity = Math.min(lines, Math.ceil((text.length - start) / cols) + 1);
  checkLimit('text', capacity * cols, LIMITS.values, 'values');
  const [data, starts] = [new Float64Array(capacity * cols), new Int32Array(capacity)];

  const plain = pattern.every((kind) => kind === 'value' || kind === 'blank');
  let [rows, breaks] = [0, 0];
  // The first empty row and the first row of words since the last row of data, or -1.
  let [empty, words] = [-1, -1];
  let firstBreak = -1;
  let wordsTouchData = false;
  for (let at = start, end: number; at < text.length; at = end + 1) {
    end = lineEnd(text, at);
    if (!plain || scanNumbers(text, at, end, dialect, data, rows * cols, cols) === 0) {
      const row = rowAt(text, at);
      end = at + row.length;
      if (commentIn(row) !== undefined) continue;
      const cells = splitCells(row, delimiter);
      let numbers = 0;
      for (let col = 0; col < Math.min(cols, cells.length); col++) {
        const value = (data[rows * cols + col] = parseCell(cells[col], dialect));
        if (pattern[col] === 'value' && !Number.isNaN(value)) numbers++;
      }
      const kind =
        numbers > 0 && !plain && pattern[0] === 'stamp' && /^\d/.test(row)
          ? 'data'
          : classifyRow(cells, pattern, delimiter);
      if (kind === 'blank') {
        // Where rows have separators, a lost reading leaves them behind.
        if (empty < 0 && (cols === 1 || cells.length > 1)) empty = at;
        if (words < 0) wordsTouchData = false;
        continue;
      }
      if (kind !== 'data') {
        if (words < 0) words = at;
        continue;
      }
      if (cells.length < cols || cells.slice(cols).some((cell) => kindOf(cell) === 'value')) {
        throw wrongLine(
          at,
          `${cols} ${cols === 1 ? 'cell' : 'cells'}, like the other rows`,
          rows === 0 ? SKIP_HINT : undefined,
        );
      }
    }
    if (words >= 0) throw wrongLine(words, 'numbers, like the lines around it', SKIP_HINT);
    if (empty >= 0 && breaks++ === 0) firstBreak = empty;
    empty = -1;
    wordsTouchData = true;
    starts[rows++] = at;
  }

  const doubts: Doubt[] = [];
  const settle = 'If no reading is lost there, delete the line or set `expected`.';
  const doubleSpaced = rows > 2 && breaks === rows - 1;
  if (breaks > 0 && !doubleSpaced) {
    const error = new FormatError(
      nameLine(text, firstBreak),
      'numbers',
      'an empty row among them',
      settle,
    );
    doubts.push({ error, settledByAxis: true });
  }
  if (words >= 0 && wordsTouchData)
    doubts.push({ error: wrongLine(words, 'numbers', settle), settledByAxis: false });
  return { rows, data: data.subarray(0, rows * cols), starts, doubts };
}

export function readTable(bytes: Uint8Array, options: TextOptions): Table {
  if (options.delimiter !== undefined) checkChoice('delimiter', options.delimiter, DELIMITERS);
  if (options.decimal !== undefined) checkChoice('decimal', options.decimal, ['.', ',']);
  const skipLines = checkInteger('skipLines', options.skipLines ?? 0, { min: 0 });
  const text = toText(bytes);
  let top = 0;
  for (let line = 0; line < skipLines && top < text.length; line++) top = lineEnd(text, top) + 1;

  const sample = sampleLines(text, top);
  const dialect = findDialect(sample, options);
  const { delimiter } = dialect;
  const pattern = findPattern(sample, delimiter);
  const { start, headers, doubt } = readHeading(text, top, pattern, delimiter);
  const { rows, data, starts, doubts } = readBody(text, start, pattern, dialect);
  if (rows === 0) throw new FormatError('text', 'a table of numbers', 'none');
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
    numeric: pattern.flatMap((kind, col) => (kind === 'value' ? col : [])),
    namesOf: (col) => headers.flatMap((cells) => cells[col] || []),
    labelOf: (row) => (pattern[0] === 'word' ? cellsOf(row).slice(0, 1) : []),
    fault,
    unread: unread < 0 ? undefined : fault(0, unread, 'a plain number'),
    doubts,
  };
}
