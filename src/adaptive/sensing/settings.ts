import {
  checkBoolean,
  checkChoice,
  checkInteger,
  checkNotBoth,
  checkNumber,
} from '../../core/check.js';
import { ArgumentRangeError, ArgumentTypeError } from '../../core/errors.js';
import type { AtomStatistics } from '../dictionary.js';
import { ESTIMATES, type Estimate } from './estimate.js';
import type { PatchGrid } from './grid.js';

/** With no `rate`, `count` or `threshold`, every atom is read. */
export interface SensingOptions {
  /** The budget, in atoms read for each pixel. It is never exceeded. */
  rate?: number;
  /** The budget, in atoms read. */
  count?: number;
  /** τ: read no atom that promises a smaller reading than this. */
  threshold?: number;
  /** Whether the budget goes where it promises most (the default), or equally to each patch. */
  allocation?: 'adaptive' | 'fixed';
  /**
   * What an atom promises: the magnitude of its 'parent', or a 'prediction' from all of its patch's
   * readings. That needs a learned dictionary, and is its default unless `threshold` is given.
   */
  rule?: 'parent' | 'prediction';
  /** For the atoms that were not read: 'zeros', or a quality of `reconstruct`. Default 'balanced'. */
  estimate?: Estimate;
  /** The method as published: makes 'parent' and 'zeros' the defaults. */
  plain?: boolean;
  /** β: each mask is this times an atom of norm 1. Default 1. */
  scale?: number;
  /** R: the squared norms of the budget's masks add up to this, so β = √(R / budget). */
  energy?: number;
  /** 'paired' shows an atom as two masks from 0 to 1: its positive part, then its negative part. */
  readout?: 'signed' | 'paired';
  /** The standard deviation of a reading's noise. Default 0. */
  noise?: number;
}

export const SENSING_OPTIONS = [
  'rate',
  'count',
  'threshold',
  'allocation',
  'rule',
  'estimate',
  'plain',
  'scale',
  'energy',
  'readout',
  'noise',
] as const;

export interface Settings {
  budget: number;
  /** The threshold in the units of a coefficient. */
  least: number;
  fixed: boolean;
  /** What predicts the atoms' magnitudes; none under the parent's rule. */
  statistics: AtomStatistics | undefined;
  estimate: Estimate;
  scale: number;
  paired: boolean;
  /** For each atom, the factor from it to its mask, or to the difference of its pair. */
  gains: Float64Array;
  /** For each atom, the standard deviation of the noise on its coefficient. */
  spreads: Float64Array;
}

function checkBudget(
  { picture, basis, patches, slots }: PatchGrid,
  options: SensingOptions,
): number {
  checkNotBoth({ rate: options.rate, count: options.count });
  const { rate, count = slots } = options;
  const pixels = picture.width * picture.height;
  // The small term keeps 0.29 of 100 from rounding down to 28.
  const budget =
    rate === undefined
      ? checkInteger('count', count, { min: 1 })
      : Math.floor(checkNumber('rate', rate, { above: 0, max: 1 }) * pixels + 1e-7);
  const roots = patches * basis.parents.filter((parent) => parent < 0).length;
  if (budget >= roots) return Math.min(budget, slots);
  const expected = `a budget of at least ${roots} readings, for the roots of all the patches`;
  throw new ArgumentRangeError(
    rate === undefined ? 'count' : 'rate',
    expected,
    `${budget} readings`,
  );
}

function checkScale(options: SensingOptions, budget: number, paired: boolean): number {
  checkNotBoth({ scale: options.scale, energy: options.energy });
  const { scale, energy, rate, count, threshold } = options;
  if (paired && (scale ?? energy) !== undefined) {
    const name = scale === undefined ? 'energy' : 'scale';
    throw new ArgumentTypeError(
      name,
      'the readout "signed"',
      '"paired"',
      'Paired masks run from 0 to 1.',
    );
  }
  if (energy === undefined) return checkNumber('scale', scale ?? 1, { min: 1e-18, max: 1e18 });
  if (threshold !== undefined && (rate ?? count) === undefined)
    throw new ArgumentTypeError(
      'energy',
      'a rate or a count to share it among',
      'only a threshold',
    );
  return Math.sqrt(checkNumber('energy', energy, { min: 1e-24, max: 1e36 }) / budget);
}

function checkRule(grid: PatchGrid, options: SensingOptions): AtomStatistics | undefined {
  const { statistics } = grid.basis;
  const predicts = statistics && !options.plain && options.threshold === undefined;
  const rule = checkChoice('rule', options.rule ?? (predicts ? 'prediction' : 'parent'), [
    'parent',
    'prediction',
  ]);
  if (rule === 'parent') return undefined;
  if (!statistics)
    throw new ArgumentRangeError(
      'rule',
      '"parent" for a tree that was not learned',
      '"prediction"',
    );
  return statistics;
}

export function checkSettings(grid: PatchGrid, options: SensingOptions): Settings {
  const { threshold = 0, allocation = 'adaptive', readout = 'signed', noise = 0 } = options;
  const plain = checkBoolean('plain', options.plain ?? false);
  const estimate = options.estimate ?? (plain ? 'zeros' : 'balanced');
  const paired = checkChoice('readout', readout, ['signed', 'paired']) === 'paired';
  const budget = checkBudget(grid, options);
  const scale = checkScale(options, budget, paired);
  const spread = checkNumber('noise', noise, { min: 0 }) * (paired ? Math.SQRT2 : 1);
  const gains = paired
    ? new Float64Array(grid.basis.peaks()).map((peak) => 1 / peak)
    : new Float64Array(grid.nodes).fill(scale);
  return {
    ...{ budget, scale, paired, gains },
    least: checkNumber('threshold', threshold, { min: 0 }) / scale,
    fixed: checkChoice('allocation', allocation, ['adaptive', 'fixed']) === 'fixed',
    estimate: checkChoice('estimate', estimate, ESTIMATES),
    spreads: gains.map((gain) => spread / gain),
    statistics: checkRule(grid, options),
  };
}
