import type { Camera } from '../camera/camera.js';
import { checkFinite, checkMatrix, checkNumbers } from '../core/check-arrays.js';
import { checkNumber, checkOptions } from '../core/check.js';
import { ArgumentRangeError } from '../core/errors.js';
import { typeName, type Matrix, type Numbers } from '../core/types.js';
import { withScope } from '../wasm/scope.js';
import { checkModel, classesOf, type ClassifierModel } from './model.js';
import { bindNetwork } from './network/network.js';
import { predict, type Classifications } from './network/predict.js';

/** The answer for one picture. */
export interface Classification {
  label: number;
  /** For each class, calibrated on the validation pictures. They sum to 1. */
  probabilities: Float32Array;
}

/** The readings of several pictures: a row, or an array, for each. */
export type ReadingBatch = Matrix<Numbers> | readonly Numbers[];

export interface ClassifyOptions {
  /** What the detector reads in the dark. */
  offset?: number;
  /** What the detector reads, above that, for an ideal reading of 1. Default 1. */
  gain?: number;
}

/** Tells what a picture shows from its readings. */
export interface Classifier {
  readonly camera: Camera;
  readonly classes: number;
  /** A copy of all that was learned. `createClassifier(classifier.model)` is the same classifier. */
  readonly model: ClassifierModel;
  classify(readings: Numbers, options?: ClassifyOptions): Classification;
  classify(readings: ReadingBatch, options?: ClassifyOptions): Classifications;
}

function isBatch(readings: Numbers | ReadingBatch): readings is ReadingBatch {
  return Array.isArray(readings)
    ? typeof readings[0] === 'object'
    : typeName(readings) === 'Object';
}

/** The reading vectors of one picture or a batch, which must each have `length` finite values. */
export function readingRows(readings: Numbers | ReadingBatch, length: number): readonly Numbers[] {
  const checked = (name: string, row: unknown): Numbers => {
    const values = checkNumbers(
      name,
      row,
      length,
      'They must come from the camera that it was trained for.',
    );
    checkFinite(name, values);
    return values;
  };
  if (!isBatch(readings)) return [checked('readings', readings)];
  if (!('data' in readings))
    return Array.from(readings, (row, i) => checked(`readings[${i}]`, row));
  const { rows, cols, data } = checkMatrix('readings', readings);
  if (cols !== length) {
    const hint =
      rows === length ? "Each picture's readings must be a row: transpose the matrix." : undefined;
    throw new ArgumentRangeError('readings.cols', String(length), String(cols), hint);
  }
  checkFinite('readings.data', data);
  return Array.from({ length: rows }, (_, i) => data.slice(i * cols, (i + 1) * cols));
}

/**
 * Makes a classifier from a saved model.
 *
 * @example
 * const { label, probabilities } = createClassifier(model).classify(readings);
 */
export function createClassifier(saved: ClassifierModel): Classifier {
  const { model, camera } = checkModel(saved);
  const { mean, unit } = model;

  function classify(
    readings: Numbers | ReadingBatch,
    options: ClassifyOptions = {},
  ): Classification | Classifications {
    const { offset = 0, gain = 1 } = checkOptions(options, ['offset', 'gain']);
    checkNumber('gain', gain, { above: 0 });
    checkNumber('offset', offset);
    const rows = readingRows(readings, mean.length);
    const answers = withScope((scope) => {
      const network = scope.resident([model], (owner) => bindNetwork(owner, model));
      return predict(scope, network, 'readings', rows.length, (inputs, first) => {
        // In Float64, since the mean may be far larger than the differences that matter.
        const values = inputs.data.view();
        for (let i = 0, at = 0; i < inputs.rows; i++) {
          const row = rows[first + i];
          for (let k = 0; k < mean.length; k++)
            values[at++] = ((row[k] - offset) / gain - mean[k]) / unit;
        }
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
