import type { Command } from 'commander';
import { createClassifier } from '../../classification/classifier.js';
import { meanOf, varianceOf } from '../../core/statistics.js';
import type {
  Checkpoint,
  Classifier,
  ClassifierModel,
  ClassifyOptions,
  Numbers,
} from '../../index.js';
import { decodeModel } from '../../io/saved/model.js';
import {
  csvParts,
  describeAnswer,
  listAnswers,
  scoreAnswers,
  type Answers,
} from '../files/answers.js';
import { readSource } from '../files/arrays.js';
import { readCamera } from '../files/cameras.js';
import { addReadingsFlags, type ReadingsFlags } from '../files/captures.js';
import { readCollection, readLabels, type Collection } from '../files/labelled.js';
import { readReadingSet, senseCollection, type ReadingSet } from '../files/reading-sets.js';
import type { Report } from '../frame/command.js';
import { concerning, UsageError } from '../frame/failure.js';
import { parseNumber } from '../frame/flags.js';
import type { Task } from '../frame/task.js';

interface Flags extends ReadingsFlags, ClassifyOptions {
  output?: string;
  pictures?: boolean;
  labels?: string;
  camera?: string;
  noise?: number;
}

/** Readings that differ in size from the training pictures' by more than this are in other units. */
const SIZE_RATIO = 10;
/** Their size is taken from this many rows, spread over the input. */
const ROWS_FOR_SIZE = 32;

export const examples = {
  'A capture, or one row of readings for each picture':
    'sparsight classify model.npz capture.npz runs.csv',
  'The error on labelled pictures that it has not seen':
    'sparsight classify model.npz test-pictures --pictures -o answers.csv',
};

export function define(command: Command): void {
  command
    .description('Tell what readings show, without making a picture.')
    .argument('<model>', 'from sparsight train; a checkpoint will do')
    .argument('<readings...>', "captures, or files with one picture's readings or a row for each")
    .option('-o, --output <file>', 'the answers with every probability, as .csv')
    .option(
      '--pictures',
      "the inputs are pictures, as for train: sense them with the model's camera",
    )
    .option('--labels <file>', 'the true labels, for the error and a confusion matrix')
    .option(
      '--camera <file>',
      'for a convolutional model: another camera; a capture brings its own',
    )
    .option(
      '--noise <std>',
      "for a convolutional model: the detector's noise on one reading",
      parseNumber,
    )
    .option('--offset <value>', 'what the detector reads in the dark', parseNumber)
    .option('--gain <factor>', 'what it reads, above that, for an ideal reading of 1', parseNumber);
  addReadingsFlags(command);
  for (const option of command.options)
    if (/--(channels|missing)/.test(option.flags)) option.hideHelp();
}

function readModel(path: string, task: Task): Promise<ClassifierModel> {
  return readSource(path, task, (bytes) => {
    const saved = decodeModel<ClassifierModel | Checkpoint>(bytes);
    if (saved.kind !== 'checkpoint') return saved;
    if (saved.model) return saved.model;
    throw new UsageError(
      'this checkpoint has no classifier yet. Go on with sparsight train --resume.',
    );
  });
}

/** A convolutional model follows the camera and noise of its readings. Others have no choice. */
function classifierFor(
  { camera, noise, gain = 1 }: ReadingSet,
  usual: Classifier,
  model: ClassifierModel,
): [Classifier, ClassifierModel] {
  if (!model.prior || (!camera && noise === undefined)) return [usual, model];
  const classifier = createClassifier(model, { camera, noise: noise && noise / gain });
  return [classifier, classifier.model];
}

/** A collection's labels in the model's numbering: folders are matched to its classes by name. */
function labelsOf({ labels, classNames }: Collection, names: string[]): Numbers | undefined {
  const own = classNames?.map((name) => {
    if (names.includes(name)) return names.indexOf(name);
    throw new UsageError(`the model has no class ${JSON.stringify(name)}`);
  });
  return own && labels ? Array.from(labels, (label) => own[label]) : labels;
}

function warnOfSize(
  source: string,
  { rows, offset = 0, gain = 1 }: ReadingSet,
  model: ClassifierModel,
  task: Task,
): void {
  const step = Math.ceil(rows.length / ROWS_FOR_SIZE);
  const squares = Array.from({ length: Math.ceil(rows.length / step) }, (_, k) => {
    const row = rows[k * step];
    return varianceOf(row) + (meanOf(row) - offset) ** 2;
  });
  const ratio = Math.sqrt(meanOf(squares)) / Math.abs(gain) / model.readingSize;
  if (ratio > SIZE_RATIO || ratio < 1 / SIZE_RATIO)
    task.warn(
      `${source}: these readings are ${ratio.toPrecision(2)} times the size of those in training. Check --gain and --offset.`,
    );
}

export async function run(
  [modelPath, ...inputs]: string[],
  flags: Flags,
  task: Task,
): Promise<Report> {
  if (flags.missing !== undefined || flags.channels !== undefined)
    throw new UsageError('a model fixes its readings, so leave out --missing and --channels');
  const output =
    flags.output === undefined ? undefined : await task.files.outputFile(flags.output, ['.csv']);
  const saved = await readModel(modelPath, task);
  const camera = flags.camera === undefined ? undefined : await readCamera(flags.camera, task);
  const classifier = await concerning(modelPath, () => createClassifier(saved, { camera }));
  const { model } = classifier;
  if (flags.noise !== undefined && !model.prior)
    throw new UsageError('--noise is for a convolutional model. Give it to sparsight train.');
  const names =
    model.classNames ?? Array.from({ length: classifier.classes }, (_, label) => String(label));

  const answers: Answers[] = [];
  const known: number[] = [];
  for (const source of inputs) {
    const collection = flags.pictures
      ? await readCollection(source, { size: classifier.camera }, task)
      : undefined;
    const found = collection ? undefined : await readReadingSet(source, flags, model, task);
    await concerning(source, () => {
      const read =
        found ?? senseCollection(source, collection as Collection, classifier.camera, model);
      const set = {
        ...read,
        offset: flags.offset ?? read.offset,
        gain: flags.gain ?? read.gain,
        noise: flags.noise ?? read.noise,
      };
      const [chosen, facts] = classifierFor(set, classifier, model);
      const classified = chosen.classify(set.rows, {
        offset: set.offset,
        gain: set.gain,
      });
      warnOfSize(source, set, facts, task);
      answers.push({ ...classified, nameOf: set.nameOf });
      for (const label of (collection && labelsOf(collection, names)) ?? []) known.push(label);
    });
  }

  const count = answers.reduce((sum, { labels }) => sum + labels.length, 0);
  const truth = flags.labels === undefined ? known : await readLabels(flags.labels, count, task);
  task.names.truth = flags.labels ?? 'the labels';
  const score = truth.length === count ? scoreAnswers(truth, answers, names) : undefined;
  await output?.write(csvParts(answers, names));

  const lines = output
    ? [`Wrote ${output.path}: ${count} answers.`]
    : score
      ? []
      : listAnswers(answers, names).map(describeAnswer);
  // Only --json needs the list.
  const listed = { toJSON: () => listAnswers(answers, names) };
  return {
    summary: [...lines, ...(score?.lines ?? [])],
    facts: { output: output?.path, answers: listed, ...score?.facts },
  };
}
