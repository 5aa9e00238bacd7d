// The options that every kind of training takes, and their defaults.
import { checkNumbers } from '../../core/check-arrays.js';
import { checkInteger, checkNumber } from '../../core/check.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import type { Numbers } from '../../core/types.js';
import type { Examples } from '../inputs/examples.js';
import type { Schedule } from '../network/fit.js';

/** How a classifier's network is shaped and trained. */
export interface NetworkOptions {
  /** The sizes of the hidden layers. Default [500, 500, 500]; [500, 1000] for a DBM; [128] after convolutions. */
  hidden?: Numbers;
  /** The most passes over the pictures. The default suits their number. */
  epochs?: number;
  /** Pictures for each step. The default grows with their number, up to 256. */
  batchSize?: number;
  /** Adam's largest step. */
  learningRate?: number;
  /** The strength of the random distortions of training pictures, from 0 to 4. Default 1. */
  augment?: number;
  /** The share of pictures held out for stopping and calibration. Default: a tenth, up to 2,500. */
  validation?: number;
  /** Chooses the first weights, the order of the pictures and their distortions. */
  seed?: number;
}

export const NETWORK_OPTIONS = [
  'hidden',
  'epochs',
  'batchSize',
  'learningRate',
  'augment',
  'validation',
  'seed',
] as const;

export const DEFAULT_HIDDEN = [500, 500, 500];

/** The part of a schedule that suits 60,000 pictures. */
export type BaseSchedule = Omit<Schedule, 'batchSize' | 'augment'>;

export interface Plan {
  schedule: Schedule;
  noise: number;
  classNames: string[] | undefined;
}

export function checkEpochs(name: string, epochs: unknown): number {
  return checkInteger(name, epochs, { min: 0, max: 100_000 });
}

export function checkBatchSize(batchSize: unknown): number {
  return checkInteger('batchSize', batchSize, { min: 1 });
}

/** The sizes of some layers, each of at most `limit` of a `unit`. */
export function checkLayers(name: string, sizes: Numbers, limit: number, unit: string): number[] {
  const layers = checkInteger(`${name}.length`, checkNumbers(name, sizes).length, { min: 1 });
  checkLimit(name, layers, LIMITS.layers, 'layers');
  return Array.from(sizes, (size, i) => {
    checkLimit(`${name}[${i}]`, checkInteger(`${name}[${i}]`, size, { min: 1 }), limit, unit);
    return size;
  });
}

/** The sizes of hidden layers between `inputs` and `outputs` units. */
export function checkHidden(hidden: Numbers, inputs: number, outputs = 1): number[] {
  const sizes = checkLayers('hidden', hidden, LIMITS.units, 'units');
  const weights = [...sizes, outputs].reduce(
    (total, size, i) => total + size * (sizes[i - 1] ?? inputs),
    0,
  );
  checkLimit('hidden', weights, LIMITS.weights, 'weights in all');
  return sizes;
}

/** `epochs` suits 60,000 examples. Fewer of them need more passes, though less work in all. */
export function epochsFor(count: number, epochs: number): number {
  return Math.ceil(epochs * Math.min(4, (60_000 / count) ** 0.25));
}

/** A method's own schedule, as the user's options and the number of pictures change it. */
export function scheduleFor(
  { training }: Examples,
  options: NetworkOptions,
  base: BaseSchedule,
): Schedule {
  const {
    epochs = epochsFor(training.length, base.epochs),
    batchSize = Math.min(256, Math.ceil(2 * Math.sqrt(training.length))),
    learningRate = base.rate * Math.sqrt(Math.min(1, batchSize / 256)),
    augment = 1,
  } = options;
  return {
    ...base,
    epochs: checkEpochs('epochs', epochs),
    batchSize: checkBatchSize(batchSize),
    rate: checkNumber('learningRate', learningRate, { above: 0, max: 1 }),
    augment: checkNumber('augment', augment, { min: 0, max: 4 }),
  };
}
