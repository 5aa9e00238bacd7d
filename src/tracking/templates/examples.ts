// Cuts a template's training examples out of labelled frames, less their own background.
import { LIMITS } from '../../core/limits.js';
import type { Random } from '../../linalg/random.js';
import type { Box, Numbers, Raster, Size } from '../../core/types.js';
import { inputGrey } from '../../imaging/grey.js';
import { readResult } from '../../linalg/boundary.js';
import { mean, normalise, standardDeviation } from '../../linalg/vector.js';
import type { Pixels } from '../../wasm/array.js';
import { affine, combine, medianOfPlanes } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { coverage, intersection, intersectionOverUnion } from '../boxes.js';
import { spanOf, Sums, windowOf, type Grid } from './cells.js';

export interface Labelled {
  frames: readonly Raster<Numbers>[];
  /** Every target in each frame. */
  boxes: Box[][];
  /** Those of them to learn from. */
  chosen: Box[][];
}

export interface Examples {
  targets: { box: Box; cells: Float32Array }[];
  /** Windows of the same sizes that hold no target, or hold one off centre. */
  clutter: Float32Array[];
  /** The background's standard deviation. */
  deviation: number;
}

/** The background is the median of at most this many frames. */
const BACKGROUND_FRAMES = 21;

function readFrame(out: Pixels, frames: Labelled['frames'], index: number): void {
  withScope((scope) => inputGrey(scope, `frames[${index}]`, frames[index], frames[0], out));
}

/** Each pixel's median over the frames in which no box hides it. */
function backgroundOf(scope: Scope, { frames, boxes }: Labelled): Pixels {
  const { width, height } = frames[0];
  const background = scope.allocate('f32', width * height);
  const room = Math.floor(LIMITS.values / background.length);
  const count = Math.min(frames.length, BACKGROUND_FRAMES, room);
  withScope((own) => {
    const planes = own.allocate('f32', count * background.length);
    for (let k = 0; k < count; k++) {
      const index = Math.floor(((k + 0.5) * frames.length) / count);
      const plane = planes.part(k, background.length);
      readFrame(plane, frames, index);
      const values = plane.view();
      for (const box of boxes[index]) {
        const hidden = intersection(box, { x: 0, y: 0, width, height });
        const [left, right] = [Math.floor(hidden.x), Math.ceil(hidden.x + hidden.width)];
        for (let y = Math.floor(hidden.y); y < hidden.y + hidden.height; y++)
          values.fill(Infinity, y * width + left, y * width + right);
      }
    }
    medianOfPlanes(background, planes, count);
  });
  return background;
}

/** The standard deviation of a picture of any scale and level, which is overwritten. */
function deviationOf(plane: Pixels): number {
  const unit = normalise(plane);
  affine(plane, 1, plane, -mean(plane));
  return unit * standardDeviation(plane);
}

/** A box like `box`, anywhere or beside it, that no target fills. */
function clutterBox(box: Box, targets: Box[], picture: Size, random: Random): Box | undefined {
  const near = random.sign() > 0;
  const place = (start: number, side: number, room: number): number =>
    near ? start + side * (2 * random.uniform() - 1) : (room - side) * random.uniform();
  const x = place(box.x, box.width, picture.width);
  const moved = { ...box, x, y: place(box.y, box.height, picture.height) };
  return targets.every((target) => coverage(moved, target) < 0.3) ? moved : undefined;
}

/** Where a box goes in these frames, by overlap, until it is lost. */
export function followBox(box: Box, frames: Box[][]): Box[] {
  const trail: Box[] = [];
  for (const boxes of frames) {
    const next = boxes.find((each) => intersectionOverUnion(each, trail.at(-1) ?? box) > 0.4);
    if (!next) break;
    trail.push(next);
  }
  return trail;
}

/** Cuts cells out of one frame after another, less the `still` background or else the frame before. */
class Cutter {
  private frame: Pixels;
  private before: Pixels;
  private index = NaN;

  constructor(
    scope: Scope,
    private readonly frames: Labelled['frames'],
    private readonly grid: Grid,
    private readonly still?: Pixels,
  ) {
    const pixels = frames[0].width * frames[0].height;
    this.frame = scope.allocate('f32', pixels);
    this.before = still ?? scope.allocate('f32', pixels);
  }

  private moveTo(index: number): void {
    if (!this.still) {
      if (index === this.index + 1) [this.before, this.frame] = [this.frame, this.before];
      else readFrame(this.before, this.frames, index - 1);
    }
    readFrame(this.frame, this.frames, index);
    this.index = index;
  }

  cut(index: number, box: Box): Float32Array {
    if (index !== this.index) this.moveTo(index);
    const { width, height } = this.frames[0];
    const window = windowOf(this.grid, box);
    const [top, rows] = spanOf(window.y, window.height, height);
    return withScope((scope) => {
      const data = scope.allocate('f32', rows * width);
      combine(data, 1, this.frame.subarray(top * width), -1, this.before.subarray(top * width));
      const sums = new Sums(scope, { width, height: rows, data }, { ...window, y: window.y - top });
      return readResult<Float32Array>(sums.cellMeans(this.grid, { ...box, y: box.y - top }));
    });
  }
}

/**
 * For each chosen box, the `duration` differences between the frames around it, through a window
 * that stays where the box is. A target must be labelled throughout, and never jump.
 */
export function cutVolumes(labelled: Labelled, grid: Grid, duration: number): Float32Array[] {
  const { boxes, chosen } = labelled;
  const [before, size] = [duration >> 1, grid.cols * grid.rows];
  const volumes = chosen.map((list, frame) => {
    const earlier = boxes.slice(Math.max(0, frame - before), frame).reverse();
    const later = boxes.slice(frame + 1, frame + 1 + duration - before);
    return list
      .filter((box) => followBox(box, earlier).length + followBox(box, later).length === duration)
      .map((box) => ({ box, frame, cells: new Float32Array(duration * size) }));
  });
  withScope((scope) => {
    const cutter = new Cutter(scope, labelled.frames, grid);
    for (let index = 1; index < boxes.length; index++) {
      const open = volumes.slice(Math.max(0, index + before - duration), index + before).flat();
      for (const { box, frame, cells } of open)
        cells.set(cutter.cut(index, box), (index - 1 - frame + before) * size);
    }
  });
  return volumes.flat().map(({ cells }) => cells);
}

/** With `differences`, each frame's background is the frame before it. */
export function cutExamples(
  labelled: Labelled,
  grid: Grid,
  differences: boolean,
  random: Random,
): Examples {
  const { frames, boxes, chosen } = labelled;
  const [targets, clutter]: [Examples['targets'], Float32Array[]] = [[], []];
  return withScope((scope) => {
    const still = backgroundOf(scope, labelled);
    const cutter = new Cutter(scope, frames, grid, differences ? undefined : still);
    for (let index = differences ? 1 : 0; index < frames.length; index++) {
      for (const box of chosen[index]) {
        targets.push({ box, cells: cutter.cut(index, box) });
        const other = clutterBox(box, boxes[index], frames[0], random);
        if (other) clutter.push(cutter.cut(index, other));
      }
    }
    return { targets, clutter, deviation: deviationOf(still) };
  });
}
