// Designs a camera's masks for telling classes apart.
import type { Camera } from '../../camera/camera.js';
import { checkBoolean, checkChoice, checkInteger, checkOptions } from '../../core/check.js';
import { asPart, runSteps, runStepsAsync, type Steps } from '../../core/iteration.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import { checkSeed } from '../../linalg/random.js';
import type { Numbers, Raster } from '../../core/types.js';
import { stepsWithScope } from '../../wasm/scope.js';
import { createClassifier, type Classifier } from '../classifier.js';
import { loadExamples } from '../inputs/examples.js';
import { copyRows } from '../inputs/rows.js';
import type { ClassifierModel } from '../model.js';
import { randomNetwork } from '../network/network.js';
import {
  CHECKPOINT_OPTIONS,
  openJournal,
  type CheckpointOptions,
} from '../training/checkpoints.js';
import {
  FROM_SCRATCH,
  learnReadings,
  planFor,
  READING_TRAINING_OPTIONS,
  type ReadingTrainingOptions,
} from '../training/on-readings.js';
import { checkHidden, DEFAULT_HIDDEN } from '../training/settings.js';
import { learnMasks } from './learned.js';
import { cameraFor, signsOf } from './masks.js';
import { secantMasks } from './secants.js';

/** The options of {@link designMasks}. */
export interface DesignOptions extends ReadingTrainingOptions {
  /** The number of patterns. */
  count: number;
  /** `'learned'`, the default, trains the masks with the classifier. `'secant'` chooses them first. */
  method?: 'learned' | 'secant';
  /** Makes every value +1 or −1, which a micromirror can show. */
  signs?: boolean;
  /** `'signed'` if left out. */
  readout?: 'signed' | 'paired';
}

/** A camera with designed masks, and the classifier for its readings. */
export interface Design {
  /** An ordinary camera, which holds the masks. */
  camera: Camera;
  /** Trained for that camera. */
  classifier: Classifier;
}

const OPTIONS = [...READING_TRAINING_OPTIONS, 'count', 'method', 'signs', 'readout'] as const;

function designSteps(
  images: readonly Raster<Numbers>[],
  labels: Numbers,
  options: DesignOptions & CheckpointOptions,
): Steps<ClassifierModel> {
  const { method = 'learned', signs = false, readout = 'signed' } = options;
  checkChoice('method', method, ['learned', 'secant']);
  checkChoice('readout', readout, ['signed', 'paired']);
  checkBoolean('signs', signs);
  const seed = checkSeed(options.seed);

  return stepsWithScope(function* (scope) {
    const examples = loadExamples(scope, images, labels, { ...options, seed });
    const { width, height, channels, classes } = examples;
    const count = checkInteger('count', options.count, { min: 1, max: width * height });
    checkLimit('count x channels', count * channels, LIMITS.designedPatterns, 'patterns');
    checkLimit('the masks', count * width * height, LIMITS.weights, 'values');
    const masks = { count, signs, readout };
    const plan = planFor(examples, options, FROM_SCRATCH);
    const hidden = checkHidden(options.hidden ?? DEFAULT_HIDDEN, count * channels, classes);
    const journal = openJournal(examples, seed, { method, masks, plan, hidden }, options);
    if (method === 'learned') return yield* learnMasks(journal, examples, masks, plan, hidden);

    const chosen = copyRows(
      scope,
      yield* asPart(
        journal.stage(() => secantMasks(journal, examples, count)),
        0,
        0.1,
      ),
    );
    if (signs) signsOf(chosen.data, chosen.data);
    const last = learnReadings(
      journal,
      cameraFor(examples, chosen, masks),
      examples,
      plan,
      ({ map }) => ({ network: randomNetwork(map.rows, hidden, classes, journal.random()) }),
    );
    return yield* asPart(last, 0.1, 1);
  });
}

function designOf(model: ClassifierModel): Design {
  const classifier = createClassifier(model);
  return { camera: classifier.camera, classifier };
}

/**
 * Designs masks that tell the classes of labelled pictures apart, and trains their classifier.
 *
 * @example
 * const { camera, classifier } = designMasks(images, labels, { count: 16, signs: true });
 */
export function designMasks(
  images: readonly Raster<Numbers>[],
  labels: Numbers,
  options: DesignOptions,
): Design {
  checkOptions(options, OPTIONS);
  return designOf(runSteps(designSteps(images, labels, options), options));
}

/** `designMasks` in slices, with a `signal` and checkpoints. */
export async function designMasksAsync(
  images: readonly Raster<Numbers>[],
  labels: Numbers,
  options: DesignOptions & CheckpointOptions,
): Promise<Design> {
  checkOptions(options, [...OPTIONS, 'signal', ...CHECKPOINT_OPTIONS]);
  return designOf(await runStepsAsync(designSteps(images, labels, options), options));
}
