// A deep Boltzmann machine that classifies whole pictures: trained on them without labels, unrolled
// into a network, and fine-tuned by backpropagation. `projection.ts` adapts it to a camera.
import { checkSize } from '../../core/check-arrays.js';
import { checkInteger, checkNumber, checkOptions } from '../../core/check.js';
import {
  asPart,
  ASYNC_RUN_OPTIONS,
  RUN_OPTIONS,
  runSteps,
  runStepsAsync,
  type RunOptions,
  type Steps,
} from '../../core/iteration.js';
import { checkSeed } from '../../linalg/random.js';
import { meanOf } from '../../core/statistics.js';
import type { Numbers, Raster } from '../../core/types.js';
import { rescale } from '../../linalg/vector.js';
import { stepsWithScope, withScope } from '../../wasm/scope.js';
import type { BoltzmannMachine } from '../boltzmann/machine.js';
import { learnDeep, type DeepLessons } from '../boltzmann/stages.js';
import { DEEP_OPTIONS, deepLessons, type DeepOptions } from '../boltzmann/train.js';
import {
  bindCoding,
  chooseCoding,
  takingCoded,
  takingPlain,
  visibleData,
  type Coding,
} from '../boltzmann/visible.js';
import { checkNetwork } from '../check-model.js';
import { checkKind } from '../inputs/check-parts.js';
import {
  copyPictures,
  loadExamples,
  sampleOf,
  shapeFor,
  type Examples,
  type Shape,
} from '../inputs/examples.js';
import { columnMoments, type Rows } from '../inputs/rows.js';
import { fitNetwork, type Fitted, type Schedule } from '../network/fit.js';
import { bindNetwork, outputLayer, withFirstLayer, type Network } from '../network/network.js';
import { predict, type Classifications } from '../network/predict.js';
import {
  CHECKPOINT_OPTIONS,
  openJournal,
  type CheckpointOptions,
} from '../training/checkpoints.js';
import type { Journal } from '../training/journal.js';
import {
  checkHidden,
  NETWORK_OPTIONS,
  scheduleFor,
  type NetworkOptions,
} from '../training/settings.js';
import { unroll } from './unroll.js';

/** A classifier of pictures, as plain data. Its machine and its network take pixels/unit. */
export interface DbmModel extends Shape, Fitted {
  /** Tells a saved DBM from other models. */
  kind: 'dbm';
  /** What pixels are divided by. */
  unit: number;
  /** The generative model, as it was before fine-tuning. */
  machine: BoltzmannMachine;
}

/** The options of {@link trainDbmClassifier}. */
export type DbmClassifierOptions = NetworkOptions & DeepOptions & RunOptions;

const OPTIONS = [...NETWORK_OPTIONS, ...DEEP_OPTIONS] as const;

const FINE_TUNING = { stage: 'fine-tuning on pictures', epochs: 15, rate: 0.01, decay: 0.01 };

/** The largest mean squared length of a network's input, for which its learning rate is meant. */
const INPUT_ENERGY = 100;

/**
 * Pictures on a high dark level vary by little of their peak. A network's inputs are magnified to the
 * first of these spreads, and below the second, binary units would be nearly constant.
 */
const [LEAST_INPUT_SPREAD, LEAST_BINARY_SPREAD] = [0.1, 0.05];

/** Centres the pixels that are mostly lit. The others keep their zeros, which cost nothing. */
function inputCoding(sample: Rows): Coding {
  const { rows, cols } = sample;
  const moments = columnMoments(sample);
  const mean = Float32Array.from(moments.mean, (value, i) =>
    moments.nonZeros[i] > rows / 2 ? value : 0,
  );
  const energy = moments.variance.reduce(
    (total, variance, i) => total + variance + (moments.mean[i] - mean[i]) ** 2,
    0,
  );
  const faintness = Math.min(1, Math.sqrt(energy / cols) / LEAST_INPUT_SPREAD) || 1;
  const spread = new Float32Array(cols).fill(Math.max(faintness, Math.sqrt(energy / INPUT_ENERGY)));
  return { visible: 'gaussian', mean, spread };
}

export interface DbmPlan {
  lessons: DeepLessons;
  schedule: Schedule;
}

export function planDbm(examples: Examples, options: DbmClassifierOptions): DbmPlan {
  const lessons = deepLessons(examples.training.length, examples.pictures.cols, options);
  checkHidden(lessons.hidden, examples.pictures.cols, examples.classes);
  return { lessons, schedule: scheduleFor(examples, options, FINE_TUNING) };
}

