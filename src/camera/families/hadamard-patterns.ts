import {
  planHadamardSelection,
  type HadamardSelection,
} from '../../transforms/hadamard-selection.js';
import { withScope } from '../../wasm/scope.js';
import { mergeRepeats } from '../merge-repeats.js';
import type { Patterns } from '../patterns.js';

/** ±1 patterns that are rows of a Hadamard matrix. `mayRepeat` if the user chose the rows. */
export function hadamardPatterns(selection: HadamardSelection, mayRepeat = false): Patterns {
  const { order, rows, columns } = selection;
  return {
    peak: 1,
    bind: (scope, precision) => planHadamardSelection(scope, precision, selection),

    pattern: (k) =>
      withScope((scope) => {
        const pattern = scope.allocate('f32', columns.length);
        planHadamardSelection(scope, 'f32', selection).adjoint(
          pattern,
          scope.zeros('f32', rows.length).set([1], k),
        );
        return pattern.read();
      }),

    whiten(scope, { kept }) {
      const shown = kept?.map((k) => rows[k]) ?? rows;
      const { distinct, average } = mayRepeat
        ? mergeRepeats(shown)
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
        convert: (coefficients) =>
          (average?.(coefficients) ?? coefficients).map((value) => value * scale),
      };
    },
  };
}
