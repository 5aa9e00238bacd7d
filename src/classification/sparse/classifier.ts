// Classification by sparse representation (Wright and others, 2009). The lasso explains a picture's
// readings as a mixture of the examples' readings, and the class whose share leaves least wins.
import { opticsOf, type Camera } from '../../camera/camera.js';
import { checkNumber, checkOptions } from '../../core/check.js';
import {
  ASYNC_RUN_OPTIONS,
  RUN_OPTIONS,
  runSteps,
  runStepsAsync,
  type AsyncRunOptions,
  type RunOptions,
  type Steps,
} from '../../core/iteration.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import type { Matrix, Numbers } from '../../core/types.js';
import { transposeOf } from '../../linalg/block.js';
import { norm } from '../../linalg/vector.js';
import { bindMatrix } from '../../operators/dense.js';
import { l1Steps } from '../../solvers/convex/l1.js';
import type { Pixels } from '../../wasm/array.js';
import { combine, maxAbs } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { isBatch, readingRows, type ReadingBatch } from '../inputs/readings.js';
import { copyRows, readRows } from '../inputs/rows.js';
import {
  galleryOf,
  signaturesOf,
  type Gallery,
  type GalleryOptions,
  type SparseExamples,
} from './gallery.js';

/** The options of {@link createSparseClassifier}. */
export interface SparseClassifierOptions extends GalleryOptions {
  /** The lasso's penalty, as a share of the least one that would choose no example. Default 0.1. */
  lambda?: number;
}

/** The answer for one picture. */
export interface SparseClassification {
  /** The class with the least residual. */
  label: number;
  /** For each class, the share of the readings' length that its examples leave unexplained. */
  residuals: Float32Array;
  /** 1 if one class has all the weight and 0 if all have the same. It is low for a stranger. */
  concentration: number;
}

/** The answers for a batch, each as in {@link SparseClassification}. */
export interface SparseClassifications {
  /** One for each picture. */
  labels: Int32Array;
  /** A row for each picture, and a column for each class. */
  residuals: Matrix<Float32Array>;
  /** One for each picture. */
  concentrations: Float32Array;
}

/** Tells what a picture shows by explaining its readings as a mixture of examples. */
export interface SparseClassifier {
  /** The camera whose readings it takes. */
  readonly camera: Camera;
  /** The number of classes. */
  readonly classes: number;
  /** Classifies one picture's readings. */
  classify(readings: Numbers, options?: RunOptions): SparseClassification;
  /** A batch that is stopped from `onProgress` gives the answers so far. */
  classify(readings: ReadingBatch, options?: RunOptions): SparseClassifications;
  /** As `classify`, but it leaves the event loop free. */
  classifyAsync(readings: Numbers, options?: AsyncRunOptions): Promise<SparseClassification>;
  /** The same for a batch. */
  classifyAsync(readings: ReadingBatch, options?: AsyncRunOptions): Promise<SparseClassifications>;
}

const LAMBDA = 0.1;

/** Pictures whose readings are whitened together. */
const BATCH = 256;

function answerFor(
  scope: Scope,
  { byRows, labels, classes, present }: Gallery,
  signature: Float32Array,
  lambda: number,
): SparseClassification {
  const [examples, columns] = scope.resident(
    [byRows],
    (owner) => {
      const rows = copyRows(owner, byRows);
      return [rows, transposeOf(owner, rows)];
    },
    { costly: true },
  );
  const [A, y] = [bindMatrix(columns), scope.copy('f32', signature)];
  const solution = scope.allocate('f32', labels.length);
  A.adjoint(solution, y);
  const goal = { form: 'lambda', value: lambda * maxAbs(solution) } as const;
  if (goal.value > 0) runSteps(l1Steps(scope, { A, y }, solution.fill(0), { goal }));
  const x = solution.read();

  const left = new Map<number, Pixels>();
  const weights = new Float64Array(classes);
  x.forEach((weight, i) => {
    if (weight === 0) return;
    const rest = left.get(labels[i]) ?? scope.copy('f32', y);
    combine(rest, 1, rest, -weight, examples.data.part(i, y.length));
    left.set(labels[i], rest);
    weights[labels[i]] += Math.abs(weight);
  });
  const residuals = new Float32Array(classes).fill(1);
  left.forEach((rest, label) => (residuals[label] = norm(rest)));
  const label = present.reduce((best, each) => (residuals[each] < residuals[best] ? each : best));
  const share = Math.max(...weights) / weights.reduce((total, weight) => total + weight);
  const concentration = left.size === 0 ? 0 : (present.length * share - 1) / (present.length - 1);
  return { label, residuals, concentration };
}

function* answerSteps(
  camera: Camera,
  gallery: Gallery,
  lambda: number,
  rows: readonly Numbers[],
): Steps<SparseClassification[]> {
  const answers: SparseClassification[] = [];
  for (let first = 0; first < rows.length; first += BATCH) {
    const batch = rows.slice(first, first + BATCH);
    const { cols, data } = withScope((scope) => readRows(signaturesOf(scope, camera, batch)));
    for (let i = 0; i < batch.length; i++) {
      const signature = data.subarray(i * cols, (i + 1) * cols);
      const answer = withScope((scope) => answerFor(scope, gallery, signature, lambda));
      const residual = answer.residuals[answer.label];
      answers.push(answer);
      if (yield { stage: 'classifying', fraction: answers.length / rows.length, residual })
        return answers;
    }
  }
  return answers;
}

function together(answers: SparseClassification[], classes: number): SparseClassifications {
  const data = new Float32Array(answers.length * classes);
  answers.forEach(({ residuals }, i) => data.set(residuals, i * classes));
  return {
    labels: Int32Array.from(answers, ({ label }) => label),
    residuals: { rows: answers.length, cols: classes, data },
    concentrations: Float32Array.from(answers, ({ concentration }) => concentration),
  };
}

/**
 * Recognises readings from a few examples of each class, with no training. The examples are
 * pictures of the camera's size, or its readings of them. Labels are integers from 0.
 *
 * @example
 * const faces = createSparseClassifier(camera, images, labels);
 * const { label, residuals, concentration } = faces.classify(readings);
 */
export function createSparseClassifier(
  camera: Camera,
  examples: SparseExamples,
  labels: Numbers,
  options: SparseClassifierOptions = {},
): SparseClassifier {
  const { lambda = LAMBDA } = checkOptions(options, ['lambda', 'channels', 'shift']);
  checkNumber('lambda', lambda, { above: 0, below: 1 });
  opticsOf(camera);
  const gallery = galleryOf(camera, examples, labels, options);
  const { classes, length } = gallery;

  function* steps(
    readings: Numbers | ReadingBatch,
  ): Steps<SparseClassification | SparseClassifications> {
    // Copies, since an asynchronous call must not see later changes.
    const rows = readingRows(readings, length).map((row) => row.slice());
    checkLimit('readings', rows.length * classes, LIMITS.values, 'residuals');
    const batch = isBatch(readings);
    const answers = yield* answerSteps(camera, gallery, lambda, rows);
    return batch ? together(answers, classes) : answers[0];
  }
  const classify = (readings: Numbers | ReadingBatch, run: RunOptions = {}): unknown =>
    runSteps(steps(readings), checkOptions(run, RUN_OPTIONS));
  const classifyAsync = async (
    readings: Numbers | ReadingBatch,
    run: AsyncRunOptions = {},
  ): Promise<unknown> => runStepsAsync(steps(readings), checkOptions(run, ASYNC_RUN_OPTIONS));
  return Object.freeze({ camera, classes, classify, classifyAsync }) as SparseClassifier;
}
