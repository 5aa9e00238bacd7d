// A row or column with far more outliers than the rest may only be fitted badly, and would stay so,
// since outliers have no pull. Its entries get further variance until they count again, and lose it
// as the fit improves. Each time it is allowed more outliers, so one that really has them is let be.
import type { FloatArray } from '../../core/types.js';
import type { Floats } from '../../wasm/array.js';
import { joinWithNodes, maxAbs } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import { nodeSums, type Entries } from './entries.js';

/** How far a node's share of outliers may lie above the usual one: at first, and more each time. */
const FIRST_MARGIN = 0.15;
const MARGIN_STEP = 0.01;

/** Factors on a node's slack. */
const RISE = 4;
const FALL = 0.5;

const LEVELS = 50;

export class Slack {
  private readonly variances: Floats;
  private readonly sums: Floats;
  private readonly tally = new Int32Array(LEVELS + 1);
  private readonly margins: Float64Array;

  constructor(
    scope: Scope,
    private readonly entries: Entries,
  ) {
    const { y, nodes } = entries;
    [this.variances, this.sums] = [0, 1].map(() => scope.zeros(y.kind, nodes));
    this.margins = new Float64Array(entries.counts).map((count) => FIRST_MARGIN + 1 / count);
  }

  /** Each entry's variance with the slack of its row and its column, in `out` if there is any. */
  addTo(variances: Floats, out: Floats): Floats {
    if (maxAbs(this.variances) === 0) return variances;
    const { starts, columns, sides } = this.entries;
    joinWithNodes(out, variances, this.variances, true, starts, columns, sides[0]);
    return out;
  }

  /** To the next higher of a few levels. */
  private median(shares: FloatArray): number {
    const tally = this.tally.fill(0);
    for (let node = 0; node < shares.length; node++) tally[Math.ceil(LEVELS * shares[node])]++;
    let level = 0;
    for (let below = tally[0]; 2 * below < shares.length && level < LEVELS;)
      below += tally[++level];
    return level / LEVELS;
  }

  /** `rate` is the share of outliers in the whole matrix, and `typical` the variance of other errors. */
  adjust(inlier: Floats, rate: number, typical: number): void {
    const { margins } = this;
    const { counts } = this.entries;
    const shares = nodeSums(this.sums, this.entries, inlier).view();
    const slack = this.variances.view();
    for (let node = 0; node < slack.length; node++) shares[node] = 1 - shares[node] / counts[node];
    // A whole block that is fitted badly raises the rate, but not the median.
    const usual = Math.min(rate, this.median(shares));
    for (let node = 0; node < slack.length; node++) {
      if (shares[node] > usual + margins[node]) {
        slack[node] = RISE * Math.max(slack[node], typical);
        margins[node] += MARGIN_STEP;
      } else slack[node] = slack[node] > typical ? FALL * slack[node] : 0;
    }
  }
}
