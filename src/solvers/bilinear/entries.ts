// The known entries of a matrix, as the edges of a graph whose nodes are its rows and its columns.
// They stand row by row in slots, and spare slots fill each row up to whole SIMD vectors.
import { checkFinite } from '../../core/check-arrays.js';
import { ArgumentRangeError } from '../../core/errors.js';
import { varianceOf } from '../../core/statistics.js';
import { precisionOf, type Matrix, type Numbers } from '../../core/types.js';
import { lanesOf, type Floats, type Ints } from '../../wasm/array.js';
import {
  addEntryProducts,
  addToNodes,
  countKnown,
  findNonFinite,
  joinWithNodes,
  listKnown,
} from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';

export interface Entries {
  count: number;
  /** How many rows, and how many columns, have an entry. The nodes are those rows, then those columns. */
  sides: readonly [number, number];
  nodes: number;
  /** The node of each row and then each column of the matrix; −1 if it has no entry. */
  nodeOf: Int32Array;
  /** Each node's number of entries. */
  counts: Int32Array;
  /** The first slot of each row, and at last the number of slots. */
  starts: Ints;
  /** For each slot: its column, its value, and 1. A spare slot has 0 for the last two. */
  columns: Ints;
  y: Floats;
  known: Floats;
  /** Scratch for the kernels of products. */
  records: Floats;
}

/** Lists the entries that are not NaN. */
export function knownEntries(scope: Scope, { rows, cols, data }: Matrix<Numbers>): Entries {
  const kind = precisionOf(data);
  const lanes = lanesOf(kind);
  return withScope((scratch) => {
    const whole = scratch.copy(kind, data);
    const tally = scratch.zeros('i32', rows + cols);
    countKnown(whole, rows, cols, tally);
    const allCounts = tally.read();
    let [nodes, count] = [0, 0];
    const nodeOf = allCounts.map((each) => (each > 0 ? nodes++ : -1));
    if (nodes === 0) throw new ArgumentRangeError('Y.data', 'at least one known entry', 'only NaN');
    const ends = [0];
    for (const each of allCounts.subarray(0, rows)) {
      count += each;
      if (each > 0) ends.push(ends[ends.length - 1] + lanes * Math.ceil(each / lanes));
    }
    const sides = [ends.length - 1, nodes - ends.length + 1] as const;

    const slots = ends[sides[0]];
    const [y, known] = [scope.allocate(kind, slots), scope.allocate(kind, slots).fill(1)];
    const columns = scope.allocate('i32', slots);
    const columnOf = scratch.copy(
      'i32',
      nodeOf.subarray(rows).map((node) => node - sides[0]),
    );
    nodeOf.subarray(0, rows).forEach((node, row) => {
      if (node < 0) return;
      const values = whole.part(row, cols);
      listKnown(values, columnOf, ends[node], allCounts[row], ends[node + 1], y, known, columns);
    });
    if (findNonFinite(y) >= 0)
      checkFinite(
        'Y.data',
        Float64Array.from(data, (value) => value || 0),
      );
    const counts = allCounts.filter((each) => each > 0);
    const [starts, records] = [scope.copy('i32', ends), scope.allocate(kind, 5 * lanes * sides[1])];
    return { count, sides, nodes, nodeOf, counts, starts, columns, y, known, records };
  });
}

/** The rows of a table with one for each node, split into those of U and those of V. */
export function bySide({ sides, nodes }: Entries, table: Floats): Matrix<Floats>[] {
  const cols = table.length / nodes;
  return [
    { rows: sides[0], cols, data: table.subarray(0, sides[0] * cols) },
    { rows: sides[1], cols, data: table.subarray(sides[0] * cols) },
  ];
}

/** Each node's sum of `values`, which must be 0 in the spare slots. */
export function nodeSums(out: Floats, { starts, columns, sides }: Entries, values: Floats): Floats {
  addToNodes(values, out.fill(0), starts, columns, sides[0]);
  return out;
}

/** out = each slot's value times the `factors` of its two nodes. */
export function scaleByNodes(
  out: Floats,
  entries: Entries,
  values: Floats,
  factors: Floats,
): Floats {
  joinWithNodes(out, values, factors, false, entries.starts, entries.columns, entries.sides[0]);
  return out;
}

/** out += U·Vᵀ at the slots, for a table of the two factors. */
export function addProducts(out: Floats, entries: Entries, table: Floats): void {
  const { nodes, sides, starts, columns, records } = entries;
  addEntryProducts(out, table, table.length / nodes, records, sides[1], starts, columns, sides[0]);
}

/** 1 for each entry, but next to 0 where its row or column has too few entries to be pinned down. */
export function determinedEntries(scope: Scope, entries: Entries, rank: number): Floats {
  const { known, counts } = entries;
  const factors = new Float64Array(counts).map((count) => (count > rank ? 1 : 1e-10));
  const weights = scope.allocate(known.kind, known.length);
  return scaleByNodes(weights, entries, known, scope.copy(known.kind, factors));
}

/** Whether the nodes' numbers of entries vary far more than if entries were missing at random. */
export function hasUnevenGaps({ count, counts, sides }: Entries): boolean {
  const missing = 1 - count / (sides[0] * sides[1]);
  return [counts.subarray(0, sides[0]), counts.subarray(sides[0])].some(
    (side) => varianceOf(side) > (2 * missing * count) / side.length,
  );
}
