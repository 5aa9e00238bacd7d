// A sweep is a list of trials over a grid, and a function from their outcomes to a result. Whoever
// runs the trials, here or in workers, gets the same result.
import { checkNumbers } from '../core/check-arrays.js';
import { checkChoice, checkInteger, checkNumber, type Bounds } from '../core/check.js';
import { ArgumentRangeError } from '../core/errors.js';
import type { Steps } from '../core/iteration.js';
import { checkLimit, LIMITS } from '../core/limits.js';
import { checkSeed, Random } from '../linalg/random.js';
import { meanOf } from '../core/statistics.js';
import type { Numbers } from '../core/types.js';
import { SOLVER_NAMES } from './named-solvers.js';
import { checkProblem, type Ensemble } from './signals.js';
import { runTrial, type Trial, type TrialOutcome } from './trial.js';

export interface Sweep<Result> {
  trials: Trial[];
  /** Takes the outcomes in the order of `trials`. If some are missing at the end, so are their cells. */
  summarise: (outcomes: TrialOutcome[]) => Result;
}

/** The options that all sweeps share. */
export interface SweepOptions extends Ensemble {
  /** The length of x. Default 200. */
  cols?: number;
  /** Values of rows/cols. Default 0.05 to 0.95 in steps of 0.1. */
  deltas?: Numbers;
  /** Random problems in each cell. Default 10. */
  trials?: number;
  /** The standard deviation of the noise on a reading. */
  noise?: number;
  /** A trial succeeds if every value of x is within this of the truth. Default 1e-3. */
  tolerance?: number;
  /** With a cell's place, it chooses the cell's problems, so every solver meets the same ones. */
  seed?: number;
}

export const SWEEP_OPTIONS = [
  'cols',
  'deltas',
  'trials',
  'noise',
  'tolerance',
  'seed',
  'entries',
] as const;

/** What the trials at one point of the grid came to. */
export interface Cell {
  /** Readings over unknowns. */
  delta: number;
  /** The number of readings. */
  rows: number;
  /** The share of the trials that succeeded. */
  success: number;
  /** The mean modulation error ratio, in dB. */
  mer: number;
  /** Per value of x, averaged over the trials. */
  meanSquaredError: number;
  /** The solver's time, summed over the trials. */
  ms: number;
}

export const DEFAULT_COLS = 200;

/** The centres of `count` equal steps from 0 to `top`. */
export function midpoints(count: number, top = 1): number[] {
  return Array.from({ length: count }, (_, index) => (top * (2 * index + 1)) / (2 * count));
}

/** Checks an axis of the grid, and returns its distinct values in rising order. */
export function checkAxis(name: string, values: Numbers, bounds: Bounds): number[] {
  if (checkNumbers(name, values).length === 0)
    throw new ArgumentRangeError(name, 'at least one value', 'none');
  const checked = Array.from(values, (value, index) =>
    checkNumber(`${name}[${index}]`, value, bounds),
  );
  return [...new Set(checked)].sort((a, b) => a - b);
}

/** It depends on the cell's problem alone, so a cell's result does not change with the grid around it. */
function seedFor(seed: number, ...keys: number[]): number {
  return keys.reduce((mixed, key) => new Random(mixed, key).bits() >>> 0, seed);
}

/** The trials of each delta and level, and the cells that their outcomes make, delta by delta. */
export function planCells<Level extends { sparsity?: number; alpha?: number }>(
  solver: Trial['solver'],
  options: SweepOptions,
  levelCount: number,
  levelsAt: (rows: number) => Level[],
): Sweep<(Cell & Level)[]> {
  if (typeof solver !== 'function') checkChoice('solver', solver, SOLVER_NAMES);
  const {
    cols = DEFAULT_COLS,
    trials: repeats = 10,
    tolerance = 1e-3,
    noise,
    entries,
    values,
  } = options;
  checkInteger('cols', cols, { min: 1 });
  checkInteger('trials', repeats, { min: 1 });
  checkNumber('tolerance', tolerance, { above: 0 });
  const seed = checkSeed(options.seed);
  const deltas = checkAxis('deltas', options.deltas ?? midpoints(10), { above: 0, max: 1 });
  checkLimit('the sweep', deltas.length * levelCount * repeats, LIMITS.trials, 'trials');

  const points = deltas.flatMap((delta) => {
    const rows = Math.max(1, Math.round(delta * cols));
    return levelsAt(rows).map((level) => ({ delta, rows, level }));
  });
  const trials = points.flatMap(({ rows, level: { sparsity, alpha } }) => {
    const problem = { rows, cols, sparsity, alpha, noise, entries, values };
    checkProblem(problem);
    const cellSeed = seedFor(seed, cols, rows, sparsity ?? 0, Math.round(1e6 * (alpha ?? 0)));
    return Array.from({ length: repeats }, (_, repeat) => ({
      solver,
      problem: { ...problem, seed: seedFor(cellSeed, repeat) },
    }));
  });
  return {
    trials,
    summarise: (outcomes) =>
      points
        .slice(0, Math.floor(outcomes.length / repeats))
        .map(({ delta, rows, level }, index) => {
          const own = outcomes.slice(index * repeats, (index + 1) * repeats);
          const average = (of: (outcome: TrialOutcome) => number): number => meanOf(own.map(of));
          return {
            delta,
            rows,
            ...level,
            success: average(({ worstError }) => Number(worstError < tolerance)),
            mer: average(({ mer }) => mer),
            meanSquaredError: average(({ meanSquaredError }) => meanSquaredError),
            ms: repeats * average(({ ms }) => ms),
          };
        }),
  };
}

/** Runs a sweep on this thread, a trial a step. */
export function* sweepSteps<Result>({ trials, summarise }: Sweep<Result>): Steps<Result> {
  const outcomes: TrialOutcome[] = [];
  for (const trial of trials) {
    const outcome = runTrial(trial);
    outcomes.push(outcome);
    const step = {
      stage: 'trials',
      fraction: outcomes.length / trials.length,
      residual: outcome.worstError,
    };
    if (yield step) break;
  }
  return summarise(outcomes);
}
