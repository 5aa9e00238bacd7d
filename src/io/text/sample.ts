// The lines from which a table's dialect and layout are worked out.
import { commentIn, lineEnd } from './lines.js';

/** A line, which stands for `count` that differ from it only in their digits. */
export interface Example {
  line: string;
  count: number;
}

/** The cells of an example. */
export interface SampledRow {
  cells: string[];
  count: number;
}

/** Whole lines from both ends of a text, without blank lines and comments. */
export interface Sample {
  examples: Example[];
  lines: () => string[];
}

const SAMPLE_CHARACTERS = 2 ** 12;
const [NEWLINE, ZERO] = [10, 48];

/** What a cell is may depend on whether digits start with 0, and on their number, up to this. */
const TELLING_DIGITS = 5;

const hasContent = (line: string): boolean => /\S/.test(line) && commentIn(line) === undefined;

function examplesIn(text: string): Example[] {
  const byShape = new Map<number, Example>();
  for (let start = 0, at = 0; start < text.length; start = ++at) {
    let shape = 0;
    for (let digits = 0, code; at < text.length && (code = text.charCodeAt(at)) !== NEWLINE; at++) {
      digits = code >= ZERO && code <= ZERO + 9 ? digits + 1 : 0;
      if (digits > 1 || (digits === 1 && code !== ZERO)) code = ZERO + 1;
      if (digits <= TELLING_DIGITS) shape = Math.imul(shape ^ (shape >>> 15) ^ code, 0x2c1b3c6d);
    }
    const example = byShape.get(shape);
    if (example) example.count++;
    else byShape.set(shape, { line: text.slice(start, at), count: 1 });
  }
  return [...byShape.values()].filter(({ line }) => hasContent(line));
}

export function sampleLines(text: string, start: number): Sample {
  const headEnd = lineEnd(text, start + SAMPLE_CHARACTERS);
  const tailStart = text.lastIndexOf('\n', text.length - SAMPLE_CHARACTERS);
  const ends = text.slice(start, headEnd) + text.slice(Math.max(headEnd, tailStart));
  return { examples: examplesIn(ends), lines: () => ends.split('\n').filter(hasContent) };
}
