// Runs BiG-AMP in rounds. Between them, components that explain nothing go, and new ones come if the
// iteration has stalled. Large components are thus found before the small ones that they would hide.
import type { Steps } from '../../core/iteration.js';
import { Random } from '../../linalg/random.js';
import type { FloatArray } from '../../core/types.js';
import { epsilonOf } from '../../linalg/vector.js';
import { maxAbs, sum } from '../../wasm/kernels.js';
import { stepsWithScope, type Scope } from '../../wasm/scope.js';
import { negligibleStep, type Stopping } from '../message-passing/stopping.js';
import type { Outcome } from '../solve.js';
import { bigAmp, type Messages, type Report } from './big-amp.js';
import { hasUnevenGaps, type Entries } from './entries.js';
import {
  certaintyOf,
  decorrelate,
  energiesOf,
  joinFactors,
  NO_FACTORS,
  withoutSmallest,
  type Factors,
} from './factors.js';
import { newComponents } from './growth.js';

/** The iteration has stalled when a step's mean square is below this share of the misfit. */
const STALL = 1e-3;

/** A component with less certainty than this is gone for good. */
const COLLAPSED = 0.01;

/** Iterations in a round, unless it ends early. It doubles while the rank stays the same. */
const FIRST_ROUND = 12;

/** New components that are looked for at once; more if the rank is already higher. */
const BATCH = 10;

/** A component is small if it has less than this share of the average one's energy. */
const SMALL = 0.1;

/** The most iterations that a fit without it may take. */
const TRIAL = 100;

/** A fit, and what the channel had learned with it. */
export interface Found extends Outcome {
  factors: Factors;
  noiseVariance: number;
  /** For each slot, and their sum. */
  inlier?: FloatArray;
  inliers: number;
}

/** The highest rank whose degrees of freedom leave enough entries to judge the fit by. */
function highestRank({ entries: { nodes, count }, channel }: Messages): number {
  const freedom = count * (channel.inlier ? 0.5 : 0.9);
  return Math.max(1, Math.floor(nodes / 2 - Math.sqrt((nodes / 2) ** 2 - freedom)));
}

/** The certainty that a component may reach by fitting noise alone. */
function chanceCertainty({ sides }: Entries): number {
  return Math.min(0.5, 4 * Math.sqrt(sides[0] * sides[1]) ** (-2 / 3));
}

