// Training Boltzmann machines on the rows of a matrix.
import { checkMatrix } from '../../core/check-arrays.js';
import { checkChoice, checkInteger, checkNumber, checkOptions } from '../../core/check.js';
import { firstIndices } from '../../core/indices.js';
import { RUN_OPTIONS, runSteps, type RunOptions, type Steps } from '../../core/iteration.js';
import { checkSeed } from '../../linalg/random.js';
import type { Matrix, Numbers } from '../../core/types.js';
import { stepsWithScope } from '../../wasm/scope.js';
import { Journal } from '../training/journal.js';
import { checkBatchSize, checkEpochs, checkHidden, epochsFor } from '../training/settings.js';
import type { VisibleData } from './learn.js';
import type { BoltzmannMachine, Couplings, VisibleUnits } from './machine.js';
import { ACTIVITY, learnDeep, learnRestricted, type DeepLessons } from './stages.js';
import { chooseCoding, visibleData } from './visible.js';

/** The options that {@link trainRbm} and {@link trainDbm} share. */
export interface MachineOptions extends RunOptions {
  /** Binary units take values from 0 to 1, and are the default if all values are such. */
  visible?: VisibleUnits;
  /** Rows of the data for each step. */
  batchSize?: number;
  /** Chooses the first weights, the order of the data and the samples. */
  seed?: number;
}

/** The options of {@link trainRbm}. */
export interface RbmOptions extends MachineOptions {
  /** The number of hidden units. Default 500. */
  hidden?: number;
  /** Passes over the data. The default suits its size. */
  epochs?: number;
  /** Contrastive divergence, or its persistent form, which is the default and samples better. */
  method?: 'cd' | 'pcd';
  /** Gibbs sweeps for each batch. Default 1. */
  gibbsSteps?: number;
  /** The default suits the data. */
  learningRate?: number;
  /** The share of hidden units that should be on. Default 0.1; `false` leaves it free. */
  activity?: number | false;
}

/** The layers of a deep Boltzmann machine, and how long they learn. */
export interface DeepOptions {
  /** The sizes of the hidden layers. Default [500, 1000]. */
  hidden?: Numbers;
  /** Passes over the data for each layer alone. */
  pretrainingEpochs?: number;
  /** Passes over the data for all layers together. */
  jointEpochs?: number;
}

/** The options of {@link trainDbm}. */
export type DbmOptions = MachineOptions & DeepOptions;

const MACHINE_OPTIONS = ['visible', 'hidden', 'batchSize', 'seed', ...RUN_OPTIONS] as const;
export const DEEP_OPTIONS = ['pretrainingEpochs', 'jointEpochs'] as const;

function batchFor(count: number): number {
  return Math.min(100, Math.ceil(Math.sqrt(count)));
}

export function deepLessons(
  count: number,
  size: number,
  options: DeepOptions,
  batchSize = batchFor(count),
): DeepLessons {
  const {
    hidden = [500, 1000],
    pretrainingEpochs = epochsFor(count, 6),
    jointEpochs = epochsFor(count, 1),
  } = options;
  return {
    hidden: checkHidden(hidden, size),
    pretrainingEpochs: checkEpochs('pretrainingEpochs', pretrainingEpochs),
    jointEpochs: checkEpochs('jointEpochs', jointEpochs),
    batchSize: checkBatchSize(batchSize),
  };
}

function trainMachine(
  matrix: Matrix<Numbers>,
  options: MachineOptions,
  learn: (journal: Journal, data: VisibleData, visible: VisibleUnits) => Steps<Couplings>,
): BoltzmannMachine {
  const journal = new Journal(checkSeed(options.seed));
  if (options.visible !== undefined)
    checkChoice('visible', options.visible, ['binary', 'gaussian']);
  const steps = stepsWithScope(function* (scope): Steps<BoltzmannMachine> {
    const all = { ...matrix, data: scope.input('data.data', 'f32', matrix.data) };
    const coding = chooseCoding(all, options.visible);
    const data = visibleData(scope, all, firstIndices(all.rows), coding);
    return { kind: 'boltzmann', ...coding, ...(yield* learn(journal, data, coding.visible)) };
  });
  return runSteps(steps, options);
}

/** Trains a restricted Boltzmann machine on the rows of `data`. */
export function trainRbm(data: Matrix<Numbers>, options: RbmOptions = {}): BoltzmannMachine {
  const matrix = checkMatrix('data', data);
  const {
    hidden = 500,
    epochs = epochsFor(matrix.rows, 10),
    batchSize = batchFor(matrix.rows),
    method = 'pcd',
    gibbsSteps = 1,
    learningRate: rate,
    activity = ACTIVITY,
  } = checkOptions(options, [
    ...MACHINE_OPTIONS,
    'epochs',
    'method',
    'gibbsSteps',
    'learningRate',
    'activity',
  ]);
  const sizes = [
    matrix.cols,
    ...checkHidden([checkInteger('hidden', hidden, { min: 1 })], matrix.cols),
  ];
  const lessons = {
    stage: 'learning',
    epochs: checkEpochs('epochs', epochs),
    batchSize: checkBatchSize(batchSize),
    persistent: checkChoice('method', method, ['cd', 'pcd']) === 'pcd',
    gibbsSteps: checkInteger('gibbsSteps', gibbsSteps, { min: 1, max: 10_000 }),
    rate: rate === undefined ? rate : checkNumber('learningRate', rate, { above: 0, max: 10 }),
    activity:
      activity === false ? undefined : checkNumber('activity', activity, { above: 0, below: 1 }),
  };
  return trainMachine(matrix, options, (journal, rows, visible) =>
    learnRestricted(journal, rows, visible, sizes, lessons),
  );
}

/** Trains a deep Boltzmann machine on the rows of `data`: each layer alone, and then all together. */
export function trainDbm(data: Matrix<Numbers>, options: DbmOptions = {}): BoltzmannMachine {
  const matrix = checkMatrix('data', data);
  checkOptions(options, [...MACHINE_OPTIONS, ...DEEP_OPTIONS]);
  const lessons = deepLessons(matrix.rows, matrix.cols, options, options.batchSize);
  return trainMachine(matrix, options, (journal, rows, visible) =>
    learnDeep(journal, rows, visible, matrix.cols, lessons),
  );
}
