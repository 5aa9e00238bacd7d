// Chooses the readings in a table or among a file's arrays.
import { FormatError } from '../../core/errors.js';
import type { Numbers } from '../../core/types.js';
import {
  checkTotalSize,
  describeShape,
  longAxes,
  sizeOf,
  type NdArray,
  type Variable,
} from '../arrays/nd-array.js';
import { withoutScalars } from '../arrays/variables.js';
import {
  columnSeries,
  copySeries,
  findSeries,
  findSkip,
  hasAxisName,
  isAxis,
  listSeries,
  rowSeries,
  type Series,
} from './series.js';
import type { Table } from './table.js';

export interface ReadingsChoice {
  /** The column, or several, by name or by place from 0. In a table on its side, the row. */
  column?: string | number | readonly (string | number)[];
  /**
   * How many readings one channel should have: `camera.readingCount`. It settles what the file
   * leaves open. A file that plainly holds another number of readings is returned as it is.
   */
  expected?: number;
  /**
   * How several columns become one vector. `interleaved` takes a row at a time, as for plus/minus
   * pairs. `channels` takes a whole column at a time.
   */
  layout?: 'interleaved' | 'channels';
  /** The indices of readings that are known to be lost. They become NaN, whatever the file holds. */
  missing?: Numbers;
}

/** A pattern is shown as at most this many masks: a pair, or the phase steps of a fringe. */
const MOST_STEPS = 4;

/** A table with no more rows than this, and more columns, lies on its side. */
const FEW_ROWS = 8;

function seriesOf(table: Table, { column, expected }: ReadingsChoice): Series[] {
  const { rows, numeric } = table;
  const headed = numeric.some((col) => table.namesOf(col).length > 0);
  const onItsSide =
    numeric.length > rows &&
    expected !== rows &&
    (expected === numeric.length ||
      (rows <= FEW_ROWS &&
        (!headed || (rows === 1 && column === undefined) || numeric.length > 4 * FEW_ROWS)));
  if (onItsSide && table.unread && expected !== numeric.length) throw table.unread;
  return onItsSide
    ? Array.from({ length: rows }, (_, row) => rowSeries(table, row))
    : numeric.map((col) => columnSeries(table, col));
}

function namedLike(series: Series[], ...patterns: RegExp[]): boolean {
  return (
    series.length === patterns.length &&
    series.every(({ names }, i) => names.some((name) => patterns[i].test(name)))
  );
}

function chooseLayout(
  series: Series[],
  { column, expected }: ReadingsChoice,
): ReadingsChoice['layout'] {
  const [count, { length }] = [series.length, series[0]];
  if (count === 1) return 'channels';
  if (namedLike(series, /^(r|red)\b/i, /^(g|green)\b/i, /^(b|blue)\b/i)) return 'channels';
  const [plus, minus] = [
    /(^|[\W_])(plus|pos|positive)\b|\+$/i,
    /(^|[\W_])(minus|neg|negative)\b|-$/i,
  ];
  if (namedLike(series, plus, minus) && expected !== length) return 'interleaved';
  const steps = count <= MOST_STEPS && expected === count * length;
  if (column !== undefined) return steps ? 'interleaved' : 'channels';
  if (steps && !namedLike(series, minus, plus)) return 'interleaved';
  const unnamed = series.every(({ names }) => names.length === 0);
  return count === 3 && expected === length && unnamed ? 'channels' : undefined;
}

/** Leaves out index and time columns. If all rise, their names decide, or else the first is one. */
function withoutAxes(all: Series[], axes: Series[]): Series[] {
  const others = all.filter((series) => !axes.includes(series));
  const named = others.filter(({ names }) => names.some((name) => /^readings?$/i.test(name)));
  if (others.length > 0) return named.length > 0 ? named : others;
  const unnamed = all.filter((series) => !hasAxisName(series));
  if (unnamed.length === 0 && all.length > 1) {
    const found = `only an index or a time: ${listSeries(all)}`;
    throw new FormatError('readings', 'a series of readings', found, 'Choose one with `column`.');
  }
  return unnamed.length > 0 && unnamed.length < all.length
    ? unnamed
    : all.slice(all.length > 1 ? 1 : 0);
}

