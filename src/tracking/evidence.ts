// What a frame says of a set of boxes.
import type { Box } from '../core/types.js';
import { areaOf, centreOf } from './boxes.js';
import { cellAreaOf, type Sums } from './cells.js';
import type { Settings } from './motion.js';
import type { Template } from './template.js';

/** A target with less than this share of its box in the picture has left. */
export const LEAST_VISIBLE = 0.25;

/** A filter counts as having at least this share of its energy in the picture. */
const LEAST_ENERGY = 0.15;

/** The greatest log weight. A template is never exact, so no frame may be more certain than this. */
const GREATEST_EVIDENCE = 15;

/** Through clutter, particles are kept within about this share of the target's side. */
const GATE = 0.2;

/** One frame changes the odds of a target by no more than these. */
const [LEAST_RATIO, GREATEST_RATIO] = [0.005, 20];

/** A search accepts this share of a template's contrast, or of the second if that is unknown. */
const [FAINTEST_SHARE, ASSUMED_CONTRAST] = [0.4, 0.25];

/** The length of a typical target's cells, before a background of this standard deviation. */
export function usualLength({ contrast, spread }: Template, deviation: number): number {
  return contrast * deviation * Math.sqrt(spread.length);
}

/** The same for the faintest thing that a search takes for a target. */
export function faintestLength(template: Template, deviation: number): number {
  const contrast = Math.min(1, template.contrast || ASSUMED_CONTRAST);
  return FAINTEST_SHARE * usualLength({ ...template, contrast }, deviation);
}

/** Along one axis: the share of a filter's energy that lies in the picture, for a box's centre and side. */
function energyInside(
  filter: Float32Array,
  lines: number,
  margin: number,
  room: number,
  lineOf: (cell: number) => number,
): (centre: number, side: number) => number {
  const before = new Float64Array(lines + 2);
  filter.forEach((value, cell) => (before[lineOf(cell) + 1] += value * value));
  for (let line = 1; line < before.length; line++) before[line] += before[line - 1];
  function upTo(place: number): number {
    const held = Math.min(lines, Math.max(0, place));
    const line = Math.floor(held);
    return before[line] + (held - line) * (before[line + 1] - before[line]);
  }
  return (centre, side) => {
    const perPixel = (lines - 2 * margin) / side;
    return upTo(lines / 2 + (room - centre) * perPixel) - upTo(lines / 2 - centre * perPixel);
  };
}

/** The smashed filter at each box (centre, width, height), in standard deviations of its noise. */
export function standardScores(
  { template, picture }: Settings,
  sums: Sums,
  filter: Float32Array,
  boxes: Float32Array,
  noise: number,
): Float32Array {
  const scores = sums.correlate(template, filter, boxes);
  const perPixel = cellAreaOf(template, { width: 1, height: 1 });
  const { cols, rows, margin } = template;
  const across = energyInside(filter, cols, margin, picture.width, (cell) => cell % cols);
  const down = energyInside(filter, rows, margin, picture.height, (cell) =>
    Math.floor(cell / cols),
  );
  for (let i = 0, at = 0; i < scores.length; i++, at += 4) {
    const share = across(boxes[at], boxes[at + 2]) * down(boxes[at + 1], boxes[at + 3]);
    const area = Math.max(LEAST_ENERGY, share) * boxes[at + 2] * boxes[at + 3];
    scores[i] /= noise * Math.sqrt(area * perPixel);
  }
  return scores;
}

/** The greatest score, or 0. */
export function bestOf(scores: Float32Array): number {
  let best = 0;
  for (let i = 0; i < scores.length; i++) best = Math.max(best, scores[i]);
  return best;
}

/**
 * exp(z²/2), the likelihood of a target of unknown strength, tempered. As `clearness` falls the
 * scores count for less, and the particles coast along with the `expected` box.
 */
export function weightsFor(
  scores: Float32Array,
  boxes: Float32Array,
  expected: Box,
  clearness: number,
): Float32Array {
  const best = bestOf(scores);
  const sharpness = clearness * Math.min(0.5, GREATEST_EVIDENCE / best ** 2);
  const pull = (1 - clearness) / (2 * GATE ** 2 * areaOf(expected));
  const [x, y] = centreOf(expected);
  const weights = new Float32Array(scores.length);
  for (let i = 0; i < scores.length; i++) {
    const away = pull * ((boxes[4 * i] - x) ** 2 + (boxes[4 * i + 1] - y) ** 2);
    weights[i] = Math.exp(
      sharpness * (Math.max(0, scores[i]) ** 2 - best ** 2) - Math.min(30, away),
    );
  }
  return weights;
}

/** How much likelier the scores are if one of them has this mean than if all are noise. */
export function likelihoodRatio(scores: Float32Array, mean: number): number {
  // A blank frame has no noise to hide in.
  if (scores.every((score) => score === 0)) return LEAST_RATIO;
  const enough = GREATEST_RATIO * scores.length;
  let total = 0;
  for (let i = 0; i < scores.length && total < enough; i++)
    total += Math.exp(mean * (scores[i] - mean / 2));
  return Math.min(GREATEST_RATIO, Math.max(LEAST_RATIO, total / scores.length));
}
