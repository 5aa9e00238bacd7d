import { scanRows } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import type { Dialect } from './dialect.js';
import type { Pattern } from './layout.js';
import { lineEnd } from './lines.js';

/** Rows of plain numbers, and where each starts, as does the line after them. Use them at once. */
export interface Scanned {
  values: Float64Array;
  starts: Int32Array;
}

const KINDS = { blank: 0, value: 1, stamp: 2, word: 3 };
const [FIRST_PIECE, LONGEST_PIECE] = [2 ** 12, 2 ** 16];
const ENCODER = new TextEncoder();

/** Makes a function that reads the plain rows from a place in `text`, if there are any. */
export function createScanner(
  scope: Scope,
  text: string,
  pattern: Pattern,
  { delimiter, decimal }: Dialect,
): (at: number) => Scanned | undefined {
  const cols = pattern.length;
  const kinds = scope.copy(
    'u8',
    pattern.map((kind) => KINDS[kind]),
  );
  // A piece ends with a line, and no cell needs more room than this. Longer lines are left alone.
  const room = LONGEST_PIECE + Math.min(32 * cols, 2 ** 28);
  const mostRows = Math.ceil(LONGEST_PIECE / cols) + 3;
  const bytes = scope.allocate('u8', room + 2);
  const [values, starts] = [
    scope.allocate('f64', mostRows * cols),
    scope.allocate('i32', mostRows),
  ];
  // Pieces grow while all their rows are plain, so that little is copied in vain.
  let size = FIRST_PIECE;
  return (at) => {
    const piece = text.slice(at, lineEnd(text, at + size));
    const view = bytes.view();
    const { read, written } = ENCODER.encodeInto(piece, view.subarray(0, room));
    view.set([read === piece.length ? 10 : 0, 0], written);
    // Plain rows are ASCII, so their offsets in bytes are also those in the text.
    const rows = scanRows(
      kinds,
      bytes,
      delimiter.charCodeAt(0),
      decimal.charCodeAt(0),
      values,
      starts,
      at,
    );
    const found = starts.view().subarray(0, rows + 1);
    size = found[rows] > at + piece.length ? Math.min(4 * size + 16, LONGEST_PIECE) : 0;
    return rows > 0 ? { values: values.view().subarray(0, rows * cols), starts: found } : undefined;
  };
}
