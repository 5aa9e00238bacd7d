import { checkRaster } from '../../core/check-arrays.js';
import {
  checkBoolean,
  checkChoice,
  checkInteger,
  checkList,
  checkNumber,
  checkOptions,
} from '../../core/check.js';
import { ArgumentRangeError, ArgumentTypeError } from '../../core/errors.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import { checkSeed, Random } from '../../linalg/random.js';
import { meanOf, quantileOf, varianceOf } from '../../core/statistics.js';
import type { Box, Numbers, Raster, Size } from '../../core/types.js';
import { areaOf, centreOf, checkBoxInside } from '../boxes.js';
import { cellProduct, unitCells } from './cells.js';
import { cutExamples, cutVolumes, followBox } from './examples.js';
import { machFilter, maxMarginFilter, meanCells, svmFilter, tradeOffFilter } from './filters.js';
import type { Lesson, TradeOff } from './filters.js';
import { sortIntoPoses } from './poses.js';
import {
  checkDuration,
  gridFor,
  MOST_CONTRAST,
  UNKNOWN_VELOCITY,
  type MotionFilters,
  type Template,
} from './template.js';

const FILTERS = {
  'ot-mach': tradeOffFilter,
  mach: machFilter,
  svm: svmFilter,
  'max-margin': maxMarginFilter,
  'space-time': tradeOffFilter,
} satisfies Record<string, (lesson: Lesson, weights: TradeOff) => Float32Array>;

/**
 * The kinds of correlation filter that {@link trainTemplate} makes.
 * @useDeclaredType
 */
export type TemplateMethod = keyof typeof FILTERS;
export const TEMPLATE_METHODS = Object.keys(FILTERS) as readonly TemplateMethod[];

/** The options of {@link trainTemplate}. */
export interface TemplateOptions {
  /** The kind of filter; `'ot-mach'` if left out. `'space-time'` also learns the motion, for `classifyMotion`. */
  method?: TemplateMethod;
  /** The weights of OT-MACH's aims, which `'max-margin'` and `'space-time'` share. */
  tradeOff?: Partial<TradeOff>;
  /** The most filters to train, each on the targets that look alike; 4 if left out. */
  poses?: number;
  /** Learns from the differences between frames, for the tracker's `model: 'braun'`. */
  differences?: boolean;
  /** For `'space-time'`: how many steps from frame to frame a filter spans; 8 if left out. */
  duration?: number;
  /** Chooses the examples of clutter, and the poses. */
  seed?: number;
}

const USUAL_POSES = 4;
const USUAL_DURATION = 8;

/** More examples than this add nothing but time. */
const MOST_EXAMPLES = 1000;

/** A narrower box shows too little to learn from. */
const LEAST_SIDE = 12;

const FOLLOWED_FRAMES = 8;

/** The boxes that are clear of the border and not tiny, if there are any, thinned evenly. */
function chooseBoxes(boxes: Box[][], picture: Size): Box[][] {
  const whole = ({ x, y, width, height }: Box): boolean =>
    x > 0 && y > 0 && x + width < picture.width && y + height < picture.height;
  const large = (box: Box): boolean => areaOf(box) >= LEAST_SIDE ** 2;
  let chosen = boxes;
  for (const wanted of [whole, large]) {
    if (chosen.some((list) => list.some(wanted)))
      chosen = chosen.map((list) => list.filter(wanted));
  }
  const share = Math.min(1, MOST_EXAMPLES / chosen.flat().length);
  const random = new Random(0);
  return chosen.map((list) => list.filter(() => random.uniform() < share));
}

/** How the chosen boxes move on, each followed by overlap for a few frames to even out its jitter. */
function velocityOf(boxes: Box[][], chosen: Box[][]): Template['velocity'] {
  const moves = chosen.flatMap((list, frame) =>
    list.flatMap((first) => {
      const trail = followBox(first, boxes.slice(frame + 1, frame + 1 + FOLLOWED_FRAMES));
      const [last, frames] = [trail.at(-1) ?? first, trail.length];
      const [from, to] = [centreOf(first), centreOf(last)];
      const unit = frames * Math.sqrt(areaOf(first));
      return frames > 0 ? [[0, 1].map((axis) => (to[axis] - from[axis]) / unit)] : [];
    }),
  );
  if (moves.length === 0) return { ...UNKNOWN_VELOCITY };
  const [across, down] = [0, 1].map((axis) => moves.map((move) => move[axis]));
  const spread = Math.sqrt((varianceOf(across) + varianceOf(down)) / 2);
  return { x: meanOf(across), y: meanOf(down), spread };
}

function checkTradeOff(given: Partial<TradeOff> = {}): TradeOff {
  checkOptions(given, ['noise', 'sharpness', 'similarity'], 'tradeOff');
  const { noise = 1, sharpness = 0.01, similarity = 0.01 } = given;
  return {
    noise: checkNumber('tradeOff.noise', noise, { min: 1e-6, max: 1e6 }),
    sharpness: checkNumber('tradeOff.sharpness', sharpness, { min: 0, max: 1e6 }),
    similarity: checkNumber('tradeOff.similarity', similarity, { min: 0, max: 1e6 }),
  };
}

