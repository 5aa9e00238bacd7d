import { Option, type Command } from 'commander';
import type { AdaptiveOptions, SensingTree, TreeDictionary } from '../../adaptive/index.js';
import { ESTIMATES } from '../../adaptive/sensing/estimate.js';
import { SENSING_OPTIONS } from '../../adaptive/sensing/settings.js';
import { senseAdaptivelyAsync } from '../../adaptive/sensing/simulate.js';
import type { Size } from '../../core/types.js';
import { snr } from '../../imaging/metrics.js';
import type { Raster } from '../../index.js';
import { decodeModel } from '../../io/saved/model.js';
import { readSource } from '../files/arrays.js';
import { readGrey } from '../files/grey.js';
import { addDepthFlag, keepsValues, PICTURE_OUTPUTS, writePicture } from '../files/pictures.js';
import { levelRange } from '../files/values.js';
import type { Report } from '../frame/command.js';
import { UsageError } from '../frame/failure.js';
import type { OutputFile } from '../frame/files.js';
import { formatSize, parseCount, parseNumber, parseShare, pick } from '../frame/flags.js';
import type { Task } from '../frame/task.js';

interface Flags extends AdaptiveOptions {
  output: string;
  dictionary?: string;
  rateMap?: string;
  depth: string;
}

export const examples = {
  'Sense with a learned tree, and show where the readings went':
    'sparsight adapt photo.png --dictionary dictionary.npz --rate 7.2% -o result.png --rate-map rates.png',
  'Haar tree sensing, as published':
    'sparsight adapt photo.png --threshold 0.2 --plain -o result.png',
};

export function define(command: Command): void {
  const choice = (flag: string, meaning: string, choices: readonly string[]): Option =>
    new Option(flag, meaning).choices(choices);
  command
    .description(
      'Sense a picture with a simulated camera that chooses each mask from its readings.',
    )
    .argument('<picture>', 'PNG, JPEG or TIFF, or an array in npy, npz, MATLAB or text')
    .requiredOption('-o, --output <file>', `the result, as ${PICTURE_OUTPUTS.join(', ')}`)
    .option(
      '--rate-map <file>',
      'the rate spent on each patch; result-rates.png beside result.png if left out',
    )
    .option('--dictionary <file>', 'from `sparsight dictionary`; Haar wavelets if left out')
    .option('--rate <share>', 'atoms read for each pixel, such as 0.072 or 7.2%', parseShare)
    .option('--count <n>', 'atoms read in all', parseCount)
    .option('--threshold <reading>', 'read nothing that promises less', parseNumber)
    .addOption(
      choice('--allocation <name>', 'of the budget to patches; adaptive if left out', [
        'adaptive',
        'fixed',
      ]),
    )
    .addOption(choice('--rule <name>', 'what an atom promises', ['parent', 'prediction']))
    .addOption(choice('--estimate <name>', 'of what was not read; balanced if left out', ESTIMATES))
    .option('--plain', 'the method as published: --rule parent --estimate zeros')
    .option('--energy <R>', "the sum of the masks' squared norms", parseNumber)
    .option('--scale <beta>', "each mask's norm; 1 if left out", parseNumber)
    .addOption(choice('--readout <name>', 'signed if left out', ['signed', 'paired']))
    .option('--noise <std>', 'Gaussian noise on each reading, where white is 1', parseNumber)
    .option('--seed <n>', 'chooses the noise', parseNumber);
  addDepthFlag(command);
}

const HAAR_PATCH = 32;

async function readTree(path: string | undefined, scene: Size, task: Task): Promise<SensingTree> {
  if (path === undefined) {
    const [width, height] = [scene.width, scene.height].map((side) => Math.min(side, HAAR_PATCH));
    return { kind: 'wavelet-tree', width, height };
  }
  return readSource(path, task, (bytes) =>
    decodeModel<TreeDictionary>(bytes, { kind: 'tree-dictionary' }),
  );
}

/** An array has a value for each patch. A picture has the scene's size, and its largest rate is white. */
function writeRates(
  output: OutputFile,
  rates: Raster,
  patch: Size,
  { width, height }: Size,
): Promise<void> {
  if (keepsValues(output)) return writePicture(output, rates);
  const data = new Float32Array(width * height);
  for (let y = 0; y < height; y++) {
    const row = data.subarray(y * width, (y + 1) * width);
    const first = Math.floor(y / patch.height) * rates.width;
    for (let k = 0; k < rates.width; k++)
      row.fill(rates.data[first + k], k * patch.width, (k + 1) * patch.width);
  }
  return writePicture(
    output,
    { width, height, data },
    { range: [0, rates.data.reduce((a, b) => Math.max(a, b))] },
  );
}

export async function run([input]: string[], flags: Flags, task: Task): Promise<Report> {
  const { rate, count, threshold } = flags;
  if ((rate ?? count ?? threshold) === undefined)
    throw new UsageError('say how much to read, with --rate, --count or --threshold');
  const output = await task.files.outputFile(flags.output, PICTURE_OUTPUTS);
  const beside = flags.output.replace(/\.\w+$/, '-rates$&');
  const map = await task.files.outputFile(flags.rateMap ?? beside, PICTURE_OUTPUTS);
  const scene = await readGrey(input, task);
  const tree = await readTree(flags.dictionary, scene, task);
  task.names.scene = input;
  const result = await senseAdaptivelyAsync(tree, scene, {
    ...pick(flags, [...SENSING_OPTIONS, 'seed']),
    onProgress: await task.progress('Sensing'),
  });
  await writePicture(output, result.image, { range: levelRange(scene), depth: flags.depth });
  await writeRates(map, result.rateMap, tree, scene);

  const pixels = scene.width * scene.height;
  if (threshold === undefined && result.count + 1 <= (count ?? (rate ?? 0) * pixels))
    task.warn(`the tree has only ${result.count} atoms for this picture, fewer than the budget`);
  const [spent, score] = [result.count / pixels, snr(result.image, scene)];
  return {
    summary: [
      `Wrote ${output.path} and ${map.path}: ${formatSize(scene)} from ${result.count} atoms (${(100 * spent).toFixed(2)}%). SNR ${score.toFixed(2)} dB.`,
    ],
    facts: {
      output: output.path,
      rateMap: map.path,
      count: result.count,
      readingCount: result.readingCount,
      rate: spent,
      snr: score,
    },
  };
}
