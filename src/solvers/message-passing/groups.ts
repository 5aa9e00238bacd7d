// Unknowns sorted by group, so that each group is one run of values.
import type { Precision } from '../../core/types.js';
import type { BoundOperator } from '../../operators/operator.js';
import type { Floats, Ints } from '../../wasm/array.js';
import { gather } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import type { Span } from '../probing.js';

export interface Grouping {
  /** A with its columns in sorted order. */
  A: BoundOperator;
  /** The run of each group, which is empty for a number that no unknown has. */
  spans: Span[];
  /** The place of each original column, if they have moved. */
  placeOf?: Ints;
  /** Puts values, in place, back in the order of the original columns. */
  unsort: (values: Floats) => void;
}

export function sortByGroup(
  scope: Scope,
  precision: Precision,
  A: BoundOperator,
  groups?: Int32Array,
): Grouping {
  if (!groups) return { A, spans: [{ start: 0, end: A.cols }], unsort: () => undefined };
  const sizes: number[] = [];
  for (let column = 0; column < A.cols; column++) {
    while (sizes.length <= groups[column]) sizes.push(0);
    sizes[groups[column]]++;
  }
  let start = 0;
  const spans = sizes.map((size) => ({ start: (start += size) - size, end: start - size }));
  const [placeOf, columnAt] = [0, 1].map(() => scope.allocate('i32', A.cols));
  const [places, columns] = [placeOf.view(), columnAt.view()];
  for (let column = 0; column < A.cols; column++) {
    places[column] = spans[groups[column]].end++;
    columns[places[column]] = column;
  }

  const unsorted = scope.allocate(precision, A.cols);
  const sorted: BoundOperator = {
    rows: A.rows,
    cols: A.cols,
    orthonormalRows: A.orthonormalRows,
    apply(out, x) {
      gather(unsorted, x, placeOf);
      A.apply(out, unsorted);
    },
    adjoint(out, y) {
      A.adjoint(unsorted, y);
      gather(out, unsorted, columnAt);
    },
  };
  return {
    A: sorted,
    spans,
    placeOf,
    unsort: (values) => gather(values, unsorted.set(values), placeOf),
  };
}
