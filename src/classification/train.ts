// Trains a classifier for a camera's readings.
import { opticsOf, type Camera } from '../camera/camera.js';
import { checkChoice, checkOptions } from '../core/check.js';
import { ArgumentRangeError, ArgumentTypeError } from '../core/errors.js';
import { asPart, runSteps, runStepsAsync, type Steps } from '../core/iteration.js';
import { checkLimit, LIMITS } from '../core/limits.js';
import { checkSeed } from '../linalg/random.js';
import type { Numbers, Raster } from '../core/types.js';
import { stepsWithScope } from '../wasm/scope.js';
import { DEEP_OPTIONS, type DeepOptions } from './boltzmann/train.js';
import { createClassifier, type Classifier } from './classifier.js';
import {
  checkArchitecture,
  convolutionalSchedule,
  learnConvolutional,
} from './convolutional/train.js';
import {
  checkDbm,
  learnDbm,
  planDbm,
  type DbmModel,
  type PictureNetwork,
} from './dbm/classifier.js';
import { PROJECTIONS, projectNetwork, type Projection } from './dbm/projection.js';
import { describeShape, loadExamples, type Examples } from './inputs/examples.js';
import { classesOf, type ClassifierModel } from './model.js';
import { randomNetwork } from './network/network.js';
import { CHECKPOINT_OPTIONS, openJournal, type CheckpointOptions } from './training/checkpoints.js';
import {
  FROM_SCRATCH,
  learnReadings,
  planFor,
  READING_TRAINING_OPTIONS,
  type ReadingTrainingOptions,
} from './training/on-readings.js';
import { checkHidden, DEFAULT_HIDDEN } from './training/settings.js';

const METHODS = ['network', 'convolutional', 'cs-dbm'] as const;

/** The options of {@link trainClassifier}. */
export interface TrainingOptions extends ReadingTrainingOptions, DeepOptions {
  /**
   * `'network'`, the default, learns from the readings alone. `'cs-dbm'` starts from a DBM.
   * `'convolutional'` learns from linear estimates of the pictures, and serves other cameras too.
   */
  method?: (typeof METHODS)[number];
  /** The filters in each convolutional layer. Default [16, 32] for 28x28, with more for larger pictures. */
  filters?: Numbers;
  /** A DBM that is already trained. It implies the method `'cs-dbm'`. */
  dbm?: DbmModel;
  /** How a DBM's first layer is brought to the camera. Default `'corrected'`. */
  projection?: Projection;
}

const OPTIONS = [
  ...READING_TRAINING_OPTIONS,
  ...DEEP_OPTIONS,
  'method',
  'filters',
  'dbm',
  'projection',
] as const;

const FINE_TUNING = { stage: 'fine-tuning on readings', epochs: 15, rate: 0.01, decay: 0.01 };
/** The dissertation's projection starts with weights that must grow several times over. */
const FROM_DBM = { corrected: FINE_TUNING, dissertation: { ...FINE_TUNING, rate: 0.04 } };

/** Refuses options that the method would ignore. */
function refuse(
  options: TrainingOptions,
  names: readonly (keyof TrainingOptions)[],
  when: string,
): void {
  const name = names.find((key) => options[key] !== undefined);
  if (name) throw new ArgumentTypeError(name, `no value ${when}`, 'one');
}

function checkFits(dbm: PictureNetwork, examples: Examples): PictureNetwork {
  const [own, wanted] = [dbm, examples].map(describeShape);
  if (own !== wanted) throw new ArgumentRangeError('dbm', `one for pictures of ${wanted}`, own);
  const classes = classesOf(dbm.network);
  if (classes !== examples.classes)
    throw new ArgumentRangeError('dbm', `one for ${examples.classes} classes`, String(classes));
  return dbm;
}

function trainingSteps(
  camera: Camera,
  images: readonly Raster<Numbers>[],
  labels: Numbers,
  options: TrainingOptions & CheckpointOptions,
): Steps<ClassifierModel> {
  const {
    dbm,
    method = dbm === undefined ? 'network' : 'cs-dbm',
    projection = 'corrected',
  } = options;
  opticsOf(camera);
  checkChoice('projection', projection, PROJECTIONS);
  if (checkChoice('method', method, METHODS) !== 'cs-dbm')
    refuse(options, ['dbm', 'projection', ...DEEP_OPTIONS], "unless the method is 'cs-dbm'");
  if (method !== 'convolutional')
    refuse(options, ['filters'], "unless the method is 'convolutional'");
  if (dbm !== undefined)
    refuse(options, ['hidden', ...DEEP_OPTIONS], 'with a DBM that is already trained');
  const seed = checkSeed(options.seed);

  return stepsWithScope(function* (scope) {
    const { width, height, spec } = camera;
    const examples = loadExamples(scope, images, labels, { ...options, seed }, { width, height });
    const readings = examples.channels * camera.readingCount;
    checkLimit('the readings of a picture', readings, LIMITS.classifierReadings, 'values');
    if (method === 'convolutional') {
      const architecture = checkArchitecture(examples, options);
      const plan = planFor(examples, options, convolutionalSchedule(examples));
      const journal = openJournal(examples, seed, { spec, plan, architecture }, options);
      return yield* learnConvolutional(journal, camera, examples, plan, architecture);
    }
    const plan = planFor(
      examples,
      options,
      method === 'network' ? FROM_SCRATCH : FROM_DBM[projection],
    );
    const hidden = checkHidden(options.hidden ?? DEFAULT_HIDDEN, readings, examples.classes);
    const given = dbm && checkFits(checkDbm(dbm), examples);
    // `epochs: 0` shows a projection before fine-tuning, which needs a DBM that has learned.
    const dbmPlan =
      method === 'cs-dbm' && !given
        ? planDbm(examples, { ...options, epochs: options.epochs || undefined })
        : undefined;
    const journal = openJournal(
      examples,
      seed,
      { spec, plan, hidden, given, dbmPlan, projection },
      options,
    );

    const share = dbmPlan ? 0.7 : 0;
    const source = dbmPlan ? yield* asPart(learnDbm(journal, examples, dbmPlan), 0, share) : given;
    const last = learnReadings(journal, camera, examples, plan, (features) => {
      if (!source)
        return {
          network: randomNetwork(features.map.rows, hidden, examples.classes, journal.random()),
        };
      const to = { camera, examples, features, noise: plan.noise };
      const { network, pace } = projectNetwork(source, to, projection);
      return { network, pace: options.learningRate === undefined ? pace : 1 };
    });
    return yield* asPart(last, share, 1);
  });
}

/**
 * Trains a classifier for a camera's readings, from labelled pictures of the camera's size.
 * Labels are integers from 0.
 *
 * @example
 * const classifier = trainClassifier(camera, images, labels, { seed: 1 });
 * const { label, probabilities } = classifier.classify(readings);
 */
export function trainClassifier(
  camera: Camera,
  images: readonly Raster<Numbers>[],
  labels: Numbers,
  options: TrainingOptions = {},
): Classifier {
  checkOptions(options, OPTIONS);
  return createClassifier(runSteps(trainingSteps(camera, images, labels, options), options));
}

/** `trainClassifier` in slices, with a `signal` and checkpoints. */
export async function trainClassifierAsync(
  camera: Camera,
  images: readonly Raster<Numbers>[],
  labels: Numbers,
  options: TrainingOptions & CheckpointOptions = {},
): Promise<Classifier> {
  checkOptions(options, [...OPTIONS, 'signal', ...CHECKPOINT_OPTIONS]);
  return createClassifier(
    await runStepsAsync(trainingSteps(camera, images, labels, options), options),
  );
}
