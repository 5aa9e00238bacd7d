import {
  NEGATED,
  paleyCore,
  planHadamardSelection,
  type HadamardSelection,
} from '../../transforms/hadamard-selection.js';
import type { Pixels } from '../../wasm/array.js';
import { affine, gatherSigned } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';
import type { Patterns } from '../patterns.js';
import { mergeRepeats } from '../whitening/merge-repeats.js';
import { scaled } from '../whitening/scaled.js';

/** A row starts as one of the core's. Each bit of the rest of its index appends a copy, or its negative. */
function writeRow(out: Pixels, { order, core, columns }: HadamardSelection, pick: number): void {
  withScope((scope) => {
    const signs = scope.resident(['paley', core, 'f32'], (owner) =>
      owner.copy('f32', paleyCore(core)),
    );
    const [row, index] = [scope.allocate('f32', order), pick & ~NEGATED];
    affine(row.part(0, core), pick < 0 ? -1 : 1, signs.part(index % core, core), 0);
    for (
      let length = core, bits = Math.floor(index / core);
      length < order;
      length *= 2, bits >>= 1
    )
      affine(row.part(1, length), bits & 1 ? -1 : 1, row, 0);
    gatherSigned(
      out,
      row,
      scope.resident([columns], (owner) => owner.copy('i32', columns)),
    );
  });
}

/** ±1 patterns that are rows of a Hadamard matrix. `mayRepeat` if the user chose the rows. */
export function hadamardPatterns(selection: HadamardSelection, mayRepeat = false): Patterns {
  const { order, rows, columns } = selection;
  return {
    bind: (scope, precision) => planHadamardSelection(scope, precision, selection),
    write: (out, k) => writeRow(out, selection, rows[k]),

    whiten(scope, { kept }) {
      const shown = kept?.map((k) => rows[k]) ?? rows;
      const { distinct, average } = mayRepeat
        ? mergeRepeats(shown, order)
        : { distinct: shown, average: undefined };
      const scale = 1 / Math.sqrt(order);
      return {
        A: {
          rows: distinct.length,
          cols: columns.length,
          orthonormalRows: columns.length === order,
          norm: 1,
          ...planHadamardSelection(scope, 'f32', { ...selection, rows: distinct }, scale),
        },
        convert: (coefficients) => scaled(average?.(coefficients) ?? coefficients, scale),
      };
    },
  };
}
