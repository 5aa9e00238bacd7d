// GAMP that learns a mixture prior for each group of unknowns, and the noise, as it goes.
import type { Steps } from '../../core/iteration.js';
import type { Precision } from '../../core/types.js';
import type { BoundOperator } from '../../operators/operator.js';
import type { Floats } from '../../wasm/array.js';
import { combine, dot, sum } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import type { Span } from '../probing.js';
import type { Problem } from '../problem.js';
import type { Outcome } from '../solve.js';
import { GaussianChannel } from './gaussian-channel.js';
import { sortByGroup, type Grouping } from './groups.js';
import { passMessages } from './loop.js';
import { minimaxThreshold, transitionAt } from './minimax.js';
import { groupedPrior } from './priors/grouped-prior.js';
import { MarkovTree } from './priors/markov-tree.js';
import { Mixture, type Component } from './priors/mixture.js';
import { checkStopping, type StoppingOptions } from './stopping.js';
import { studyOperator, type System } from './system/system.js';

/** All in the problem's units. */
export interface EmSettings extends StoppingOptions {
  /** The group of each unknown, counted from 0. */
  groups?: Int32Array;
  /** The parent of each unknown, or −1. With them, the prior is a hidden Markov tree. */
  parents?: Int32Array;
  /** The tree is consulted at one step in so many. 1 if left out. */
  treePeriod?: number;
  /** The mixture that every group starts from. */
  start?: Component[];
  /** Each group's mean square, to start from. A guess from y is far too high where A barely sees. */
  powers?: number[];
  /** Learned if left out. */
  noiseVariance?: number;
}

export interface EmOutcome extends Outcome {
  /** It belongs to the scope. */
  variance: Floats;
  noiseVariance: number;
  /** One for each group. */
  mixtures: Component[][];
  /** With `parents`, one for each group: see `MarkovTree`. */
  transitions?: number[][][];
}

/** The first guess at the non-zeros, as weights and relative variances: many small, a few large. */
const SLABS = [
  [0.45, 0.2],
  [0.45, 1],
  [0.1, 5],
];

/** The mean square of each group's values, roughly, from y and its back-projection. */
function guessPowers(scope: Scope, system: System, y: Floats, spans: Span[]): number[] {
  const { mean, columnEnergy } = system;
  const readings = scope.zeros(y.kind, system.rows).set(y);
  const centred = readings.subarray(0, y.length);
  if (mean) combine(centred, 1, y, -dot(mean.left, y), mean.left);
  const energy = Math.max(dot(centred, centred), 1e-6 * dot(y, y));
  const gains = spans.map(({ start, end }) => sum(columnEnergy.subarray(start, end)));
  if (spans.length === 1) return [energy / gains[0]];

  const back = scope.allocate(y.kind, system.cols);
  system.adjoint(back, readings);
  const seen = spans.map(({ start, end }) => {
    const [part, energies] = [back, columnEnergy].map((values) => values.subarray(start, end));
    return dot(part, part) / dot(energies, energies) || 0;
  });
  // Most of what the weakest group shows is cross-talk from the others.
  const crossTalk = 0.9 * Math.min(...seen.filter((power) => power > 0));
  const powers = seen.map((power) => Math.max(power - crossTalk, 0.1 * power) + Number.EPSILON);
  const total = powers.reduce((sum, power, index) => sum + power * gains[index], 0);
  return powers.map((power) => (power * energy) / total);
}

/** As many non-zeros as ℓ1 could recover, with the mean square `power` over all values. */
function firstGuess(density: number, power: number): Component[] {
  return [
    { weight: 1 - density, mean: 0, variance: 0 },
    ...SLABS.map(([weight, width]) => ({
      weight: weight * density,
      mean: 0,
      variance: (width * power) / density,
    })),
  ];
}

/** What follows from A and the settings alone, and so serves any number of readings. */
export interface EmSetup {
  grouping: Grouping;
  system: System;
  /** The share of non-zeros that ℓ1 could recover. */
  density: number;
}

export function setUpEm(
  scope: Scope,
  precision: Precision,
  A: BoundOperator,
  { groups, start }: EmSettings = {},
): EmSetup {
  const grouping = sortByGroup(scope, precision, A, groups);
  const system = studyOperator(scope, precision, grouping.A, {
    spans: grouping.spans.filter((span) => span.end > span.start),
    linear: true,
    dense: start?.every(({ variance }) => variance > 0),
  });
  const delta = Math.min(0.9, system.independentRows / A.cols);
  return { grouping, system, density: delta * transitionAt(minimaxThreshold(delta)).rho };
}

/** Leaves the posterior mean in x. */
export function* emGampSteps(
  scope: Scope,
  problem: Problem,
  x: Floats,
  settings: EmSettings = {},
  setup?: EmSetup,
): Steps<EmOutcome> {
  const y = scope.copy(problem.y.kind, problem.y);
  const { grouping, system, density } = setup ?? setUpEm(scope, y.kind, problem.A, settings);
  const { A, spans, unsort } = grouping;
  system.turn?.(y);
  const powers = settings.powers ?? guessPowers(scope, system, y, spans);
  // Stronger groups start denser.
  const typical =
    spans.reduce(
      (total, { start, end }, index) => total + (end - start) * Math.sqrt(powers[index]),
      0,
    ) / A.cols;
  const mixtures = powers.map((power) => {
    const start =
      structuredClone(settings.start) ??
      firstGuess(Math.min(0.95, (density * Math.sqrt(power)) / typical), power);
    return new Mixture(scope, y.kind, start);
  });
  const tree =
    settings.parents && new MarkovTree(scope, y.kind, settings.parents, grouping, mixtures);
  const prior = groupedPrior(spans, mixtures, {
    coupling: tree,
    learning: true,
    period: settings.treePeriod,
  });
  const channel = new GaussianChannel(scope, y, settings.noiseVariance);
  const variance = scope.allocate(y.kind, A.cols);
  const outcome = yield* passMessages(
    scope,
    { system, prior, channel },
    { mean: x, variance },
    checkStopping(settings),
  );
  unsort(x);
  unsort(variance);
  return {
    ...outcome,
    variance,
    noiseVariance: channel.noiseVariance,
    mixtures: mixtures.map(({ components }) => components),
    transitions: tree?.transitions,
  };
}
