import { maxAbs, combine, dot, multiply, reciprocal, sum, affine } from '../../wasm/kernels.js';
import type { Floats } from '../../wasm/array.js';
import type { Scope } from '../../wasm/scope.js';
import type { BoundChannel } from './model.js';

/** A misfit with more than this times the variance that the model predicts refutes the model. */
const MOST_MISFIT = 4;

/** y = z + Gaussian noise, whose variance is learned unless it is given. */
export class GaussianChannel implements BoundChannel {
  noiseVariance: number;
  private misfit = 1;
  private readonly excess: Floats;

  constructor(
    scope: Scope,
    readonly linear: Floats,
    private readonly given?: number,
  ) {
    this.noiseVariance = given ?? 0;
    this.excess = scope.allocate(linear.kind, linear.length);
  }

  /** Fisher scoring for the noise under which the errors are likeliest, beside their variances. */
  private learn(errors: Floats, variances: Floats, weights: Floats): void {
    const { excess } = this;
    multiply(excess, errors, errors);
    combine(excess, 1, excess, -1, variances);
    this.noiseVariance = Math.max(0, sum(excess) / excess.length);
    for (let step = 0; step < 3; step++) {
      reciprocal(weights, 1, variances, this.noiseVariance);
      affine(weights, 1 / maxAbs(weights), weights, 0);
      multiply(weights, weights, weights);
      this.noiseVariance = Math.max(0, dot(weights, excess) / sum(weights));
    }
  }

  readonly estimate: BoundChannel['estimate'] = (score, curvature, z) => {
    const { excess: work, linear: y } = this;
    combine(score, 1, y, -1, z.mean);
    if (this.given === undefined) this.learn(score, z.variance, curvature);
    reciprocal(curvature, 1, z.variance, this.noiseVariance);

    // Errors larger than chance allows widen the variances, which would otherwise run ahead of them.
    multiply(work, score, curvature);
    this.misfit = dot(work, score) / y.length;
    const chance = this.given ? 1 + 3 * Math.sqrt(2 / y.length) : 1;
    if (this.misfit > chance) affine(curvature, chance / this.misfit, curvature, 0);
    multiply(score, score, curvature);
  };

  readonly fits = (): boolean => this.misfit <= MOST_MISFIT;
}
