// A classifier's answers as lines, as a table and as a score.
import Papa from 'papaparse';
import { confusionMatrix } from '../../classification/confusion.js';
import type { Classifications } from '../../classification/index.js';
import type { Numbers } from '../../core/types.js';

/** The answers for one file or folder, and what to call each of its inputs. */
export interface Answers extends Classifications {
  nameOf: (index: number) => string;
}

interface Answer {
  input: string;
  label: number;
  name: string;
  probabilities: number[];
}

/** More classes than this make too wide a table for a terminal. */
const MOST_SHOWN = 20;

const DIGITS = 6;

/** The length of a part of a CSV file. */
const PART = 2 ** 16;

export function listAnswers(all: Answers[], names: string[]): Answer[] {
  return all.flatMap(({ nameOf, labels, probabilities: { cols, data } }) =>
    Array.from(labels, (label, i) => ({
      input: nameOf(i),
      label,
      name: names[label],
      probabilities: Array.from(data.subarray(i * cols, (i + 1) * cols), (p) =>
        Number(p.toPrecision(DIGITS)),
      ),
    })),
  );
}

export function describeAnswer({ input, label, name, probabilities }: Answer): string {
  return `${input}: ${name} (${(100 * probabilities[label]).toFixed(1)}%)`;
}

const CSV_FORMAT: Papa.UnparseConfig = {
  // What a spreadsheet would run. Papa's own pattern misses text of several lines.
  escapeFormulae: /^\s*[=+\-@]|^[\t\r]/,
  // Spreadsheets may split a cell at these too, and a formula might follow.
  quotes: (cell) => /[;\t]/.test(String(cell)),
};

const asCell = (text: string): string => Papa.unparse([[text]], CSV_FORMAT);

export function* csvParts(all: Answers[], names: string[]): Generator<string> {
  const classes = names.map((name, label) => `,${label},${asCell(name)}`);
  let text = `input,label,class,${names.map((name) => asCell(`p(${name})`)).join()}\n`;
  for (const { nameOf, labels, probabilities } of all) {
    for (let i = 0, at = 0; i < labels.length; i++) {
      text += asCell(nameOf(i)) + classes[labels[i]];
      for (let k = 0; k < names.length; k++)
        text += `,${probabilities.data[at++].toPrecision(DIGITS)}`;
      text += '\n';
      if (text.length < PART) continue;
      yield text;
      text = '';
    }
  }
  yield text;
}

export function scoreAnswers(
  truth: Numbers,
  all: Answers[],
  names: string[],
): { lines: string[]; facts: object } {
  const { counts, error } = confusionMatrix(
    truth,
    all.flatMap(({ labels }) => [...labels]),
    { classes: names.length },
  );
  const confusion = names.map((_, row) => [
    ...counts.data.subarray(row * counts.cols, (row + 1) * counts.cols),
  ]);
  const width = Math.max(String(truth.length).length, ...names.map(({ length }) => length));
  const table = [['', ...names], ...confusion.map((row, i) => [names[i], ...row])].map((cells) =>
    cells.map((cell) => String(cell).padStart(width)).join(' '),
  );
  const shown = names.length > MOST_SHOWN ? [] : ['True classes down, answers across:', ...table];
  return {
    lines: [`${(100 * error).toFixed(2)}% of ${truth.length} are wrong.`, ...shown],
    facts: { error, confusion },
  };
}
