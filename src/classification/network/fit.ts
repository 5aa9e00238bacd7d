// Trains a network on pictures as a sensor sees them: the schedule, validation and stopping.
import type { Steps } from '../../core/iteration.js';
import type { Random } from '../../linalg/random.js';
import { meanOf } from '../../core/statistics.js';
import { affine } from '../../wasm/kernels.js';
import { stepsWithScope, withScope } from '../../wasm/scope.js';
import { bindAugment } from '../inputs/augment.js';
import type { Examples } from '../inputs/examples.js';
import { allocateRows, batchesOf, pickRows } from '../inputs/rows.js';
import type { ClassifierModel } from '../model.js';
import type { Journal } from '../training/journal.js';
import { assess, type Assessment } from './calibration.js';
import { bindLearner, type Sensor } from './learner.js';
import { readNetwork, type Network } from './network.js';

/** One value for each epoch. The validation lists are empty if no picture was held out. */
export interface History {
  /** On the training batches. */
  trainingLoss: number[];
  /** On the pictures that were held out. */
  validationLoss: number[];
  /** The share of those that were classified wrongly. */
  validationError: number[];
  /** The epoch that was kept, counted from 1. */
  bestEpoch: number;
}

export interface Fitted {
  /** As it was after the epoch that was kept. */
  network: Network;
  /** How the training went. */
  history: History;
}

export interface Schedule {
  stage: string;
  epochs: number;
  batchSize: number;
  /** The largest learning rate. It rises to this early on, and then falls to 0. */
  rate: number;
  decay: number;
  /** The strength of the distortions. */
  augment: number;
}

/** Shares of the epochs. */
const WARM_UP = 0.03;
const PATIENCE = 0.2;
const HURRIED = 0.1;

/** The validation loss has stalled if one stretch of epochs gains less than this on the one before. */
const LEAST_GAIN = 0.02;

/** Towards the end, ever fewer pictures are distorted, so that the last lessons are true ones. */
const CALM = 0.25;

export function fitNetwork(
  journal: Journal,
  examples: Examples,
  sensor: Sensor,
  start: Network,
  schedule: Schedule,
  modelOf?: (fitted: Fitted) => ClassifierModel,
): Steps<Fitted> {
  const { pictures, labels, classes, training, validation } = examples;
  const { stage, epochs, decay } = schedule;
  const steps = Math.ceil(training.length / schedule.batchSize);
  const batchSize = Math.ceil(training.length / steps);
  const patience = Math.max(10, Math.round(PATIENCE * epochs));

  return stepsWithScope(function* (scope) {
    const learner = bindLearner(scope, start, sensor, batchSize);
    const augment = bindAugment(scope, examples, schedule.augment);
    const room = allocateRows(scope, batchSize, pictures.cols);
    const current = learner.parameters.map(({ values }) => values);
    const best = current.map((values) => scope.copy('f32', values));
    const history: History = {
      trainingLoss: [],
      validationLoss: [],
      validationError: [],
      bestEpoch: 0,
    };
    // The schedule's progress runs evenly from `from` after epoch `first` to 1 after epoch `last`.
    const notes = { history, sharpness: 1, first: 0, from: 0, last: epochs };
    const progressAt = (time: number): number =>
      notes.from + ((1 - notes.from) * (time - notes.first)) / (notes.last - notes.first);

    /** Once the validation loss has stalled, the rest of the schedule is run in a few epochs. */
    function hurryIfStalled(done: number): void {
      const losses = notes.history.validationLoss;
      const stretch = (back: number): number =>
        meanOf(losses.slice(done - back * patience).slice(0, patience));
      const stalled = losses.length >= 2 * patience && stretch(1) > (1 - LEAST_GAIN) * stretch(2);
      const last = done + Math.ceil(HURRIED * epochs);
      if (stalled && last < notes.last)
        Object.assign(notes, { from: progressAt(done), first: done, last });
    }

    function validate(): Assessment {
      // The same noise at every epoch, so that their losses can be compared.
      const random = journal.random();
      return withScope((scratch) => {
        const scores = allocateRows(scratch, validation.length, classes);
        let done = 0;
        for (const list of batchesOf(validation, batchSize)) {
          scores.data.set(learner.scores(pickRows(room, pictures, list), random).data, done);
          done += list.length * classes;
        }
        return assess(
          scores,
          validation.map((row) => labels[row]),
        );
      });
    }

    /** Later epochs are steadier, so one is passed over only if it is clearly worse than the best. */
    function judge(): void {
      if (validation.length > 0) {
        const { error, loss, lossError, sharpness } = validate();
        const { validationLoss, validationError } = notes.history;
        validationError.push(error);
        validationLoss.push(loss);
        if (validationLoss.some((other) => other < loss - lossError)) return;
        notes.sharpness = sharpness;
      }
      notes.history.bestEpoch = notes.history.trainingLoss.length;
      best.forEach((values, i) => values.set(current[i]));
    }

    function* run(epoch: number, random: Random): Iterable<{ fraction: number; residual: number }> {
      const order = random.sample(training.length).map((i) => training[i]);
      let total = 0;
      for (const [i, list] of batchesOf(order, batchSize).entries()) {
        const step = epoch * steps + i + 1;
        const progress = progressAt((step - 0.5) / steps);
        const rate = schedule.rate * Math.min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP));
        const batch = pickRows(room, pictures, list);
        augment?.(batch, list, Math.min(1, (1 - progress) / CALM), random);
        const truth = list.map((row) => labels[row]);
        total += learner.learn(batch, truth, { step, progress, rate, decay }, random);
        yield { fraction: (i + 1) / steps, residual: total / (i + 1) };
      }
      notes.history.trainingLoss.push(total / steps);
      judge();
      hurryIfStalled(epoch + 1);
    }

    /** Swaps in the best epoch's parameters, and reads the network with its temperature folded in. */
    function readBest(): Fitted {
      current.forEach((values, i) => values.set(best[i]));
      const { weights, bias } = learner.network.layers[start.layers.length - 1];
      for (const values of [weights.data, bias]) affine(values, notes.sharpness, values, 0);
      return { network: readNetwork(learner.network), history: structuredClone(notes.history) };
    }

    const model =
      modelOf &&
      ((): ClassifierModel =>
        withScope((scratch) => {
          const saved = current.map((values) => scratch.copy('f32', values));
          const made = modelOf(readBest());
          current.forEach((values, i) => values.set(saved[i]));
          return made;
        }));

    const arrays = [...current, ...best, ...learner.averages];
    const settled = (): boolean => notes.history.trainingLoss.length >= notes.last;
    yield* journal.epochs({ stage, epochs, arrays, notes, run, settled, model });
    if (notes.history.trainingLoss.length === 0) judge();
    return readBest();
  });
}
