// A table as several series of numbers: its columns, or its rows if it lies on its side.
import { describe, FormatError } from '../../core/errors.js';
import type { TypedNumbers } from '../arrays/nd-array.js';
import type { Table } from './table.js';

export interface Series {
  /** The column's or row's place in the table, from 0. */
  place: number;
  names: string[];
  length: number;
  /** Value i is `data[start + i * stride]`, and NaN in a gap. */
  data: TypedNumbers;
  start: number;
  stride: number;
  fault: (i: number, expected: string) => FormatError;
}

export function columnSeries(table: Table, col: number): Series {
  return {
    place: col,
    names: table.namesOf(col),
    length: table.rows,
    data: table.data,
    start: col,
    stride: table.cols,
    fault: (row, expected) => table.fault(row, col, expected),
  };
}

export function rowSeries(table: Table, row: number): Series {
  const [first] = table.numeric;
  return {
    place: row,
    names: table.labelOf(row),
    length: table.cols - first,
    data: table.data,
    start: row * table.cols + first,
    stride: 1,
    fault: (i, expected) => table.fault(row, first + i, expected),
  };
}

/** Instruments that speak SCPI write 9.9E37 for an overload and 9.91E37 for no result. */
export function isOrdinary(value: number): boolean {
  const size = Math.abs(value);
  return size < 9.9e37 || (size < Infinity && size !== 9.9e37 && value !== 9.91e37);
}

/** Copies a series to every `step`th place of `out` that is still 0. A gap there is an error. */
export function copySeries(series: Series, out: Float64Array, step: number): void {
  const { length, data, start, stride, fault } = series;
  for (let i = 0; i < length; i++) {
    if (out[i * step] !== 0) continue;
    const value = (out[i * step] = data[start + i * stride]);
    if (isOrdinary(value)) continue;
    if (!Number.isFinite(value)) throw fault(i, 'a finite number');
    throw fault(i, "a number that is not an instrument's mark for an overload");
  }
}

const AXIS_NAME =
  /^(?:t|time\w*|seconds?|index|idx|[ikn#]|no|nr|number|samples?|sequence|step|mask|pattern|x|x.axis|x_value)\b/i;

/** Readings that never fall over so many steps are not readings. */
const SURELY_AN_AXIS = 12;

export function hasAxisName({ names }: Pick<Series, 'names'>): boolean {
  return names.some((name) => AXIS_NAME.test(name));
}

/** Whether a series is an index or a time, which rises and never falls. */
export function isAxis(series: Omit<Series, 'place' | 'fault'>): boolean {
  const { length, data, start, stride } = series;
  const step = (data[start + (length - 1) * stride] - data[start]) / (length - 1);
  let even = length >= 3;
  for (let i = 1; i < length; i++) {
    const rise = data[start + i * stride] - data[start + (i - 1) * stride];
    if (!(rise >= 0)) return false;
    even &&= Math.abs(rise - step) <= 0.01 * step;
  }
  return hasAxisName(series) || (step > 0 && (even || length >= SURELY_AN_AXIS));
}

/** The error for an index that counts in ones, but skips or repeats a number. */
export function findSkip({ length, data, start, stride, fault }: Series): FormatError | undefined {
  const peek = (i: number): number => data[start + i * stride];
  if (!Number.isInteger(peek(0)) || !Number.isInteger(peek(1))) return undefined;
  let [first, skips] = [0, 0];
  for (let i = 1; i < length; i++) if (peek(i) - peek(i - 1) !== 1 && skips++ === 0) first = i;
  if (skips === 0 || skips > length / 4) return undefined;
  return fault(first, `the index ${peek(first - 1) + 1}`);
}

export function listSeries(all: Series[]): string {
  const items = all
    .slice(0, 8)
    .map(({ place, names }) => (names.length > 0 ? `${place} (${names.join(', ')})` : place));
  return items.join(', ') + (all.length > 8 ? ', …' : '');
}

/** Finds a series by its place, or by its name in any letter case and with or without its unit. */
export function findSeries(all: Series[], wanted: string | number): Series {
  const fold = (name: string): string => name.trim().toLowerCase();
  const tests: ((series: Series) => boolean)[] = [
    ({ names }) => names.includes(wanted as string),
    ({ names }) =>
      names.some((name) => fold(name) === fold(String(wanted)) && typeof wanted === 'string'),
    ({ names }) =>
      names.some(
        (name) =>
          fold(name.split(/[([/]/)[0]) === fold(String(wanted)) && typeof wanted === 'string',
      ),
    ({ place }) => String(place) === String(wanted),
  ];
  const found = tests.map((test) => all.filter(test)).find(({ length }) => length > 0) ?? [];
  if (found.length === 1) return found[0];
  const received = describe(wanted) + (found.length > 1 ? ', which names several' : '');
  throw new FormatError('column', `one of ${listSeries(all)}`, received);
}