function durationOf({ method = 'ot-mach', duration }: TemplateOptions): number | undefined {
  if (method === 'space-time') return checkDuration('duration', duration ?? USUAL_DURATION);
  if (duration === undefined) return undefined;
  throw new ArgumentTypeError('duration', "method: 'space-time' beside it", `'${method}'`);
}

function lengthOf(cells: Float32Array): number {
  return Math.sqrt(cellProduct(cells, cells));
}

/**
 * Learns how targets differ from their background. `frames` come from a still camera, in time
 * order, and `boxes[i]` lists the targets in `frames[i]`.
 *
 * @example
 * const template = trainTemplate(frames, boxes);
 */
export function trainTemplate(
  frames: readonly Raster<Numbers>[],
  boxes: readonly (readonly Box[])[],
  options: TemplateOptions = {},
): Template {
  checkOptions(options, ['method', 'tradeOff', 'poses', 'differences', 'duration', 'seed']);
  const { method = 'ot-mach', poses = USUAL_POSES, differences = false } = options;
  const filterOf = FILTERS[checkChoice('method', method, TEMPLATE_METHODS)];
  const weights = checkTradeOff(options.tradeOff);
  checkLimit('poses', checkInteger('poses', poses, { min: 1 }), LIMITS.poses, 'filters');
  checkBoolean('differences', differences);
  const duration = durationOf(options);
  const random = new Random(checkSeed(options.seed));
  const picture = checkRaster('frames[0]', checkList('frames', frames, { least: 1 })[0]);
  const all = checkList('boxes', boxes, { like: frames }).map((list, i) =>
    checkList(`boxes[${i}]`, list).map((box, j) =>
      checkBoxInside(`boxes[${i}][${j}]`, box, picture),
    ),
  );
  const chosen = chooseBoxes(all, picture);
  const sides = chosen.flat().map((box) => Math.sqrt(areaOf(box)));
  if (sides.length === 0) throw new ArgumentRangeError('boxes', 'at least one box', 'none');
  const side = quantileOf(sides, 0.5);
  const stretch = quantileOf(
    chosen.flat().map((box) => Math.sqrt(box.width / box.height)),
    0.5,
  );
  const size = { width: side * stretch, height: side / stretch };
  const grid = gridFor(size);

  const labelled = { frames, boxes: all, chosen };
  const examples = cutExamples(labelled, grid, differences, random);
  const visible = examples.targets.map(({ cells }) => cells).filter((cells) => lengthOf(cells) > 0);
  if (visible.length === 0) {
    const expected = 'a target that differs from its background';
    throw new ArgumentRangeError('boxes', expected, 'only boxes that show no difference');
  }
  const length = quantileOf(visible.map(lengthOf), 0.5);
  const targets = visible.map(unitCells);
  const clutter = examples.clutter.map((cells) => cells.map((value) => value / length));
  const mean = meanCells(targets);
  const filtersFor = (lesson: Omit<Lesson, 'random'>): Float32Array[] =>
    sortIntoPoses(lesson.targets, poses, random).map((group) =>
      unitCells(filterOf({ ...lesson, targets: group, random }, weights)),
    );
  function motionOver(steps: number): MotionFilters {
    const volumes = cutVolumes(labelled, grid, steps).filter((cells) => lengthOf(cells) > 0);
    if (volumes.length === 0) {
      const expected = `a moving target whose boxes overlap through ${steps + 1} frames in a row`;
      throw new ArgumentRangeError(
        'boxes',
        expected,
        'none',
        'Label every frame, or shorten the duration.',
      );
    }
    // Stacked into one tall grid, a volume's 2-D transform is its 3-D one, but for how the edges wrap.
    const tall = { ...grid, rows: steps * grid.rows };
    return {
      duration: steps,
      filters: filtersFor({ grid: tall, targets: volumes.map(unitCells), clutter: [] }),
    };
  }
  return {
    kind: 'template',
    version: 1,
    ...grid,
    ...size,
    minScale: (0.9 * quantileOf(sides, 0.1)) / side,
    maxScale: (1.2 * quantileOf(sides, 0.99)) / side,
    poses: filtersFor({ grid, targets, clutter }),
    // Targets that were not seen may differ in proportion to the mean, too.
    spread: meanCells(targets.map((cells) => cells.map((value, i) => (value - mean[i]) ** 2))).map(
      (variance, i) => variance + 0.25 * mean[i] ** 2,
    ),
    contrast: Math.min(MOST_CONTRAST, length / Math.sqrt(mean.length) / examples.deviation),
    velocity: velocityOf(all, chosen),
    ...(duration !== undefined && { motion: motionOver(duration) }),
  };
}
