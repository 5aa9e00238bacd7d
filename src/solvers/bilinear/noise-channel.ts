// The noise in equilibrated entries has two parts. One was alike in all entries before they got their
// gains. The other is alike after: what a fit has yet to explain, or noise in each column's own units.
import type { Doubles, Floats } from '../../wasm/array.js';
import {
  affine,
  entryPrecisions,
  multiply,
  noiseTotals,
  scoreEntries,
  sum,
} from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import type { Belief, BoundChannel } from '../message-passing/model.js';
import { scaleByNodes, type Entries } from './entries.js';

/** y = z + Gaussian noise, whose two parts are learned. */
export class NoiseChannel implements BoundChannel {
  /** An entry's variance is absolute·gain² + relative. */
  private absolute = 0;
  private relative = 1;
  private readonly squaredGains: Floats;
  private readonly meanInverse: number;
  private readonly totals: Doubles;

  constructor(
    scope: Scope,
    private readonly entries: Entries,
    gains: Floats,
  ) {
    const { known, count } = entries;
    const squares = scaleByNodes(scope.allocate(known.kind, known.length), entries, known, gains);
    multiply(squares, squares, squares);
    this.squaredGains = squares;
    this.totals = scope.allocate('f64', 5);
    this.meanInverse = withScope((scratch) => {
      const inverses = scratch.allocate(known.kind, known.length);
      entryPrecisions(inverses, inverses.fill(0), squares, 1, 0);
      return sum(inverses) / count;
    });
  }

  /** The mean variance of an entry, without its gain. */
  get noiseVariance(): number {
    return this.absolute + this.relative * this.meanInverse;
  }

  /** out = 1/(variances + the noise's variance). Returns the largest. */
  precisions(out: Floats, variances: Floats): number {
    return entryPrecisions(out, variances, this.squaredGains, this.absolute, this.relative);
  }

  /** A step of Fisher scoring, with neither part below 0. `precisions` is 0 where an entry does not count. */
  learn(z: Belief, precisions: Floats, largest: number): void {
    const { entries, squaredGains, totals } = this;
    noiseTotals(entries.y, z.mean, z.variance, precisions, squaredGains, 1 / largest, totals);
    const sums = totals.view();
    const [meanExcess, mean, cross, square] = [1, 2, 3, 4].map((i) => sums[i] / sums[0]);
    const slope = (cross - mean * meanExcess) / Math.max(square - mean ** 2, 1e-3 * square);
    this.absolute = Math.max(0, slope * mean > meanExcess ? cross / square : slope);
    this.relative = Math.max(0, meanExcess - this.absolute * mean);
  }

  /** Each entry may have one of the `weights`, from 0 to 1. */
  readonly estimate = (score: Floats, curvature: Floats, z: Belief, weights?: Floats): void => {
    const weighted = (): number => {
      const largest = this.precisions(curvature, z.variance);
      if (weights) multiply(curvature, curvature, weights);
      return largest;
    };
    this.learn(z, curvature, weighted());
    weighted();
    this.weigh(score, curvature, z, weights ? sum(weights) : this.entries.count);
  };

  /** Finds the scores. If the errors are larger than `count` entries' precisions allow, those fall. */
  weigh(score: Floats, precisions: Floats, z: Belief, count: number): void {
    const misfit = scoreEntries(score, this.entries.y, z.mean, precisions) / count;
    if (misfit > 1) for (const each of [score, precisions]) affine(each, 1 / misfit, each, 0);
  }
}
