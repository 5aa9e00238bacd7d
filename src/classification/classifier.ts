import { opticsOf, type Camera } from '../camera/camera.js';
import { checkNumber, checkOptions } from '../core/check.js';
import { ArgumentTypeError } from '../core/errors.js';
import { checkLimit, LIMITS } from '../core/limits.js';
import type { Numbers } from '../core/types.js';
import { centreReadings, findNonFinite } from '../wasm/kernels.js';
import { withScope } from '../wasm/scope.js';
import { checkModel } from './check-model.js';
import { bindEstimate, readingFactsFor } from './convolutional/estimate.js';
import { checkCameraSize } from './inputs/examples.js';
import { isBatch, readingRows, splitReadings, type ReadingBatch } from './inputs/readings.js';
import { allocateRows, type Rows } from './inputs/rows.js';
import { classesOf, type ClassifierModel } from './model.js';
import { bindNetwork } from './network/network.js';
import { BATCH, predict, type Classifications } from './network/predict.js';

/** The answer for one picture. */
export interface Classification {
  /** The most probable class, counted from 0. */
  label: number;
  /** For each class, calibrated on the validation pictures. They sum to 1. */
  probabilities: Float32Array;
}

/** How a real detector's readings relate to ideal ones: offset + gain·ideal. */
export interface ClassifyOptions {
  /** What the detector reads in the dark. */
  offset?: number;
  /** What the detector reads, above that, for an ideal reading of 1. Default 1. */
  gain?: number;
}

/** For a model of the method `'convolutional'`. Each defaults to the model's own. */
export interface ClassifierOptions {
  /** Any camera for pictures of the model's size. */
  camera?: Camera;
  /** The standard deviation of the noise on one of its ideal readings. */
  noise?: number;
}

/** Tells what a picture shows from its readings. */
export interface Classifier {
  /** The camera whose readings it takes. */
  readonly camera: Camera;
  /** The number of classes. */
  readonly classes: number;
  /** A copy of all that was learned. `createClassifier(classifier.model)` is the same classifier. */
  readonly model: ClassifierModel;
  /** Classifies one picture's readings. */
  classify(readings: Numbers, options?: ClassifyOptions): Classification;
  /** Classifies a list of reading vectors, or a Matrix with one in each row. */
  classify(readings: ReadingBatch, options?: ClassifyOptions): Classifications;
}

/** A checked copy of a model, for the camera and noise that the options give. */
function modelFor(
  saved: ClassifierModel,
  options: ClassifierOptions,
): { model: ClassifierModel; camera: Camera } {
  const checked = checkModel(saved);
  const { model } = checked;
  const { camera = checked.camera, noise = model.noise } = checkOptions(options, [
    'camera',
    'noise',
  ]);
  if (options.camera === undefined && options.noise === undefined) return checked;
  const { channels, unit, prior } = model;
  if (!prior) {
    throw new ArgumentTypeError(
      options.camera ? 'camera' : 'noise',
      'no value for a model that is tied to its camera',
      'one',
      "Train it with the method 'convolutional'.",
    );
  }
  opticsOf(camera);
  checkCameraSize(camera, checked.camera);
  const readings = channels * camera.readingCount;
  checkLimit('the readings of a picture', readings, LIMITS.classifierReadings, 'values');
  const facts = { channels, unit, prior, noise: checkNumber('noise', noise, { min: 0 }) };
  return { camera, model: { ...model, ...readingFactsFor(camera, facts) } };
}

/**
 * Makes a classifier from a saved model. A convolutional one can be given another camera.
 *
 * @example
 * const { label, probabilities } = createClassifier(model).classify(readings);
 */
export function createClassifier(
  saved: ClassifierModel,
  settings: ClassifierOptions = {},
): Classifier {
  const { model, camera } = modelFor(saved, settings);
  const { mean, unit, prior, noise = 0 } = model;

  function classify(
    readings: Numbers | ReadingBatch,
    options: ClassifyOptions = {},
  ): Classification | Classifications {
    const { offset = 0, gain = 1 } = checkOptions(options, ['offset', 'gain']);
    checkNumber('gain', gain, { above: 0 });
    checkNumber('offset', offset);
    const rows = splitReadings(readings, mean.length);
    const answers = withScope((scope) => {
      const { network, estimate, centre } = scope.resident(
        [model],
        (owner) => ({
          network: bindNetwork(owner, model),
          centre: owner.copy('f64', mean),
          estimate: prior && bindEstimate(owner, camera, prior, noise / unit),
        }),
        { costly: prior !== undefined },
      );
      // In Float64, since the mean may be far larger than the differences that matter.
      const raw = scope.allocate('f64', Math.min(rows.length, BATCH) * mean.length);
      function fill(centred: Rows, first: number): Rows {
        const values = raw.view();
        for (let i = 0; i < centred.rows; i++) values.set(rows[first + i], i * mean.length);
        centreReadings(centred.data, raw, centre, mean.length, offset, gain, unit);
        // This names a value that is to blame, if there is one.
        if (findNonFinite(centred.data) >= 0) readingRows(readings, mean.length);
        return centred;
      }
      return predict(scope, network, 'readings', rows.length, (inputs, first) => {
        if (!estimate) return void fill(inputs, first);
        withScope((scratch) =>
          estimate(inputs, fill(allocateRows(scratch, inputs.rows, mean.length), first)),
        );
      });
    });
    return isBatch(readings)
      ? answers
      : { label: answers.labels[0], probabilities: answers.probabilities.data };
  }

  return Object.freeze<Classifier>({
    camera,
    classes: classesOf(model),
    get model() {
      return structuredClone(model);
    },
    classify: classify as Classifier['classify'],
  });
}
