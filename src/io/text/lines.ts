// Lines, and the cells in them.
import Papa from 'papaparse';

/** A space stands for any run of spaces and tabs. */
export const DELIMITERS = ['\t', ';', '|', ',', ' '] as const;
export type Delimiter = (typeof DELIMITERS)[number];

/** A spreadsheet's errors, such as #N/A and #DIV/0!, are gaps in the data and not comments. */
export const SPREADSHEET_ERROR = /#(?:N\/A|N[AVB]\b|[A-Z/0]+[!?])/;
const COMMENT = new RegExp(`^\\s*(?:(?!${SPREADSHEET_ERROR.source})#|%|//)[#%]*`);
const TRAILING_COMMENT = /\s(?:#|%|\/\/)\s[^"]*$/;

/** A quoted cell that runs on past the end of its line. */
const OPEN_CELL = /(?:^|[,;\t])"(?:[^"]|"")*$/;
const CELL_END = /^(?:[^"]|"")*"(?=[,;\t\r\n]|$)/;
const LONGEST_CELL = 4096;

/** Where the line that holds `start` ends. */
export function lineEnd(text: string, start: number): number {
  const end = text.indexOf('\n', start);
  return end < 0 ? text.length : end;
}

/** The row that starts at `start`: one line, or more if a quoted cell holds line breaks. */
export function rowAt(text: string, start: number): string {
  for (let end = lineEnd(text, start); ;) {
    const row = text.slice(start, end);
    const open = row.length < LONGEST_CELL && row.includes('"') && row.split('"').length % 2 === 0;
    const rest = open && OPEN_CELL.test(row) && CELL_END.exec(text.slice(end, end + LONGEST_CELL));
    if (!rest) return row;
    end = lineEnd(text, end + rest[0].length);
  }
}

/** "line 7", for the line that holds `offset`. */
export function nameLine(text: string, offset: number): string {
  let line = 1;
  for (let at = lineEnd(text, 0); at < offset; at = lineEnd(text, at + 1)) line++;
  return `line ${line}`;
}

/** What a comment line says, or `undefined` for any other line. */
export function commentIn(row: string): string | undefined {
  return COMMENT.test(row) ? row.replace(COMMENT, '') : undefined;
}

/** The cells of a row, without quotes, outer spaces or a comment at its end. */
export function splitCells(row: string, delimiter: Delimiter): string[] {
  const quoted = row.includes('"');
  if (!quoted) row = row.slice(0, TRAILING_COMMENT.exec(row)?.index);
  if (delimiter === ' ') row = row.trim().replace(/\s+/g, ' ');
  if (!quoted) {
    // On short rows this is quicker than `split`.
    const cells: string[] = [];
    let start = 0;
    for (let end; (end = row.indexOf(delimiter, start)) >= 0; start = end + 1)
      cells.push(row.slice(start, end).trim());
    cells.push(row.slice(start).trim());
    return cells;
  }
  const parser = new Papa.Parser({ delimiter, newline: '\r' });
  const [cells] = (parser.parse(row.replaceAll('\r', ''), 0, false) as Papa.ParseResult<string[]>)
    .data;
  return cells.map((cell) => cell.trim().replace(/^"(.*)"$/s, '$1'));
}
