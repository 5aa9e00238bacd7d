// A cloud of guesses at a target's place, velocity and size.
import type { Random } from '../core/random.js';
import type { Box } from '../core/types.js';
import { boxAround, centreOf } from './boxes.js';

/** A particle: its centre, velocity, log √area, log √(width/height), growth, and 1 while it lives. */
export const [X, Y, VX, VY, SCALE, STRETCH, GROWTH, ALIVE] = [0, 1, 2, 3, 4, 5, 6, 7];
export const FIELDS = 8;

export class Particles {
  values: Float32Array;
  private spare: Float32Array;
  /** Centre x, centre y, width and height of each, as of the last call of `placeBoxes`. */
  readonly boxes: Float32Array;

  constructor(
    readonly count: number,
    box: Box,
  ) {
    [this.values, this.spare] = [0, 1].map(() => new Float32Array(FIELDS * count));
    this.boxes = new Float32Array(4 * count);
    const [scale, stretch] = [box.width * box.height, box.width / box.height].map(Math.log);
    const state = [...centreOf(box), 0, 0, scale / 2, stretch / 2, 0, 1];
    for (let i = 0; i < count; i++) this.values.set(state, FIELDS * i);
  }

  /** Fills in `boxes`, and returns a region that holds them all, each grown by `padding` times. */
  placeBoxes(padding: number): Box {
    const { values, boxes } = this;
    let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
    for (let i = 0, at = 0; i < boxes.length; i += 4, at += FIELDS) {
      const x = (boxes[i] = values[at + X]);
      const y = (boxes[i + 1] = values[at + Y]);
      const width = (boxes[i + 2] = Math.exp(values[at + SCALE] + values[at + STRETCH]));
      const height = (boxes[i + 3] = Math.exp(values[at + SCALE] - values[at + STRETCH]));
      left = Math.min(left, x - (padding * width) / 2);
      right = Math.max(right, x + (padding * width) / 2);
      top = Math.min(top, y - (padding * height) / 2);
      bottom = Math.max(bottom, y + (padding * height) / 2);
    }
    return { x: left, y: top, width: right - left, height: bottom - top };
  }

  boxOf(index: number): Box {
    const [x, y, width, height] = this.boxes.subarray(4 * index);
    return boxAround(x, y, width, height);
  }

  /** The weighted mean of the living particles, if any has weight. */
  estimate(weights: Float32Array): { box: Box; velocity: { x: number; y: number } } | undefined {
    const { values } = this;
    const mean = new Float64Array(FIELDS);
    for (let i = 0, at = 0; i < weights.length; i++, at += FIELDS) {
      const weight = weights[i] * values[at + ALIVE];
      for (let field = 0; field < FIELDS; field++) mean[field] += weight * values[at + field];
    }
    if (!(mean[ALIVE] > 0)) return undefined;
    const [x, y, vx, vy, scale, stretch] = mean.map((total) => total / mean[ALIVE]);
    const box = boxAround(x, y, Math.exp(scale + stretch), Math.exp(scale - stretch));
    return { box, velocity: { x: vx, y: vy } };
  }

  /** Systematic resampling: each is copied in proportion to its weight. */
  resample(weights: Float32Array, random: Random): void {
    const { values, spare, count } = this;
    let total = 0;
    for (let i = 0; i < count; i++) total += weights[i];
    const offset = random.uniform();
    for (let i = 0, source = 0, reached = weights[0]; i < count; i++) {
      while (reached < ((i + offset) * total) / count && source < count - 1)
        reached += weights[++source];
      for (let field = 0; field < FIELDS; field++)
        spare[FIELDS * i + field] = values[FIELDS * source + field];
    }
    [this.values, this.spare] = [spare, values];
  }

  /** The `boxes` of the particles that live. */
  livingBoxes(): Float32Array {
    this.placeBoxes(1);
    return this.boxes.filter((_, i) => this.values[FIELDS * (i >> 2) + ALIVE] > 0);
  }
}

const NORMALS = 4096;

/** Standard normal values picked from a table, which is several times faster than making them. */
export function quickNormals(random: Random): () => number {
  const table = new Float32Array(NORMALS);
  for (let i = 0; i < NORMALS; i += 2) table[i + 1] = -(table[i] = random.normal());
  return () => table[random.bits() & (NORMALS - 1)];
}