export function* searchRank(
  messages: Messages,
  { rank, ...settings }: Stopping & { rank?: number },
): Steps<Found> {
  const { entries, channel, score, curvature, p } = messages;
  const { nodes, count, y } = entries;
  const tolerance = Math.max(settings.tolerance, 8 * epsilonOf(y));
  let { maxIterations } = settings;
  let limit = Math.min(rank ?? highestRank(messages), ...entries.sides);
  const random = new Random(0, 0x626967);
  let factors = NO_FACTORS;
  let last: Report = { energy: 0, step: 0, misfit: 1, doubt: 0, certainty: 1 };
  let grownAt = { rank: -1, misfit: Infinity };
  let [iterations, length, stop] = [0, FIRST_ROUND, false];

  /** Whether a whole round left the misfit much as it was. Outliers that come and go can hide a stall. */
  let futile = false;
  const settled = (): boolean =>
    last.step <= negligibleStep(tolerance, last.energy, Math.min(last.doubt, last.misfit));
  const stalled = (): boolean =>
    futile ||
    last.step <= STALL * last.misfit ||
    (settled() && last.misfit > (10 * tolerance) ** 2 * last.energy);
  /** More components are worth a try if the last try gained some, or the misfit has fallen since. */
  const mayGrow = (): boolean =>
    factors.rank < limit &&
    last.misfit > tolerance ** 2 * last.energy &&
    (factors.rank > grownAt.rank || last.misfit < grownAt.misfit / 4);

  function* round(scope: Scope): Steps<Factors> {
    const run = bigAmp(scope, messages, factors);
    let halfway = Infinity;
    futile = false;
    for (let step = 1; step <= length && iterations < maxIterations && !stop; step++) {
      last = run.iterate();
      const nearness = Math.log(last.misfit / last.energy) / Math.log(tolerance ** 2) || 0;
      const fraction = Math.max(++iterations / settings.maxIterations, nearness);
      stop = yield { stage: 'big-amp', fraction, residual: Math.sqrt(last.misfit * count) };
      if (step === length / 2) halfway = last.misfit;
      futile = step === length && last.misfit > halfway / 2;
      if (step > 2 && (settled() || last.certainty < COLLAPSED || (stalled() && mayGrow()))) break;
    }
    return run.factors();
  }

  function prune(): Factors {
    const turned = decorrelate(entries, factors);
    const least =
      rank === undefined && (stalled() || settled()) ? chanceCertainty(entries) : COLLAPSED;
    const certainty = certaintyOf(turned.moments);
    const energies = energiesOf(turned.moments);
    const matters = (k: number): boolean =>
      certainty[k] >= least && energies[k] > tolerance ** 2 * last.energy;
    return joinFactors(nodes, [turned], [...certainty.keys()].filter(matters));
  }

  function explainNothing(): void {
    p.mean.fill(0);
    p.variance.fill(epsilonOf(y) ** 2);
    // The channel learns a little with each call.
    for (let step = 0; step < 8; step++) channel.estimate(score, curvature, p);
    last = { ...last, step: 0 };
  }

  /** A fit says nothing of the rest if it has no component, as many degrees of freedom as entries, or mostly outliers. */
  function finish(hasSettled: boolean): Found {
    const { noiseVariance, inlier } = channel;
    const inliers = inlier ? sum(inlier) : count;
    const freedom = factors.rank * (nodes - factors.rank);
    const telling = freedom > 0 && freedom < inliers && inliers > count / 2;
    const converged = hasSettled && (telling || maxAbs(y) === 0);
    return {
      factors,
      iterations,
      converged,
      noiseVariance,
      inliers,
      ...(inlier && { inlier: inlier.read() }),
    };
  }

  function* settle(): Steps<Found> {
    while (!stop && iterations < maxIterations) {
      if (factors.rank === 0) explainNothing();
      if (stalled() && mayGrow() && maxAbs(score) > 0) {
        grownAt = { rank: factors.rank, misfit: last.misfit };
        const most = Math.min(limit - factors.rank, Math.max(BATCH, factors.rank));
        restartFrom(joinFactors(nodes, [factors, newComponents(entries, messages, most, random)]));
      } else if (settled()) return finish(true);
      if (factors.rank === 0) return finish(true);
      const before = factors.rank;
      factors = yield* stepsWithScope(round);
      factors = prune();
      if (factors.rank === before) length *= 2;
      else [last, futile] = [{ ...last, step: Infinity }, false];
    }
    return finish(false);
  }

  /** These factors have not yet moved towards the scores, so there is no echo to take out. */
  function restartFrom(start: Factors): void {
    [factors, length] = [start, FIRST_ROUND];
    score.fill(0);
    messages.zStep.fill(0);
  }

  /** Settles from these factors, within the iterations of one trial, and with the `held` outliers if any. */
  function attempt(start: Factors, held?: FloatArray): Steps<Found> {
    channel.holdsInliers = held !== undefined;
    if (held) channel.inlier?.set(held);
    restartFrom(start);
    [limit, last] = [start.rank, { ...last, step: Infinity }];
    maxIterations = Math.min(settings.maxIterations, iterations + TRIAL);
    return settle();
  }

  // A component can hide in the gaps, with no effect on the known entries: a small one anywhere, a
  // large one in a missing block. So the smallest goes if the rest can fit as well without it.
  const uneven = hasUnevenGaps(entries);
  let found = yield* settle();
  while (found.converged && factors.rank > 1) {
    const { rest, share } = withoutSmallest(entries, factors);
    if (share * factors.rank > SMALL && !uneven) break;
    const allowed = Math.max(
      last.misfit * (1 + (2 * nodes) / count),
      (10 * tolerance) ** 2 * last.energy,
    );
    const fitsAsWell = (trial: Found): boolean =>
      trial.converged && last.misfit <= allowed && trial.inliers > found.inliers - 0.01 * count;
    let trial = yield* attempt(rest);
    // Beside a missing block, what the dropped component fitted can pass for outliers, and is then lost.
    if (!fitsAsWell(trial) && found.inlier && uneven) trial = yield* attempt(rest, found.inlier);
    if (!fitsAsWell(trial)) break;
    found = trial;
  }
  return { ...found, iterations, converged: found.converged && !stop };
}
