// Finds where a table's numbers start, below whatever a person or an instrument wrote above them.
import { describe, FormatError } from '../../core/errors.js';
import type { Doubt } from '../readings/table.js';
import { kindOf, type CellKind } from './cells.js';
import { commentIn, nameLine, rowAt, splitCells, type Delimiter } from './lines.js';
import type { Sample, SampledRow } from './sample.js';

/** The kinds of the cells in a typical row of data, up to its last value. */
export type Pattern = CellKind[];

export const SKIP_HINT = 'If the numbers start further down, set `skipLines`.';

/** The pattern that holds most of the sample's values. "Name, value" lines count for little. */
export function findPattern(sample: Sample, rows: SampledRow[]): Pattern {
  const weights = new Map<string, number>();
  let [best, most] = [[] as Pattern, 0];
  for (const { cells, count } of rows) {
    const kinds = cells.map(kindOf);
    const pattern = kinds.slice(0, kinds.lastIndexOf('value') + 1);
    const values = pattern.filter((kind) => kind === 'value').length;
    const key = pattern.join();
    const weight = (weights.get(key) ?? 0) + count * values * (pattern[0] === 'word' ? 0.1 : 1);
    weights.set(key, weight);
    if (weight > 0 && weight >= most) [best, most] = [pattern, weight];
  }
  if (most === 0)
    throw new FormatError(
      'text',
      'a table of numbers',
      rows.length > 0 ? `only lines such as ${describe(sample.lines().at(-1))}` : 'none',
    );
  return best;
}

const SUMMARY = /^(?:total|sum|mean|average|min|max)\W*$/i;

/** `mixed` is words among values, as in "Sample rate,1000": a setting, or a damaged row. */
export type RowKind = 'blank' | 'text' | 'mixed' | 'data';

export function classifyRow(cells: string[], pattern: Pattern, delimiter: Delimiter): RowKind {
  const kinds = cells.map(kindOf);
  if (kinds.every((kind) => kind === 'blank')) return 'blank';
  if (!kinds.some((kind, i) => kind === 'value' && pattern[i] === 'value')) {
    const stamped =
      kinds[0] === 'stamp' && pattern[0] === 'stamp' && kinds.length >= pattern.length;
    return stamped ? 'data' : 'text';
  }
  // Tektronix writes its settings beside the first rows, further to the left than this looks.
  const beside = pattern[0] === 'blank' && pattern[1] !== 'value';
  const labelled =
    kinds[0] === 'word' && !beside && (pattern[0] !== 'word' || SUMMARY.test(cells[0]));
  const sentence = delimiter === ' ' && kinds.length !== pattern.length && kinds.includes('word');
  const setting = pattern[0] === 'word' && kinds.lastIndexOf('value') + 1 < pattern.length / 2;
  return labelled || sentence || setting ? 'mixed' : 'data';
}

export interface Heading {
  /** Where the first row of data starts. */
  start: number;
  /** The rows that may name the columns: the names, then perhaps their units. */
  headers: string[][];
  /** For a row that touches the data, and may be a damaged part of it. */
  doubt?: Doubt;
}

/** pandas names its columns 0, 1, ... and leaves the name of its index empty. */
function isNumberedHeader([first, ...rest]: string[]): boolean {
  return first === '' && rest.every((cell, i) => cell === String(i));
}

export function readHeading(
  text: string,
  start: number,
  pattern: Pattern,
  delimiter: Delimiter,
): Heading {
  let headers: string[][] = [];
  let doubtful: { at: number; settledByAxis: boolean } | undefined;
  while (start < text.length) {
    const row = rowAt(text, start);
    const comment = commentIn(row);
    const cells = splitCells(comment ?? row, delimiter);
    const numbered = pattern[0] === 'value' && cells.length > 1 && isNumberedHeader(cells);
    const kind =
      comment !== undefined || numbered ? 'text' : classifyRow(cells, pattern, delimiter);
    // A row such as "-,-" is units, if an axis shows that it is no row of lost readings.
    const units = kind === 'data' && pattern.length > 1 && headers.length === 1 && !/\d/.test(row);
    if (kind === 'data' && (!units || doubtful)) break;
    doubtful = units || kind === 'mixed' ? { at: start, settledByAxis: units } : undefined;
    const named = pattern.every((cell, i) => cell !== 'value' || i === 0 || cells[i]);
    const fits = delimiter !== ' ' || cells.length === pattern.length;
    if (kind !== 'blank' && cells.some(Boolean)) {
      if (named && fits) headers = [...headers.slice(-1), cells];
      else if (pattern.length === 1) headers = [[cells.join(' ')]];
    }
    start += row.length + 1;
  }
  if (!doubtful) return { start, headers };
  const { at, settledByAxis } = doubtful;
  const error = new FormatError(
    nameLine(text, at),
    'a header or a row of numbers',
    describe(rowAt(text, at)),
    SKIP_HINT,
  );
  return { start, headers, doubt: { error, settledByAxis } };
}
