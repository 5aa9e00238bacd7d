// Bilinear generalised AMP (Parker, Schniter and Cevher, 2014) for z = U·Vᵀ, at one rank:
//
//   τ = U²·τVᵀ + τU·V²ᵀ      p = z − τ·s      (s, τs) from the channel, given p and τ + τU·τVᵀ
//   1/τU = τs·V² + 1/λ       U = (U·(τs·V²) + s·V)/(1/τU + τs·τV)         and V likewise
//
// s and τs are 0 at unknown entries, and λ is the prior's variance. The published step subtracts the
// echo U·(τs·τV) above the line. Below it, the fixed points are the same, and a doubtful component
// cannot overshoot.
import { extremesOf } from '../../core/statistics.js';
import { epsilonOf } from '../../linalg/vector.js';
import type { Floats } from '../../wasm/array.js';
import {
  affine,
  combine,
  entryEvidence,
  entryMoments,
  fitTotals,
  maxAbs,
  multiply,
  predictEntries,
} from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import { Damping } from '../message-passing/damping.js';
import { blend } from '../message-passing/loop.js';
import type { Belief, BoundChannel } from '../message-passing/model.js';
import { addProducts, bySide, determinedEntries, type Entries } from './entries.js';
import { FactorPrior } from './factor-prior.js';
import { certaintyOf, watchMoments, type Factors } from './factors.js';

export interface EntryChannel extends BoundChannel {
  readonly noiseVariance: number;
  /** The chance that each slot holds an entry that is no outlier, if there may be any. */
  inlier?: Floats;
  /** While this is set, those chances stay as they are. */
  holdsInliers?: boolean;
}

/** The messages at the entries, which outlast a change of rank. */
export class Messages {
  readonly score: Floats;
  readonly curvature: Floats;
  readonly p: Belief;
  readonly z: Floats;
  readonly zStep: Floats;
  readonly scratch: Floats[];
  /** The damping of the next step. */
  share = 1;

  constructor(
    scope: Scope,
    readonly entries: Entries,
    readonly channel: EntryChannel,
  ) {
    const zeros = (): Floats => scope.zeros(entries.y.kind, entries.y.length);
    [this.score, this.curvature, this.z, this.zStep, ...this.scratch] = Array.from(
      { length: 6 },
      zeros,
    );
    this.p = { mean: zeros(), variance: zeros().fill(1) };
  }
}

/** What one iteration found. Outliers, and rows and columns with too few entries, do not count. */
export interface Report {
  /** Mean squares over the entries: of z, of its whole step, of y − z, and z's variance. */
  energy: number;
  step: number;
  misfit: number;
  doubt: number;
  /** The least of any component: see `certaintyOf`. */
  certainty: number;
}

export interface BigAmp {
  iterate: () => Report;
  factors: () => Factors;
}

export function bigAmp(
  scope: Scope,
  messages: Messages,
  { rank, mean, variance }: Factors,
): BigAmp {
  const { entries, channel, score, curvature, p, z, zStep } = messages;
  const { y, known, nodes, sides, starts, columns, records } = entries;
  const [rows, cols] = sides;
  const [linear, cross] = messages.scratch;
  const table = (): Floats => scope.allocate(y.kind, nodes * rank);
  const x = { mean: table().set(mean), variance: table().set(variance) };
  const next = { mean: table(), variance: table() };
  const [xStep, precision, energies] = [0, 1, 2].map(table);
  const priors = sides.map((count, side) => {
    const [mean, variance, pull, echo, own] = [
      x.mean,
      x.variance,
      next.mean,
      next.variance,
      precision,
    ].map((each) => bySide(entries, each)[side].data);
    return new FactorPrior(scope, count, { mean, variance, pull, echo, precision: own });
  });
  const moments = watchMoments(scope, entries, x);
  const totals = scope.allocate('f64', 6);
  const damping = new Damping(scope, energies, y.length);
  const determined = determinedEntries(scope, entries, rank);
  const rounding = (2 * epsilonOf(y)) ** 2;
  let [lead, iterations] = [0, 0];
  damping.share = messages.share;

  function updateEntries(share: number): void {
    // Rounding keeps the factors from being known better than their last digits.
    multiply(xStep, x.mean, x.mean);
    combine(xStep, 1, x.variance, rounding, xStep);
    entryMoments(z, linear, cross, x.mean, xStep, rank, records, cols, starts, columns, rows);
    predictEntries(p.mean, p.variance, z, linear, cross, score, zStep, share, lead, rounding / 100);
    channel.estimate(score, curvature, p);
  }

  function proposeFactors(): void {
    entryEvidence(
      score,
      curvature,
      next.mean,
      precision,
      next.variance,
      x.mean,
      x.variance,
      rank,
      records,
      cols,
      starts,
      columns,
      rows,
    );
    for (const prior of priors) prior.propose();
    combine(xStep, 1, next.mean, -1, x.mean);
    affine(zStep, -1, z, 0);
    addProducts(zStep, entries, next.mean);
  }

  function report(): Report {
    fitTotals(y, z, zStep, determined, channel.inlier ?? known, curvature, p.variance, totals);
    const sums = totals.view();
    return {
      energy: sums[1] / sums[0],
      step: sums[2] / sums[0],
      misfit: sums[3] / sums[0],
      doubt: sums[5] / sums[4],
      certainty: extremesOf(certaintyOf(moments()))[0],
    };
  }

  return {
    iterate() {
      updateEntries(iterations === 0 ? 1 : damping.share);
      for (let step = iterations === 0 ? 8 : 1; step > 0; step--)
        for (const prior of priors) prior.learn();
      proposeFactors();
      if (iterations++ === 0) affine(energies, 1 / maxAbs(precision), precision, 0);
      const variances = [x.variance, next.variance, next.variance] as const;
      const share = damping.accept({ xStep, zStep, variances, curvature });
      blend(x, next, share);
      lead = Math.min(share, 1 - share);
      messages.share = damping.share;
      return report();
    },
    factors: () => ({
      rank,
      mean: new Float64Array(x.mean.view()),
      variance: new Float64Array(x.variance.view()),
    }),
  };
}
