// Mixtures of Gaussians as priors, with the step of expectation-maximisation that learns them.
import type { Precision } from '../../../core/types.js';
import { lanesOf, type Doubles, type Floats } from '../../../wasm/array.js';
import { mixtureEvidence, mixturePosterior } from '../../../wasm/kernels.js';
import type { Scope } from '../../../wasm/scope.js';
import { fillBelief, type Belief, type BoundPrior } from '../model.js';

/** A variance of 0 makes a spike. The weights of a mixture add up to 1. */
export interface Component {
  weight: number;
  mean: number;
  variance: number;
}

/** A value for each component and unknown: the components' runs start `stride` apart. */
export interface Planes {
  values: Floats;
  stride: number;
}

export function momentsOf(components: Component[]): { mean: number; variance: number } {
  const expected = (value: (component: Component) => number): number =>
    components.reduce((total, each) => total + each.weight * value(each), 0);
  const mean = expected((each) => each.mean);
  return { mean, variance: expected((each) => each.variance + (each.mean - mean) ** 2) };
}

/** Values that every component is taken to hold already, so that none dies out for good. */
const PSEUDO_COUNT = 0.05;

/** With a spike in the prior, readings that suffice leave x no more doubt than the noise does. */
function isStuckSparse(error: number, doubt: number, chance: number): boolean {
  return error > 0.5 || (doubt + chance > 0.5 && error > 0.09) || (doubt > 0.8 && error > 0.003);
}

export class Mixture implements BoundPrior {
  readonly isStuck?: BoundPrior['isStuck'];
  private readonly packed: Floats;
  /** See `mixturePosterior`. */
  private readonly work: Floats;
  private readonly sums: Doubles;
  private readonly widest: number;

  constructor(
    scope: Scope,
    precision: Precision,
    readonly components: Component[],
  ) {
    this.widest = Math.max(...components.map(({ variance }) => variance));
    if (components.some(({ variance }) => variance === 0)) this.isStuck = isStuckSparse;
    this.packed = scope.allocate(precision, 3 * components.length);
    this.work = scope.allocate(precision, 16 * lanesOf(precision) * (5 + 2 * components.length));
    this.sums = scope.allocate('f64', 3 * components.length);
    this.pack();
  }

  start(out: Belief): void {
    const { mean, variance } = momentsOf(this.components);
    fillBelief(out, mean, variance);
  }

  private pack(): void {
    const packed = this.packed.view();
    this.components.forEach(({ weight, mean, variance }, index) => {
      packed[3 * index] = weight;
      packed[3 * index + 1] = mean;
      packed[3 * index + 2] = variance;
    });
  }

  /** `tilts` are logarithms of factors on the weights: what other unknowns say of each one. */
  estimate(out: Belief, r: Belief, tilts: Planes = { values: this.work, stride: 0 }): void {
    const { packed, components, work, sums } = this;
    mixturePosterior(
      out.mean,
      out.variance,
      r.mean,
      r.variance,
      packed,
      components.length,
      work,
      sums,
      tilts.values,
      tilts.stride,
    );
  }

  /** Writes the log-odds of the components, for each value of r by itself. */
  weigh(out: Planes, r: Belief): void {
    const { packed, components, work } = this;
    mixtureEvidence(r.mean, r.variance, packed, components.length, work, out.values, out.stride);
  }

  /**
   * Refits the components to the last estimate, which was of `length` values. Spikes stay spikes and
   * means of 0 stay 0. No other component gets narrower than `leastVariance`, or than the widest
   * was at first if that is less, so that a rising error cannot feed itself. The weights stay unless `reweigh`.
   */
  learn(length: number, leastVariance: number, reweigh = true): void {
    const { components } = this;
    const sums = this.sums.view();
    components.forEach((component, index) => {
      const [count, shift, square] = [sums[3 * index], sums[3 * index + 1], sums[3 * index + 2]];
      const held = count + PSEUDO_COUNT;
      if (reweigh) component.weight = held / (length + PSEUDO_COUNT * components.length);
      if (component.variance === 0) return;
      const move = component.mean === 0 ? 0 : shift / held;
      const spread = (square + PSEUDO_COUNT * component.variance) / held - move * move;
      component.mean += move;
      component.variance = Math.max(spread, Math.min(leastVariance, this.widest));
    });
    this.pack();
  }
}
