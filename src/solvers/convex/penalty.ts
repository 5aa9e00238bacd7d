import type { FloatArray, Precision } from '../../core/types.js';
import type { Floats } from '../../wasm/array.js';
import { largestScaled, refineThreshold, shrink, weightedNorm } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';

/** The weighted ℓ1 norm Σ w[i]·|x[i]|, optionally with the constraint x ≥ 0. */
export class Penalty {
  readonly weights: Floats;
  /** 1 where the weight is zero, and 0 elsewhere; undefined if no weight is. */
  readonly free?: Floats;
  private readonly reciprocals: Floats;
  private readonly values?: FloatArray;

  /** No weight should be far above 1. */
  constructor(
    scope: Scope,
    precision: Precision,
    length: number,
    readonly nonNegative = false,
    weights?: Floats,
  ) {
    this.weights = this.reciprocals = weights ?? scope.allocate(precision, length).fill(1);
    if (!weights) return;
    const values = (this.values = weights.read());
    const reciprocals = values.map((weight) => (weight > 0 ? Math.min(1 / weight, 1e30) : 0));
    this.reciprocals = scope.copy(precision, reciprocals);
    if (values.includes(0))
      this.free = scope.copy(
        precision,
        values.map((weight) => Number(weight === 0)),
      );
  }

  weightOf(index: number): number {
    return this.values?.[index] ?? 1;
  }

  of(x: Floats): number {
    return weightedNorm(x, this.weights);
  }

  /** The least λ at which correlations c would bring in no weighted entry. */
  dualNorm(c: Floats): number {
    return largestScaled(c, this.reciprocals, this.nonNegative);
  }

  /** The proximal map of `threshold` times the penalty. */
  shrink(out: Floats, x: Floats, threshold: number): void {
    shrink(out, x, this.weights, this.values !== undefined, threshold, this.nonNegative);
  }

  /**
   * The threshold at which `shrink` projects x onto the ball of `radius`. The norm that is left is
   * convex and piecewise linear in it, so Newton's method rises to it after one step from any guess.
   */
  thresholdFor(x: Floats, radius: number, guess: number): number {
    const refine = (from: number): number =>
      refineThreshold(x, this.weights, from, radius, this.nonNegative);
    let threshold = refine(guess);
    for (;;) {
      const next = refine(threshold);
      if (!(next > threshold * (1 + 1e-7))) return Math.max(next, threshold);
      threshold = next;
    }
  }
}
