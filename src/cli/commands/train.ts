import { Option, type Command } from 'commander';
import { trainDbmClassifierAsync } from '../../classification/dbm/classifier.js';
import { designMasksAsync } from '../../classification/design/design.js';
import { trainClassifierAsync } from '../../classification/train.js';
import type {
  CheckpointOptions,
  Classifier,
  DbmModel,
  DesignOptions,
  TrainingOptions,
} from '../../index.js';
import { decodeModel, encodeModel } from '../../io/saved/model.js';
import { readSource } from '../files/arrays.js';
import {
  addCameraFlags,
  cameraFromFlags,
  definingFlag,
  describeCamera,
  type CameraFlags,
} from '../files/cameras.js';
import { claimCheckpoint } from '../files/checkpoints.js';
import { readCollection, type Collection } from '../files/labelled.js';
import type { Report } from '../frame/command.js';
import { UsageError } from '../frame/failure.js';
import {
  flagName,
  parseCount,
  parseNumber,
  parseNumbers,
  parseShare,
  pick,
} from '../frame/flags.js';
import type { Task } from '../frame/task.js';

/** Options of every kind of training that a flag gives as it is. */
const PLAIN = [
  'hidden',
  'filters',
  'epochs',
  'batchSize',
  'learningRate',
  'augment',
  'validation',
  'noise',
  'projection',
] as const;

interface Flags extends CameraFlags, Pick<TrainingOptions, (typeof PLAIN)[number]> {
  output: string;
  labels?: string;
  method?: TrainingOptions['method'] | 'dbm';
  dbm?: string;
  design?: DesignOptions['method'];
  signs?: boolean;
  trainingSeed?: number;
  resume?: boolean;
}

type Labelled = Collection & Required<Pick<Collection, 'labels'>>;
type Common = Pick<TrainingOptions, (typeof PLAIN)[number] | 'seed'> & CheckpointOptions;

export const examples = {
  'A folder of pictures for each class': 'sparsight train pictures --rate 0.1 -o model.npz',
  'MNIST, with 16 learned masks for a micromirror device':
    'sparsight train train-images-idx3-ubyte.gz --design learned --signs --count 16 --readout paired -o model.npz',
  'One model for any camera of this size':
    'sparsight train pictures --method convolutional --rate 0.4 -o model.npz',
  'A deep Boltzmann machine, to adapt to any camera with --dbm':
    'sparsight train x.npy --labels y.npy --method dbm -o dbm.npz',
};

export function define(command: Command): void {
  command
    .description("Train a classifier that tells from a camera's readings what they show.")
    .argument(
      '<pictures>',
      'a folder with a folder for each class, or a stack in npy, npz, MATLAB or idx',
    )
    .requiredOption('-o, --output <file>', 'the model, with its camera, as .npz')
    .option('--labels <file>', 'for a stack: an integer from 0 for each picture')
    .option('--resume', 'go on from the checkpoint that an interrupted run left beside the output')
    .optionsGroup('Training:')
    .option('--noise <std>', "the detector's noise on one reading", parseNumber)
    .addOption(
      new Option(
        '--method <name>',
        'network if left out; convolutional serves other cameras too; dbm trains for whole pictures, with no camera',
      ).choices(['network', 'convolutional', 'cs-dbm', 'dbm']),
    )
    .option('--dbm <file>', 'adapt a DBM that is already trained')
    .addOption(
      new Option('--projection <kind>', "of the DBM's first layer").choices([
        'corrected',
        'dissertation',
      ]),
    )
    .addOption(
      new Option('--design <method>', 'design --count masks for these classes').choices([
        'learned',
        'secant',
      ]),
    )
    .option('--signs', 'designed masks hold only +1 and -1')
    .option('--hidden <sizes>', 'the sizes of the hidden layers, such as 500,1000', parseNumbers)
    .option('--filters <counts>', 'of each convolutional layer, such as 16,32', parseNumbers)
    .option('--epochs <n>', 'the most passes over the pictures', parseNumber)
    .option('--batch-size <n>', 'pictures for each step', parseCount)
    .option('--learning-rate <rate>', 'the largest step', parseNumber)
    .option('--augment <strength>', 'of random distortions: 0 for none; 1 if left out', parseNumber)
    .option('--validation <share>', 'the pictures to hold out, such as 10%', parseShare)
    .option(
      '--training-seed <n>',
      'chooses the start and the distortions; --seed if left out',
      parseNumber,
    );
  addCameraFlags(command);
}

