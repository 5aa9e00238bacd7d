// Finding OMP's next atom means reading all of A, and memory limits that. An 8-bit copy is read
// several times faster, and its error is bounded, so it leaves a few columns to compare exactly.
import type { Matrix } from '../../core/types.js';
import type { Doubles, Floats, Ints, WasmArray } from '../../wasm/array.js';
import {
  dot,
  listBetween,
  maxAbs,
  narrowCorrelations,
  narrowMatrix,
  narrowVector,
  readColumn,
  widenScores,
} from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import type { ColumnSizes } from './column-scales.js';

/** The largest entry of each column and of the residual. Sixteen products then fit 32 bits. */
const PEAK = { column: 32000, residual: 4095 };

/** Reading this share of the columns one by one costs as much as a pass over the matrix. */
const MOST_READS = 1 / 32;

/** Runners-up tend to return, so columns are kept once they have been read, up to these limits. */
const KEPT = { columns: 96, values: 2 ** 21 };

export class Screen {
  private readonly matrix: Ints;
  private readonly rounded: WasmArray<'i16'>;
  private readonly bounds: WasmArray<'f32'>;
  /** What turns a column's narrow product into that of the unit column. */
  private readonly weights: WasmArray<'f32'>;
  private readonly candidates: Ints;
  /** In the order of their last use. */
  private readonly kept = new Map<number, Doubles>();
  private readonly room: Doubles;
  private backwards = false;

  constructor(
    scope: Scope,
    private readonly A: Matrix<Floats>,
    { scales, peaks }: ColumnSizes,
  ) {
    const [rows, cols] = [16 * Math.ceil(A.rows / 16), 4 * Math.ceil(A.cols / 4)];
    // Padding rows meet zeros in the residual, and padding columns have no weight.
    this.matrix = scope.allocate('i32', (rows * cols) / 4);
    this.rounded = scope.zeros('i16', rows);
    this.bounds = scope.allocate('f32', cols);
    const gains = peaks.read().map((square) => (square > 0 ? PEAK.column / Math.sqrt(square) : 0));
    narrowMatrix(scope.copy(scales.kind, gains), A.data, A.rows, this.matrix);
    const weights = scales.read().map((scale, j) => (gains[j] > 0 ? scale / gains[j] : 0));
    this.weights = scope.zeros('f32', cols).set(weights);
    this.candidates = scope.allocate('i32', KEPT.columns + Math.ceil(MOST_READS * cols));
    const count = Math.min(KEPT.columns, A.cols, Math.ceil(KEPT.values / A.rows));
    this.room = scope.allocate('f64', count * A.rows);
  }

  /** A column of A. It stays valid until the next call. */
  column(index: number): Doubles {
    const { A, kept, room } = this;
    let column = kept.get(index);
    if (!column) {
      if (kept.size * A.rows < room.length) {
        column = room.part(kept.size, A.rows);
      } else {
        const [oldest] = kept;
        kept.delete(oldest[0]);
        column = oldest[1];
      }
      readColumn(column, A.data, A.cols, index);
    }
    kept.delete(index);
    kept.set(index, column);
    return column;
  }

  /** Bounds each unit column's product with the residual. Returns the factor that they carry. */
  private bound(residual: Doubles): number {
    const { bounds, rounded } = this;
    const factor = PEAK.residual / maxAbs(residual);
    const total = narrowVector(residual, factor, rounded);
    this.backwards = !this.backwards;
    narrowCorrelations(bounds, this.matrix, rounded, rounded.length, this.backwards);
    // The rounding of the matrix, of the sums in Float32, and of the residual.
    const error = (130 + rounded.length / 2 ** 12) * total + (PEAK.column / 2) * rounded.length;
    widenScores(bounds, error, this.weights);
    return factor;
  }

  /** The first j with the largest |column j · residual|·scales[j]; undefined if too many are close. */
  best(residual: Doubles, scales: Floats): number | undefined {
    const { bounds, candidates, kept } = this;
    const factor = this.bound(residual);
    const scoreOf = (index: number): number =>
      factor * Math.abs(dot(this.column(index), residual)) * scales.view()[index];
    // Any score is a floor for the best, and the column with the highest bound gives a high one.
    const highest = maxAbs(bounds);
    if (listBetween(candidates, bounds, bounds.length, 0.999 * highest, highest) === 0)
      return undefined;
    let best = candidates.view()[0];
    let most = scoreOf(best);
    if (most === 0) return undefined;

    const count = listBetween(candidates, bounds, bounds.length, most, Infinity);
    const [list, limits] = [candidates.subarray(0, count).view(), bounds.view()];
    const unread = list.filter((index) => !kept.has(index)).length;
    if (count === candidates.length || unread > 8 + MOST_READS * bounds.length) return undefined;
    for (const index of list.sort((i, j) => limits[j] - limits[i])) {
      if (limits[index] < most) break;
      const score = scoreOf(index);
      if (score > most || (score === most && index < best)) [best, most] = [index, score];
    }
    return best;
  }
}