export function readingsInTable(table: Table, choice: ReadingsChoice): Float64Array {
  const { column, expected } = choice;
  const all = seriesOf(table, choice);
  const axes = all.slice(0, FEW_ROWS).filter(isAxis);
  if (table.unread && axes.length === all.length && column === undefined) throw table.unread;
  // A block of numbers that is wanted whole has no index column, though one may happen to rise.
  const whole = choice.layout !== undefined && expected === all.length * all[0].length;
  const series =
    column !== undefined
      ? [column].flat().map((wanted) => findSeries(all, wanted))
      : whole
        ? all
        : withoutAxes(all, axes);

  const [count, { length }] = [series.length, series[0]];
  const layout = choice.layout ?? chooseLayout(series, choice);
  const [along, across] = layout === 'interleaved' ? [count, 1] : [1, length];
  const readings = new Float64Array(count * length);
  for (const index of choice.missing ?? []) readings[index] = NaN;
  series.forEach((one, k) => copySeries(one, readings.subarray(k * across), along));
  if (!layout) {
    throw new FormatError(
      'readings',
      'one series of numbers',
      `${count} series of ${length}: ${listSeries(series)}`,
      'Choose with `column`, or take them all with `layout`: "interleaved" for plus/minus pairs, "channels" for one after another.',
    );
  }

  if (expected !== length * along) {
    const others = axes.filter((axis) => !series.includes(axis));
    const doubt = table.doubts.find(({ settledByAxis }) => !settledByAxis || others.length === 0);
    const error = doubt?.error ?? others.map(findSkip).find(Boolean);
    if (error) throw error;
  }
  return readings;
}

export function tableOfArray(name: string, { shape, data, im }: NdArray): Table {
  const [rows = 1, cols = 1, ...more] = longAxes(shape);
  if (im)
    throw new FormatError(name, 'real readings', 'complex ones', 'Read them with decodeArray.');
  if (more.length > 0 || data.length === 0) {
    throw new FormatError(
      name,
      'a vector or a table of readings',
      `an array of ${describeShape(shape)}`,
    );
  }
  return {
    rows,
    cols,
    data,
    numeric: Array.from({ length: cols }, (_, col) => col),
    namesOf: () => [],
    labelOf: () => [],
    fault: (row, col, expected) =>
      new FormatError(
        `${name}[${cols > 1 ? `${row}, ${col}` : row}]`,
        expected,
        String(data[row * cols + col]),
      ),
    doubts: [],
  };
}

/** The arrays that could be the readings, which is just one if the choice is clear. */
export function likelyReadings(variables: Variable[], expected?: number): Variable[] {
  const arrays = withoutScalars(variables);
  const named = arrays.filter(({ name }) => /^readings$/i.test(name));
  if (named.length > 0 || arrays.length === 1) return named.length > 0 ? named : arrays;

  // Vectors and narrow tables, but not settings such as [width, height], nor an index or a time.
  const narrow = ({ shape }: Variable): boolean => sizeOf(shape) <= MOST_STEPS * Math.max(...shape);
  const rises = ({ shape, read }: Variable): boolean => {
    if (longAxes(shape).length > 1) return false;
    const { data } = read();
    return isAxis({ names: [], length: data.length, data, start: 0, stride: 1 });
  };
  const fits = ({ shape }: Variable): boolean =>
    sizeOf(shape) === expected || shape.includes(expected ?? -1);
  const possible = arrays.filter(
    (array) => narrow(array) && (fits(array) || sizeOf(array.shape) > MOST_STEPS),
  );
  checkTotalSize(possible);
  const candidates = possible.filter((array) => !rises(array));
  if (candidates.some(fits)) return candidates.filter(fits);
  // A matrix beside them is their masks if it has a side of their length. Otherwise it is a rival.
  const lengths = new Set(candidates.map(({ shape }) => Math.max(...shape)));
  const rivals = arrays.filter(
    (array) => !narrow(array) && !array.shape.some((side) => lengths.has(side)),
  );
  return [...candidates, ...rivals];
}
