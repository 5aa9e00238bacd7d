// Reads a table's rows, from the first row of data to the end of the text.
import { describe, FormatError } from '../../core/errors.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import { withScope } from '../../wasm/scope.js';
import { isOrdinary } from '../readings/series.js';
import type { Doubt } from '../readings/table.js';
import { kindOf, parseCell } from './cells.js';
import type { Dialect } from './dialect.js';
import { classifyRow, SKIP_HINT, type Pattern } from './layout.js';
import { commentIn, nameLine, rowAt, splitCells } from './lines.js';
import { createScanner } from './scan.js';

const SETTLE_HINT = 'If no reading is lost there, delete the line or set `expected`.';

export class Body {
  rows = 0;
  data = new Float64Array(0);
  /** Where each row starts in the text. */
  starts = new Int32Array(0);
  /** Whether every cell holds an ordinary number, as each that the scanner reads does. */
  whole: boolean;

  /** Where the first empty row and the first row of words since the last row of data start. */
  #empty: number | undefined;
  #words: number | undefined;
  /** Whether a blank line comes before those words, as it does before a footer. */
  #setApart = false;
  /** Where each run of empty rows between rows of data starts. */
  readonly #breaks: number[] = [];

  constructor(
    private readonly text: string,
    start: number,
    private readonly pattern: Pattern,
    private readonly dialect: Dialect,
  ) {
    this.whole = pattern.every((kind) => kind === 'value');
    withScope((scope) => {
      const scan = createScanner(scope, text, pattern, dialect);
      for (let at = start; at < text.length;) {
        const scanned = scan(at);
        if (scanned) this.#add(scanned.values, scanned.starts.subarray(0, -1));
        at = scanned?.starts.at(-1) ?? this.#readRow(at);
      }
    });
    this.data = this.data.subarray(0, this.rows * pattern.length);
  }

  get doubts(): Doubt[] {
    const doubts: Doubt[] = [];
    const doubleSpaced = this.rows > 2 && this.#breaks.length === this.rows - 1;
    if (this.#breaks.length > 0 && !doubleSpaced) {
      const error = new FormatError(
        nameLine(this.text, this.#breaks[0]),
        'numbers',
        'an empty row among them',
        SETTLE_HINT,
      );
      doubts.push({ error, settledByAxis: true });
    }
    if (this.#words !== undefined && !this.#setApart) {
      doubts.push({
        error: this.#wrongLine(this.#words, 'numbers', SETTLE_HINT),
        settledByAxis: false,
      });
    }
    return doubts;
  }

  #wrongLine(at: number, expected: string, hint?: string): FormatError {
    return new FormatError(
      nameLine(this.text, at),
      expected,
      describe(rowAt(this.text, at).trimEnd()),
      hint,
    );
  }

  /** Reads a row of any kind, and returns where the next starts. */
  #readRow(at: number): number {
    const { pattern, dialect } = this;
    const cols = pattern.length;
    const row = rowAt(this.text, at);
    const next = at + row.length + 1;
    if (commentIn(row) !== undefined) return next;
    const cells = splitCells(row, dialect.delimiter);
    const kind = classifyRow(cells, pattern, dialect.delimiter);
    if (kind === 'blank') {
      // Where rows have separators, a lost reading leaves them behind.
      if (cols === 1 || cells.length > 1) this.#empty ??= at;
      this.#setApart ||= this.#words === undefined;
    } else if (kind !== 'data') {
      this.#words ??= at;
    } else if (
      cells.length < cols ||
      cells.slice(cols).some((cell) => /\d/.test(cell) && kindOf(cell) === 'value')
    ) {
      const expected = `${cols} ${cols === 1 ? 'cell' : 'cells'}, like the other rows`;
      throw this.#wrongLine(at, expected, this.rows === 0 ? SKIP_HINT : undefined);
    } else {
      const values = pattern.map((kind, col) =>
        kind === 'word' ? NaN : parseCell(cells[col], dialect),
      );
      this.whole &&= values.every(isOrdinary);
      this.#add(values, [at]);
    }
    return next;
  }

  #add(values: ArrayLike<number>, starts: ArrayLike<number>): void {
    if (this.#words !== undefined)
      throw this.#wrongLine(this.#words, 'numbers, like the lines around it', SKIP_HINT);
    if (this.#empty !== undefined) this.#breaks.push(this.#empty);
    this.#empty = undefined;
    this.#setApart = false;
    if (this.rows + starts.length > this.starts.length)
      this.#grow(this.rows + starts.length, starts[starts.length - 1]);
    this.data.set(values, this.rows * this.pattern.length);
    this.starts.set(starts, this.rows);
    this.rows += starts.length;
  }

  /** Makes room for the rows that the whole text should hold, judging by those up to `at`. */
  #grow(rows: number, at: number): void {
    const cols = this.pattern.length;
    checkLimit('text', rows * cols, LIMITS.values, 'values');
    const likely = Math.min((1.25 * rows * this.text.length) / (at + 1), 64 * rows);
    const capacity = Math.floor(
      Math.min(likely, LIMITS.values / cols, this.text.length / cols + 1),
    );
    const [data, starts] = [new Float64Array(capacity * cols), new Int32Array(capacity)];
    data.set(this.data);
    starts.set(this.starts);
    [this.data, this.starts] = [data, starts];
  }
}
