import { Option, type Command } from 'commander';
import type { Size } from '../../core/types.js';
import type { Box, Raster } from '../../index.js';
import { encodeModel } from '../../io/saved/model.js';
import { decodeMot } from '../../io/text/mot.js';
import { visibleShare } from '../../tracking/boxes.js';
import { roughTemplate, type Template } from '../../tracking/templates/template.js';
import {
  TEMPLATE_METHODS,
  trainTemplate,
  type TemplateOptions,
} from '../../tracking/templates/train.js';
import { readFrames } from '../clips/read-frames.js';
import { readSource } from '../files/arrays.js';
import type { Report } from '../frame/command.js';
import { concerning, UsageError } from '../frame/failure.js';
import { parseCount, parseNumber, parseSize, pick } from '../frame/flags.js';
import type { Task } from '../frame/task.js';

interface Flags extends Omit<TemplateOptions, 'tradeOff'> {
  output: string;
  rough?: Size;
}

const LEARNING = ['method', 'poses', 'differences', 'duration', 'seed'] as const;

export const examples = {
  'Learn from a video and its labelled boxes': 'sparsight template road.mp4 boxes.csv -o car.npz',
  'With no labels, from a size alone': 'sparsight template --rough 40x30 -o car.npz',
};

export function define(command: Command): void {
  command
    .description('Learn what a kind of target looks like, for `sparsight track`.')
    .argument('[video]', 'from a still camera: a video file, a folder of pictures, or an array')
    .argument('[boxes]', 'MOT text: frame,id,left,top,width,height, counted from 1')
    .requiredOption('-o, --output <file>', 'the template, as .npz')
    .addOption(
      new Option('--method <name>', 'the kind of filter; ot-mach if left out').choices(
        TEMPLATE_METHODS,
      ),
    )
    .option('--poses <n>', 'the most filters, each for targets that look alike', parseCount)
    .option('--differences', 'learn from differences between frames, for --model braun')
    .option(
      '--duration <n>',
      'the frames that a space-time filter spans; 8 if left out',
      parseCount,
    )
    .option('--seed <n>', 'chooses the examples of clutter, and the poses', parseNumber)
    .addOption(
      new Option('--rough <size>', 'make a plain patch of this size, such as 40x30')
        .argParser(parseSize)
        .conflicts([...LEARNING]),
    );
}

async function learn(video: string, labels: string, flags: Flags, task: Task): Promise<Template> {
  const rows = (await readSource(labels, task, (bytes) => decodeMot(bytes))).filter(
    (row) => row.confidence !== 0,
  );
  if (rows.length === 0) throw new UsageError(`${labels} holds no boxes`);
  const first = rows.reduce((least, { frame }) => Math.min(least, frame), Infinity);
  const last = rows.reduce((most, { frame }) => Math.max(most, frame), 0);

  const frames: Raster[] = [];
  let count = 0;
  await concerning(video, async () => {
    for await (const frame of (await readFrames(video, task)).frames) {
      if (count >= first) frames.push(frame);
      if (++count > last) break;
    }
  });
  if (count <= last)
    throw new UsageError(
      `${labels} has a box in frame ${last + 1}, but ${video} has ${count} frames`,
    );

  // Benchmarks label targets that have left the picture, too.
  const boxes = frames.map((): Box[] => []);
  for (const { frame, box } of rows)
    if (visibleShare(box, frames[0]) > 0) boxes[frame - first].push(box);
  Object.assign(task.names, { frames: video, boxes: labels });
  return trainTemplate(frames, boxes, pick(flags, LEARNING));
}

export async function run(inputs: string[], flags: Flags, task: Task): Promise<Report> {
  const output = await task.files.outputFile(flags.output, ['.npz']);
  if (inputs.length !== (flags.rough ? 0 : 2))
    throw new UsageError('give either a video and its boxes, or --rough with a size');
  const template = flags.rough
    ? roughTemplate(flags.rough)
    : await learn(inputs[0], inputs[1], flags, task);
  await output.write(encodeModel(template));
  const [width, height] = [template.width, template.height].map(Math.round);
  const poses = template.poses.length;
  return {
    summary: [
      `Wrote ${output.path}: targets of about ${width}x${height}, in ${poses} pose${poses > 1 ? 's' : ''}.`,
    ],
    facts: { output: output.path, width, height, poses },
  };
}
