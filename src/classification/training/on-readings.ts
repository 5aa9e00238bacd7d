// What every way to train on a camera's readings shares.
import type { Camera } from '../../camera/camera.js';
import { checkNumber } from '../../core/check.js';
import { RUN_OPTIONS, type RunOptions, type Steps } from '../../core/iteration.js';
import { stepsWithScope } from '../../wasm/scope.js';
import { distorts } from '../inputs/augment.js';
import { checkClassNames } from '../inputs/check-parts.js';
import type { Examples } from '../inputs/examples.js';
import type { ClassifierModel } from '../model.js';
import { fitNetwork, type Fitted } from '../network/fit.js';
import type { Network } from '../network/network.js';
import { findFeatures, readingModel, senseExamples, type Features } from './features.js';
import type { Journal } from './journal.js';
import {
  NETWORK_OPTIONS,
  scheduleFor,
  type NetworkOptions,
  type Plan,
  type BaseSchedule,
} from './settings.js';

/** The options of every way to train on readings. */
export interface ReadingTrainingOptions extends NetworkOptions, RunOptions {
  /** The standard deviation of the detector's noise on one raw reading. Default 0. */
  noise?: number;
  /** A name for each label, to keep in the model. */
  classNames?: readonly string[];
}

export const READING_TRAINING_OPTIONS = [
  ...NETWORK_OPTIONS,
  'noise',
  'classNames',
  ...RUN_OPTIONS,
] as const;

export const FROM_SCRATCH = { stage: 'training', epochs: 80, rate: 0.004, decay: 0.12 };

export function planFor(
  examples: Examples,
  options: ReadingTrainingOptions,
  base: BaseSchedule,
): Plan {
  return {
    schedule: scheduleFor(examples, options, base),
    noise: checkNumber('noise', options.noise ?? 0, { min: 0, max: 1e9 * examples.unit }),
    classNames: checkClassNames('classNames', options.classNames, examples.classes),
  };
}

/**
 * The last stages of a run: finds the camera's features, and fits the network that `start` gives,
 * at its `pace` times the learning rate.
 */
export function learnReadings(
  journal: Journal,
  camera: Camera,
  examples: Examples,
  { schedule, noise, classNames }: Plan,
  start: (features: Features) => { network: Network; pace?: number },
): Steps<ClassifierModel> {
  return stepsWithScope(function* (scope) {
    const features = yield* journal.step(schedule.stage, () =>
      findFeatures(camera, examples, noise),
    );
    const vary = distorts(examples, schedule.augment);
    const { seen, sensor } = senseExamples(scope, camera, examples, features, { noise, vary });
    const modelOf = (fitted: Fitted): ClassifierModel =>
      readingModel(camera, examples, features, fitted, classNames);
    const { network, pace = 1 } = start(features);
    const paced = { ...schedule, rate: pace * schedule.rate };
    return modelOf(yield* fitNetwork(journal, seen, sensor, network, paced, modelOf));
  });
}
