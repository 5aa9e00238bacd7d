// A cloud of guesses at a target's place, velocity and size.
import type { Random } from '../../linalg/random.js';
import type { Box } from '../../core/types.js';
import { mean } from '../../linalg/vector.js';
import type { Pixels } from '../../wasm/array.js';
import { affine, particleBoxes, resampleParticles, sumParticles } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';
import { boxAround, centreOf } from '../boxes.js';

/** A particle: its centre, velocity, log √area, log √(width/height), growth, and 1 while it lives. */
export const [X, Y, VX, VY, SCALE, STRETCH, GROWTH, ALIVE] = [0, 1, 2, 3, 4, 5, 6, 7];
export const FIELDS = 8;

export class Particles {
  readonly values: Float32Array;
  /** Centre x, centre y, width and height of each, as of the last call of `placeBoxes`. */
  readonly boxes: Float32Array;

  constructor(
    readonly count: number,
    box: Box,
  ) {
    this.values = new Float32Array(FIELDS * count);
    this.boxes = new Float32Array(4 * count);
    const [scale, stretch] = [box.width * box.height, box.width / box.height].map(Math.log);
    const state = Float32Array.of(...centreOf(box), 0, 0, scale / 2, stretch / 2, 0, 1);
    for (let i = 0; i < count; i++) this.values.set(state, FIELDS * i);
  }

  /** Fills in `boxes`, and returns a region that holds them all, each grown by `padding` times. */
  placeBoxes(padding: number): Box {
    return withScope((scope) => {
      const [boxes, bounds] = [this.boxes.length, 4].map((length) => scope.allocate('f32', length));
      particleBoxes(scope.copy('f32', this.values), boxes, bounds, padding);
      boxes.read(this.boxes);
      const [x, y, right, bottom] = bounds.view();
      return { x, y, width: right - x, height: bottom - y };
    });
  }

  boxOf(index: number): Box {
    const [x, y, width, height] = this.boxes.subarray(4 * index);
    return boxAround(x, y, width, height);
  }

  /** The weighted mean of the living particles, if any has weight. */
  estimate(weights: Pixels): { box: Box; velocity: { x: number; y: number } } | undefined {
    return withScope((scope) => {
      const sums = scope.allocate('f64', FIELDS);
      sumParticles(weights, scope.copy('f32', this.values), sums);
      const total = sums.view()[ALIVE];
      if (!(total > 0)) return undefined;
      affine(sums, 1 / total, sums, 0);
      const [x, y, vx, vy, scale, stretch] = sums.view();
      const box = boxAround(x, y, Math.exp(scale + stretch), Math.exp(scale - stretch));
      return { box, velocity: { x: vx, y: vy } };
    });
  }

  /** Systematic resampling: each is copied in proportion to its weight. */
  resample(weights: Pixels, random: Random): void {
    withScope((scope) => {
      const [step, out] = [mean(weights), scope.allocate('f32', this.values.length)];
      resampleParticles(
        weights,
        scope.copy('f32', this.values),
        out,
        step * random.uniform(),
        step,
      );
      out.read(this.values);
    });
  }

  /** The `boxes` of the particles that live. */
  livingBoxes(): Float32Array {
    this.placeBoxes(1);
    return this.boxes.filter((_, i) => this.values[FIELDS * (i >> 2) + ALIVE] > 0);
  }
}

const NORMALS = 4096;

/** Standard normal values to pick from, with a mean of 0. The first three come again at the end. */
export function normalTable(random: Random): Float32Array {
  const table = new Float32Array(NORMALS + 3);
  for (let i = 0; i < NORMALS / 2; i++) table[NORMALS / 2 + i] = -(table[i] = random.normal());
  return table.copyWithin(NORMALS, 0);
}

/** Picking is several times faster than making them. */
export function quickNormals(table: Float32Array, random: Random): () => number {
  return () => table[random.bits() & (NORMALS - 1)];
}
