import type { Doubles, Floats } from '../../wasm/array.js';
import { maxAbs, sum, weighInliers } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import type { Belief, BoundChannel } from '../message-passing/model.js';
import type { Entries } from './entries.js';
import { NoiseChannel } from './noise-channel.js';
import { Slack } from './slack.js';

/** Outliers have at least this many times the variance of other errors, or the two would merge. */
const LEAST_CONTRAST = 16;

/** y = z + Gaussian noise, or at some rate y = z + a far wider Gaussian. Both and the rate are learned. */
export class OutlierChannel implements BoundChannel {
  rate = 0.1;
  /** The chance that each entry is no outlier. */
  readonly inlier: Floats;
  holdsInliers = false;
  private outlierVariance = 100;
  private readonly totals: Doubles;
  private readonly slack: Slack;
  private readonly noise: NoiseChannel;

  /** The entries must be equilibrated, with these `gains`. */
  constructor(
    scope: Scope,
    private readonly entries: Entries,
    gains: Floats,
  ) {
    this.inlier = scope.zeros(entries.y.kind, entries.y.length);
    this.totals = scope.allocate('f64', 3);
    this.slack = new Slack(scope, entries);
    this.noise = new NoiseChannel(scope, entries, gains);
  }

  get noiseVariance(): number {
    return this.noise.noiseVariance;
  }

  /** Fills `inlier` and `curvature`, in which an outlier has no weight: it says little of z, and may lean one way. */
  private classify(
    curvature: Floats,
    z: Belief,
  ): Record<'inliers' | 'typical' | 'squares', number> {
    const { inlier, totals, rate, noise } = this;
    const { y, known, count } = this.entries;
    noise.precisions(curvature, z.variance);
    const [wide, odds] = [1 / this.outlierVariance, rate / (1 - rate)];
    weighInliers(inlier, curvature, y, z.mean, wide, LEAST_CONTRAST, odds, totals);
    const [inliers, weight, squares] = totals.view();
    if (inliers >= 0.5) return { inliers, typical: inliers / weight, squares };
    // If every entry is far off, it is the noise that was set too low.
    inlier.set(known);
    noise.precisions(curvature, z.variance);
    return { inliers: count, typical: count / sum(curvature), squares: 0 };
  }

  readonly estimate: BoundChannel['estimate'] = (score, curvature, { mean, variance }) => {
    const { slack, noise } = this;
    const { count } = this.entries;
    if (this.holdsInliers) return noise.estimate(score, curvature, { mean, variance }, this.inlier);
    const z = { mean, variance: slack.addTo(variance, score) };
    const { inliers, typical, squares } = this.classify(curvature, z);
    // A step of EM for the outliers.
    const outliers = count - inliers + 0.5;
    this.rate = Math.min(0.5, outliers / (count + 1));
    this.outlierVariance = Math.max(squares / outliers, LEAST_CONTRAST * typical);
    noise.learn(z, curvature, maxAbs(curvature));
    slack.adjust(this.inlier, this.rate, typical);
    noise.weigh(score, curvature, z, inliers);
  };
}
