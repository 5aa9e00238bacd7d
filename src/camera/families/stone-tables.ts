// STOne's own orders. Read in base 4, the leading digits of a pixel's column name the square that it
// lies in, and the leading digits of pattern k's row depend on the last digits of k alone. So any
// p² patterns in a row are a whole STOne transform of the picture at p x p.
import { splitInFour } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';
import { streamOf } from './draws.js';

export interface StoneTables {
  pixelIndex: Int32Array;
  rowIndex: Int32Array;
}

/** Splits each entry of a table in four, again and again: as a square, or as four rounds of a list. */
function grow(size: number, seed: number, square: boolean): Int32Array {
  return withScope((scope) => {
    const [stream, digits] = [
      streamOf(scope, seed, square ? 0 : 1),
      scope.copy('i32', [0, 1, 2, 3]),
    ];
    let table = scope.zeros('i32', 1);
    for (let side = 1; table.length < size; side *= 2) {
      const next = scope.allocate('i32', 4 * table.length);
      splitInFour(table, next, square ? side : 0, digits, stream);
      table = next;
    }
    return table.read();
  });
}

/** For a square of `pixels`, a power of 4. */
export function generateStoneTables(pixels: number, seed: number): StoneTables {
  return { pixelIndex: grow(pixels, seed, true), rowIndex: grow(pixels, seed, false) };
}
