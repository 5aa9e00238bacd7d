// Works out how a table separates its cells and writes its numbers, from a sample of its lines.
import { describe, FormatError } from '../../core/errors.js';
import { isNumber, isNumberWith, type Decimal, type Notation } from './cells.js';
import { DELIMITERS, splitCells, type Delimiter } from './lines.js';
import type { Sample, SampledRow } from './sample.js';

export interface Dialect extends Notation {
  delimiter: Delimiter;
}

/** So much of a line is enough to tell its dialect. */
const LINE_START = 1024;

/** Whether a line's commas could all be inside numbers, as in "1,5" and "1,5 2,5". */
function commasInNumbers(line: string): boolean {
  const words = line.trim().split(/\s+/);
  return words.every((word) => !word.includes(',') || isNumberWith(',', word));
}

/** The first delimiter that sets a number apart in this line, and how many it sets apart. */
function vote(line: string): [Delimiter, number] {
  for (const delimiter of DELIMITERS) {
    if (!line.includes(delimiter) && delimiter !== ' ') continue;
    const cells = splitCells(line, delimiter);
    const numbers = cells.filter(isNumber).length;
    const mixed =
      delimiter === '\t' &&
      cells.some(
        (cell) => !isNumber(cell) && cell.includes(' ') && cell.split(/ +/).every(isNumber),
      );
    if (numbers > 0 && !mixed) return [delimiter, numbers];
  }
  return [' ', 0];
}

/** In lines such as "1,5", whether the comma separates two whole numbers. */
function commaSeparates(sample: Sample, decimal?: Decimal): boolean {
  if (decimal) return decimal === '.';
  const lines = sample.lines().map(startOf);
  const data = lines.filter((line) => NUMBER_FIRST.test(line) && vote(line)[1] > 0);
  const rows = data.filter((line) => line.includes(',')).map((line) => line.trim().split(','));
  if (rows.some((row) => row.length > 2)) return false;
  // No program pads one column of whole numbers with zeros and leaves the other bare.
  const padded = (cell: string): boolean => /^-?0\d/.test(cell);
  if (
    rows.some(([first, second]) => first === '-0' || padded(second)) &&
    !rows.some(([first]) => padded(first))
  )
    return false;
  const counting = rows.slice(1).filter(([first], i) => Number(first) > Number(rows[i][0])).length;
  if (rows.length >= 3 && counting >= 0.9 * (rows.length - 1)) return true;
  const header = lines[lines.indexOf(data[0]) - 1] ?? '';
  if (/^[^,]+,\S[^,]*$/.test(header)) return true;
  throw new FormatError(
    'text',
    'a comma that clearly separates two columns or clearly marks decimals',
    describe(rows[0].join(',')),
    'Set `decimal` to "," for one column, or to "." for two.',
  );
}

function startOf(line: string): string {
  return line.length > LINE_START ? line.slice(0, LINE_START).replace(/[^\s;]{1,32}$/, '') : line;
}

const NUMBER_FIRST = /^\s*"?[-+.,\d]/;

export function findDelimiter(sample: Sample, decimal?: Decimal): Delimiter {
  const totals = DELIMITERS.map(() => 0);
  const data: string[] = [];
  for (const example of sample.examples) {
    const line = startOf(example.line);
    const [delimiter, numbers] = vote(line);
    totals[DELIMITERS.indexOf(delimiter)] += numbers * example.count;
    if (numbers > 0 && NUMBER_FIRST.test(line)) data.push(line);
  }
  const best = DELIMITERS[totals.indexOf(Math.max(...totals))];
  if (best !== ',') return best;
  const mayBeDecimals = data.some((line) => line.includes(',')) && data.every(commasInNumbers);
  return mayBeDecimals && !commaSeparates(sample, decimal) ? ' ' : ',';
}

export function findNotation(rows: SampledRow[], delimiter: Delimiter): Notation {
  // How many numbers can be read with only one of the marks, and those that can with either.
  const [dots, commas] = [0, 1].map(() => ({ count: 0, grouped: false }));
  const either: string[] = [];
  for (const { cells, count } of rows) {
    for (const cell of cells.slice(0, LINE_START / 2)) {
      const [hasDot, hasComma] = [cell.includes('.'), cell.includes(',')];
      if (!hasDot && !hasComma) continue;
      const [dot, comma] = [isNumberWith('.', cell), isNumberWith(',', cell)];
      if (dot && comma) either.push(cell);
      if (dot === comma) continue;
      const only = dot ? dots : commas;
      only.count += count;
      only.grouped ||= dot ? hasComma : hasDot;
    }
  }
  if (commas.count > dots.count) return { decimal: ',', grouped: commas.grouped };
  if (dots.count > 0) return { decimal: '.', grouped: dots.grouped };
  return ambiguousNotation(
    either,
    rows.map(({ cells }) => cells),
    delimiter,
  );
}

function ambiguousNotation(cells: string[], rows: string[][], delimiter: Delimiter): Notation {
  // Every mark is followed by three digits, so it might set off thousands. It is trusted only if it
  // is the usual decimal mark for the delimiter, and a comma only if its whole column has one.
  const [example = ''] = cells;
  const decimal = example.includes(',') ? ',' : '.';
  const column = rows.find((row) => row.includes(example))?.indexOf(example) ?? 0;
  const fixed = !rows.some((row) => isNumber(row[0]) && /^[+-]?\d+$/.test(row[column] ?? ''));
  if (cells.length === 0 || (delimiter === ';' ? fixed && decimal === ',' : decimal === '.'))
    return { decimal, grouped: false };
  throw new FormatError(
    'text',
    'a mark that is clearly for decimals or clearly for thousands',
    describe(example),
    'Set `decimal` to "." or ",".',
  );
}
