// STOne's own orders. Read in base 4, the leading digits of a pixel's column name the square that it
// lies in, and the leading digits of pattern k's row depend on the last digits of k alone. So any
// p² patterns in a row are a whole STOne transform of the picture at p x p.
import { Random } from '../../core/random.js';

export interface StoneTables {
  pixelIndex: Int32Array;
  rowIndex: Int32Array;
}

/** Splits each entry of a table in four, again and again. `placeOf` says where each of the four goes. */
function grow(
  size: number,
  random: Random,
  placeOf: (parent: number, child: number, parents: number) => number,
): Int32Array {
  let table = new Int32Array(1);
  const digits = [0, 1, 2, 3];
  while (table.length < size) {
    const next = new Int32Array(4 * table.length);
    for (let parent = 0; parent < table.length; parent++) {
      for (let child = 0; child < 4; child++) {
        const other = child + random.below(4 - child);
        const digit = digits[other];
        digits[other] = digits[child];
        digits[child] = digit;
        next[placeOf(parent, child, table.length)] = 4 * table[parent] + digit;
      }
    }
    table = next;
  }
  return table;
}

/** For a square of `pixels`, a power of 4. */
export function generateStoneTables(pixels: number, seed: number): StoneTables {
  return {
    pixelIndex: grow(pixels, new Random(seed, 0), (parent, child, parents) => {
      const side = Math.sqrt(parents);
      return (
        (2 * Math.floor(parent / side) + (child >> 1)) * 2 * side +
        2 * (parent % side) +
        (child & 1)
      );
    }),
    rowIndex: grow(
      pixels,
      new Random(seed, 1),
      (parent, child, parents) => child * parents + parent,
    ),
  };
}
