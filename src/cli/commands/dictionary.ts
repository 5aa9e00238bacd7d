import { Option, type Command } from 'commander';
import { drawTreeDictionary } from '../../adaptive/draw.js';
import type { DictionaryOptions } from '../../adaptive/index.js';
import { learnTreeDictionaryAsync } from '../../adaptive/learning/learn.js';
import { isSparsightError } from '../../core/errors.js';
import { encodeModel } from '../../io/saved/model.js';
import { readGrey } from '../files/grey.js';
import { listPictures, PICTURE_OUTPUTS, writePicture } from '../files/pictures.js';
import type { Report } from '../frame/command.js';
import { formatSize, parseCount, parseNumber, parseSize, pick } from '../frame/flags.js';
import type { Task } from '../frame/task.js';

interface Flags extends DictionaryOptions {
  output: string;
  picture?: string;
}

export const examples = {
  'Learn from patches of 32x32, and draw the tree':
    'sparsight dictionary photos/ -o dictionary.npz --picture atoms.png',
  'Plain LASeR on whole pictures':
    'sparsight dictionary faces/ --patch-size 92x112 --method laser --atoms 127 -o faces.npz',
};

export function define(command: Command): void {
  command
    .description('Learn a tree of masks for adaptive sensing.')
    .argument('<folder>', 'PNG, JPEG or TIFF pictures like the scenes to come')
    .requiredOption('-o, --output <file>', 'the dictionary, as .npz')
    .option('--picture <file>', 'also draw the atoms as their tree')
    .option('--patch-size <size>', 'such as 32 (the default) or 92x112', parseSize)
    .addOption(
      new Option('--method <name>', 'fused if left out').choices(['fused', 'laser', 'pca']),
    )
    .option('--atoms <n>', '255 if left out, or as many as the patches allow', parseCount)
    .option('--trunk <n>', 'principal components ahead of a fused tree', parseNumber)
    .option('--degree <n>', 'children of each node; 2 if left out', parseCount)
    .option('--patches <n>', 'patches to draw from the pictures', parseCount)
    .option('--lambda <weight>', 'the weight of the tree norm; chosen if left out', parseNumber)
    .addOption(
      new Option('--norm <name>', 'of each subtree; l2 if left out').choices(['l2', 'linf']),
    )
    .option('--max-iterations <n>', '30 if left out', parseNumber)
    .option('--seed <n>', 'chooses the patches', parseNumber);
}

export async function run([folder]: string[], flags: Flags, task: Task): Promise<Report> {
  const output = await task.files.outputFile(flags.output, ['.npz']);
  const drawing =
    flags.picture === undefined
      ? undefined
      : await task.files.outputFile(flags.picture, PICTURE_OUTPUTS);
  const paths = await listPictures(folder, task);
  const images = [];
  for await (const path of task.counting('Reading', paths, paths.length))
    images.push(await readGrey(path, task));
  const dictionary = await learnTreeDictionaryAsync(images, {
    ...pick(flags, ['patchSize', 'method', 'atoms', 'trunk', 'degree', 'patches']),
    ...pick(flags, ['lambda', 'norm', 'maxIterations', 'seed']),
    onProgress: await task.progress('Learning'),
  }).catch((error: unknown) => {
    const index = isSparsightError(error) && /^images\[(\d+)/.exec(error.argument)?.[1];
    throw index ? Object.assign(error, { file: paths[Number(index)] }) : error;
  });
  await output.write(encodeModel(dictionary));
  if (drawing) await writePicture(drawing, drawTreeDictionary(dictionary), { range: [0, 1] });

  const { width, height, parents, training } = dictionary;
  const source = `${paths.length} picture${paths.length === 1 ? '' : 's'}`;
  return {
    summary: [
      `Wrote ${output.path}: ${parents.length} atoms of ${formatSize(dictionary)}, from ${source}.`,
    ],
    facts: {
      output: output.path,
      width,
      height,
      atoms: parents.length,
      pictures: paths.length,
      lambda: training?.lambda,
    },
  };
}