function refuseWith(flag: string, others: (string | undefined)[]): void {
  const other = others.find((each) => each !== undefined);
  if (other) throw new UsageError(`${other} cannot be used with ${flag}`);
}

function given(flags: Flags, names: (keyof Flags)[]): string[] {
  return names.filter((name) => flags[name] !== undefined).map(flagName);
}

function checkTogether(flags: Flags): void {
  if (flags.filters && flags.method !== 'convolutional')
    throw new UsageError('--filters describes --method convolutional, which is missing');
  if (flags.design) {
    const camera = definingFlag({ ...flags, size: undefined, seed: undefined, readout: undefined });
    refuseWith('--design', [camera, ...given(flags, ['method', 'dbm', 'projection'])]);
    if (flags.count === undefined) throw new UsageError('--design needs --count');
  } else if (flags.signs) {
    throw new UsageError('--signs describes --design, which is missing');
  } else if (flags.method === 'dbm') {
    refuseWith('--method dbm', [
      definingFlag({ ...flags, size: undefined, seed: undefined }),
      ...given(flags, ['count', 'dbm']),
    ]);
  }
}

async function trainForCamera(
  { images, labels, classNames }: Labelled,
  flags: Flags,
  common: Common,
  task: Task,
): Promise<Classifier> {
  const { design, count, signs, readout, method } = flags;
  if (design) {
    const options = {
      ...common,
      classNames,
      method: design,
      count,
      signs,
      readout,
    } as DesignOptions;
    return (await designMasksAsync(images, labels, options)).classifier;
  }
  const camera = await cameraFromFlags(flags, task, images[0]);
  const dbm =
    flags.dbm === undefined
      ? undefined
      : await readSource(flags.dbm, task, (bytes) => decodeModel<DbmModel>(bytes, { kind: 'dbm' }));
  return trainClassifierAsync(camera, images, labels, {
    ...common,
    classNames,
    dbm,
    method: method as TrainingOptions['method'],
  });
}

export async function run([input]: string[], flags: Flags, task: Task): Promise<Report> {
  checkTogether(flags);
  const output = await task.files.outputFile(flags.output, ['.npz']);
  const checkpoint = await claimCheckpoint(
    flags.output.replace(/\.npz$/i, '.checkpoint.npz'),
    flags.resume ?? false,
    task,
  );
  const { labels, ...pictures } = await readCollection(input, flags, task);
  if (!labels) throw new UsageError(`${input} has no folder for each class, so give --labels`);
  if (flags.trainingSeed !== undefined) task.names.seed = '--training-seed';

  const onProgress = await task.progress('Training');
  const start = performance.now();
  const trained = await checkpoint.during<Classifier | DbmModel>((saving) => {
    const common = {
      ...pick(flags, PLAIN),
      ...saving,
      seed: flags.trainingSeed ?? flags.seed,
      onProgress,
    };
    return flags.method === 'dbm'
      ? trainDbmClassifierAsync(pictures.images, labels, common)
      : trainForCamera({ ...pictures, labels }, flags, common, task);
  });
  const seconds = (performance.now() - start) / 1000;
  const [model, camera] =
    'model' in trained ? [trained.model, describeCamera(trained.camera)] : [trained];
  await output.write(encodeModel(model));
  checkpoint.discard();

  const { trainingLoss, validationError: errors, bestEpoch } = model.history;
  const validationError = errors.at(Math.max(0, bestEpoch - 1));
  const lines = [
    `Wrote ${output.path} in ${seconds.toFixed(1)} s: ${camera?.text ?? 'a DBM for whole pictures'}.`,
    `${labels.length} pictures, ${trainingLoss.length} epochs` +
      (validationError === undefined
        ? '.'
        : `; ${(100 * validationError).toFixed(2)}% wrong of those held out.`),
  ];
  const facts = {
    pictures: labels.length,
    classNames: pictures.classNames,
    epochs: trainingLoss.length,
    validationError,
    seconds,
  };
  return { summary: lines, facts: { output: output.path, ...camera?.facts, ...facts } };
}