export function learnDbm(
  journal: Journal,
  examples: Examples,
  { lessons, schedule }: DbmPlan,
): Steps<DbmModel> {
  const { width, height, channels, unit, pictures, training, classes } = examples;
  return stepsWithScope(function* (scope) {
    const faint = meanOf(columnMoments(pictures).variance) < LEAST_BINARY_SPREAD ** 2;
    const coding = chooseCoding(pictures, faint ? 'gaussian' : undefined);
    const data = visibleData(scope, pictures, training, coding);
    const couplings = yield* asPart(
      learnDeep(journal, data, coding.visible, pictures.cols, lessons),
      0,
      0.5,
    );
    const machine: BoltzmannMachine = { kind: 'boltzmann', ...coding, ...couplings };

    const tuning = journal.stage(function* () {
      const sample = sampleOf(scope, examples, 1000);
      const input = inputCoding(sample);
      const encode = bindCoding(scope, input);
      const last = outputLayer(
        lessons.hidden[lessons.hidden.length - 1],
        classes,
        journal.random(),
      );
      const unrolled: Network = {
        activation: 'logistic',
        layers: [...unroll(machine, sample), last],
      };
      const start = withFirstLayer(unrolled, (layer) => takingCoded(layer, input));
      const sense = (inputs: Rows, batch: Rows): void =>
        encode({ ...inputs, data: inputs.data.set(batch.data) });
      const { network, history } = yield* fitNetwork(journal, examples, { sense }, start, schedule);
      return { network: withFirstLayer(network, (layer) => takingPlain(layer, input)), history };
    });
    return {
      kind: 'dbm',
      width,
      height,
      channels,
      unit,
      machine,
      ...(yield* asPart(tuning, 0.5, 1)),
    };
  });
}

function dbmSteps(
  images: readonly Raster<Numbers>[],
  labels: Numbers,
  options: DbmClassifierOptions & CheckpointOptions,
): Steps<DbmModel> {
  return stepsWithScope((scope) => {
    const seed = checkSeed(options.seed);
    const examples = loadExamples(scope, images, labels, { ...options, seed });
    const plan = planDbm(examples, options);
    return learnDbm(openJournal(examples, seed, plan, options), examples, plan);
  });
}

/**
 * Trains a deep Boltzmann machine to classify whole pictures. Give the result to `trainClassifier`
 * as `dbm` to adapt it to any number of cameras.
 */
export function trainDbmClassifier(
  images: readonly Raster<Numbers>[],
  labels: Numbers,
  options: DbmClassifierOptions = {},
): DbmModel {
  checkOptions(options, [...OPTIONS, ...RUN_OPTIONS]);
  return runSteps(dbmSteps(images, labels, options), options);
}

/** `trainDbmClassifier` in slices, with a `signal` and checkpoints. */
export async function trainDbmClassifierAsync(
  images: readonly Raster<Numbers>[],
  labels: Numbers,
  options: DbmClassifierOptions & CheckpointOptions = {},
): Promise<DbmModel> {
  checkOptions(options, [...OPTIONS, ...ASYNC_RUN_OPTIONS, ...CHECKPOINT_OPTIONS]);
  return runStepsAsync(dbmSteps(images, labels, options), options);
}

/** The part of a DBM that classifies. */
export type PictureNetwork = Shape & Pick<DbmModel, 'unit' | 'network'>;

/** A checked copy of that part. */
export function checkDbm(dbm: DbmModel): PictureNetwork {
  const { width, height, channels, unit } = checkKind('dbm', dbm, 'dbm');
  const inputs =
    checkSize(width, height, 'dbm.') * checkInteger('dbm.channels', channels, { min: 1 });
  checkNumber('dbm.unit', unit, { above: 0 });
  return {
    width,
    height,
    channels,
    unit,
    network: checkNetwork('dbm.network', dbm.network, inputs),
  };
}

/** Classifies whole pictures, with no camera. */
export function classifyPictures(
  dbm: DbmModel,
  images: readonly Raster<Numbers>[],
): Classifications {
  const { network, unit, ...shape } = checkDbm(dbm);
  shapeFor(images, shape);
  return withScope((scope) =>
    predict(scope, bindNetwork(scope, network), 'images', images.length, (inputs, first) => {
      copyPictures(inputs, images, shape, first);
      rescale(inputs.data, 1 / unit, inputs.data);
    }),
  );
}
