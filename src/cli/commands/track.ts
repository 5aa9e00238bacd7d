import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Box, Raster, Template, TrackerOptions, TrackState } from '../../index.js';
import { visibleRange } from '../../io/pictures/visible-range.js';
import { decodeModel } from '../../io/saved/model.js';
import { encodeMot, type MotRow } from '../../io/text/mot.js';
import { checkBoxInside } from '../../tracking/boxes.js';
import { createMultiTracker, createTracker } from '../../tracking/following/tracker.js';
import { smoothTrack } from '../../tracking/smooth.js';
import { roughTemplate } from '../../tracking/templates/template.js';
import { claimFrames, USUAL_FPS } from '../clips/write-frames.js';
import { readSource } from '../files/arrays.js';
import { addCameraFlags, describeCamera, type CameraFlags } from '../files/cameras.js';
import type { Report } from '../frame/command.js';
import { UsageError } from '../frame/failure.js';
import { parseCount, parseNumbers } from '../frame/flags.js';
import type { Task } from '../frame/task.js';
import { drawBoxes } from '../tracks/draw.js';
import { readFootage, type Footage } from '../tracks/footage.js';

interface Flags extends CameraFlags, Pick<TrackerOptions, 'box' | 'model' | 'particles'> {
  output: string;
  template?: string;
  background?: number;
  smooth?: boolean;
  draw?: string;
}

/** Without `--background`, it is learned from about this many frames, spread over the whole input. */
const BACKGROUND_FRAMES = 300;

export const examples = {
  'Every car in a capture': 'sparsight track clip.npz --template car.npz -o tracks.csv',
  'One target in a video, from one reading for every hundred pixels':
    'sparsight track road.mp4 --rate 0.01 --box 166,33,34,33 -o track.csv --draw track.gif',
  'Your own readings, a row for each frame':
    'sparsight track readings.csv --camera camera.json --template car.npz -o tracks.csv',
};

function parseBox(text: string): Box {
  const [x, y, width, height, ...more] = parseNumbers(text);
  if (width >= 1 && height >= 1 && more.length === 0) return { x, y, width, height };
  throw new InvalidArgumentError('Expected left,top,width,height, such as 166,33,34,33.');
}

export function define(command: Command): void {
  command
    .description('Find and follow targets straight from the readings.')
    .argument(
      '<input>',
      "a clip from `simulate --same-masks`, a camera's readings, or a video to sense",
    )
    .requiredOption('-o, --output <file>', 'the tracks, as MOT text in .csv or .txt')
    .option('--template <file>', 'from `sparsight template`; a rough one if there is only --box')
    .option('--box <x,y,w,h>', 'follow only the target that starts here, counted from 0', parseBox)
    .option(
      '--background <n>',
      'learn the background from the first n frames, and track the rest',
      parseCount,
    )
    .option('--particles <n>', 'for each target; 1000 if left out', parseCount)
    .addOption(
      new Option('--model <name>', "braun is the dissertation's, for one target").choices([
        'adaptive',
        'braun',
      ]),
    )
    .option('--smooth', 'smooth each track, and fill its gaps')
    .option('--draw <path>', 'also write the frames with their boxes: a folder, GIF or video');
  addCameraFlags(command);
}

async function readTemplate({ template: path, box }: Flags, task: Task): Promise<Template> {
  if (path === undefined) {
    if (box) return roughTemplate(box);
    throw new UsageError('say what to track, with --template or --box');
  }
  task.names.template = path;
  return readSource(path, task, (bytes) => decodeModel<Template>(bytes, { kind: 'template' }));
}

type Step = (readings: Float64Array) => (TrackState & { id: number })[];

function startTracker({ camera, readings }: Footage, template: Template, flags: Flags): Step {
  const { box, model, particles, seed } = flags;
  const stride = Math.ceil(readings.length / BACKGROUND_FRAMES);
  const background =
    flags.background === undefined && model !== 'braun'
      ? readings.filter((_, k) => k % stride === 0)
      : readings.slice(0, flags.background ?? 0);
  const options = { template, background, particles, seed };
  if (model !== 'braun') {
    const one = box && { boxes: [checkBoxInside('box', box, camera)], maxTargets: 1 };
    const tracker = createMultiTracker(camera, { ...options, ...one });
    // What comes after the given target has gone is another target.
    return (frame) => tracker.step(frame).targets.filter(({ id }) => !box || id === 1);
  }
  const tracker = createTracker(camera, { ...options, box, model });
  return (frame) => [{ id: 1, ...tracker.step(frame) }].filter(({ presence }) => presence > 0.5);
}

function groupBy(rows: MotRow[], key: 'id' | 'frame'): Map<number, MotRow[]> {
  const groups = new Map<number, MotRow[]>(rows.map((row) => [row[key], []]));
  for (const row of rows) groups.get(row[key])?.push(row);
  return groups;
}

function smoothed(rows: MotRow[]): MotRow[] {
  const filled = [...groupBy(rows, 'id')].flatMap(([id, track]) => {
    const first = track[0].frame;
    const seen: (MotRow | undefined)[] = [];
    for (const row of track) seen[row.frame - first] = row;
    return smoothTrack(Array.from(seen, (row) => row?.box)).map((box, k) => ({
      frame: first + k,
      id,
      box,
      confidence: seen[k]?.confidence ?? 0.5,
    }));
  });
  return filled.sort((a, b) => a.frame - b.frame || a.id - b.id);
}

async function* drawn(footage: Footage, rows: MotRow[]): AsyncGenerator<Required<Raster>> {
  const byFrame = groupBy(rows, 'frame');
  let { range } = footage;
  let frame = 0;
  for await (const picture of await footage.pictures())
    yield drawBoxes(picture, (range ??= visibleRange(picture)), byFrame.get(frame++) ?? []);
}

export async function run([input]: string[], flags: Flags, task: Task): Promise<Report> {
  const output = await task.files.outputFile(flags.output, ['.csv', '.txt']);
  const writeFrames = flags.draw === undefined ? undefined : await claimFrames(flags.draw, task);
  const template = await readTemplate(flags, task);
  const footage = await readFootage(input, flags, task);
  const { background: first = 0 } = flags;
  const count = footage.readings.length;
  if (first >= count || count < 2)
    throw new UsageError(
      `${input} has ${count} frame${count > 1 ? 's' : ''}, which leaves none to track`,
    );
  task.names.readings = task.names.background = input;

  const step = startTracker(footage, template, flags);
  let rows: MotRow[] = [];
  const onProgress = await task.progress('Tracking');
  for (let frame = first; frame < count; frame++) {
    for (const { id, box, presence } of step(footage.readings[frame]))
      rows.push({ frame, id, box, confidence: presence });
    onProgress({ fraction: (frame + 1) / count });
  }
  if (flags.smooth) rows = smoothed(rows);
  await writeFrames?.(task.counting('Drawing', drawn(footage, rows), count), {
    count,
    channels: 3,
    fps: footage.fps ?? USUAL_FPS,
    depth: '8',
    range: [0, 1],
  });
  await output.write(encodeMot(rows));

  const { text, facts } = describeCamera(footage.camera);
  const [frames, tracks] = [count - first, groupBy(rows, 'id').size];
  return {
    summary: [
      `Wrote ${output.path}: ${tracks} track${tracks === 1 ? '' : 's'} in ${frames} frames of ${text}.`,
    ],
    facts: { output: output.path, ...facts, frames, tracks, boxes: rows.length, drawn: flags.draw },
  };
}
