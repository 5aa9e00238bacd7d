// The codes of all the signals in a block basis, which stay sparse and in WASM memory.
import type { Matrix } from '../../core/types.js';
import { someRows } from '../../linalg/block.js';
import type { Floats } from '../../wasm/array.js';
import { addCodeMoments, sumLogResiduals } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { gramCoder, type Codes } from '../greedy/coders.js';

export class BlockCodes {
  private readonly codes: Codes;
  private limit = 0;

  /** `Y` holds the signals' readings, and a code has room for `most` atoms. */
  constructor(
    scope: Scope,
    readonly Y: Matrix<Floats>,
    most: number,
  ) {
    const [values, reports] = [most, 3].map((each) => scope.allocate('f64', Y.rows * each));
    this.codes = { support: scope.allocate('i32', Y.rows * most), values, reports };
  }

  /** Codes each signal by OMP, in at most `limit` of the rows of `atoms`. */
  find(atoms: Matrix<Floats>, limit: number): void {
    const { Y, codes } = this;
    this.limit = limit;
    withScope((scope) => {
      const { chunk, code } = gramCoder(scope, atoms, Y.rows, limit);
      const sigmas = scope.zeros('f64', chunk);
      for (let first = 0; first < Y.rows; first += chunk) {
        const end = Math.min(Y.rows, first + chunk);
        const out = {
          support: codes.support.subarray(first * limit),
          values: codes.values.subarray(first * limit),
          reports: codes.reports.subarray(3 * first),
        };
        code(out, someRows(Y, end - first, first), sigmas);
      }
    });
  }

  /** The geometric mean of the residuals, none below `floor`. It goes on falling when a few signals are left unexplained. */
  misfit(floor: number): number {
    const { rows } = this.Y;
    return floor * Math.exp(sumLogResiduals(this.codes.reports, rows, floor) / rows);
  }

  /** Those of the signals that are not zero. */
  residuals(): number[] {
    const reports = this.codes.reports.view();
    const residuals = [];
    for (let at = 0; at < reports.length; at += 3)
      if (reports[at] + reports[at + 1] > 0) residuals.push(reports[at]);
    return residuals;
  }

  /** See `addCodeMoments`. */
  addMoments(gram: Matrix<Floats>, cross: Matrix<Floats>, knee: number): void {
    const { Y, limit } = this;
    const { support, values, reports } = this.codes;
    addCodeMoments(
      Y.data,
      Y.rows,
      Y.cols,
      knee,
      limit,
      support,
      values,
      reports,
      gram.data,
      cross.data,
      gram.rows,
    );
  }

  /** `visit` must not allocate WASM memory. */
  forEach(visit: (row: number, atom: number, value: number, residual: number) => void): void {
    const { codes, limit } = this;
    const [support, values, reports] = [codes.support, codes.values, codes.reports].map((each) =>
      each.view(),
    );
    for (let row = 0; row < this.Y.rows; row++)
      for (let at = row * limit; at < row * limit + reports[3 * row + 1]; at++)
        visit(row, support[at], values[at], reports[3 * row]);
  }
}
