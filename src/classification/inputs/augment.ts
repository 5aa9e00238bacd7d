// Random distortions of training pictures. Each is a mixture of a few fixed fields: shifts, linear
// maps, and smooth bends.
import { someRows } from '../../linalg/block.js';
import type { Random } from '../../linalg/random.js';
import { matrixProduct } from '../../linalg/product.js';
import { affine, distortPlane } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import type { Examples, Shape } from './examples.js';
import { allocateRows, type Rows } from './rows.js';

/** Standard deviations, for a picture that spans −1 to 1. */
const SHIFT = 0.04;
const LINEAR = 0.08;
const BEND = 0.024;

/** Half waves across and down the picture, for each bend. */
const WAVES = [
  [2, 0],
  [0, 2],
  [2, 1],
  [1, 2],
  [1, 1],
  [2, 2],
  [3, 0],
  [0, 3],
  [3, 2],
  [2, 3],
];

const SPREADS = [SHIFT, LINEAR, LINEAR, ...WAVES.map(() => BEND)];

/** Smaller pictures have no detail to spare. */
const LEAST_SIDE = 8;

/** Pixels whose places are worked out in one product. */
const PLACES = 2 ** 13;

type Profile = (t: number) => number;

const flat: Profile = () => 1;
const ramp: Profile = (t) => 2 * t - 1;

/** Each field is a profile across the picture times one down it, for t from 0 to 1. */
function fieldsFor(scope: Scope, { width, height }: Shape): Rows {
  const fields = allocateRows(scope, SPREADS.length, width * height);
  const line = scope.allocate('f32', width);
  const bends = WAVES.map((pair) =>
    pair.map(
      (halves): Profile =>
        (t) =>
          Math.cos(Math.PI * halves * t),
    ),
  );
  [[flat, flat], [ramp, flat], [flat, ramp], ...bends].forEach(([across, down], k) => {
    line.set(new Float32Array(width).map((_, x) => across((x + 0.5) / width)));
    for (let y = 0; y < height; y++)
      affine(fields.data.part(k * height + y, width), down((y + 0.5) / height), line, 0);
  });
  return fields;
}

/** Replaces rows of `batch`, which holds the listed pictures, with distorted ones. */
export type Augment = (batch: Rows, list: Int32Array, share: number, random: Random) => void;

export function distorts({ width, height }: Shape, strength: number): boolean {
  return strength > 0 && Math.min(width, height) >= LEAST_SIDE;
}

export function bindAugment(
  scope: Scope,
  examples: Examples,
  strength: number,
): Augment | undefined {
  const { width, height, channels, pictures } = examples;
  if (!distorts(examples, strength)) return undefined;
  const pixels = width * height;
  const group = Math.ceil(PLACES / pixels);
  const fields = fieldsFor(scope, examples);
  const mixtures = allocateRows(scope, 2 * group, fields.rows);
  const places = allocateRows(scope, 2 * group, pixels);

  /** Rows for x and y in turn, which give each pixel the place that it is taken from. */
  function drawMixtures(count: number, random: Random): void {
    const values = mixtures.data.view();
    for (let row = 0; row < 2 * count; row++) {
      const [side, start] = [row % 2 === 0 ? width : height, row * fields.rows];
      for (let k = 0; k < fields.rows; k++) {
        const uniform = Math.sqrt(3) * (2 * random.uniform() - 1);
        values[start + k] = (side / 2) * strength * SPREADS[k] * uniform;
      }
      values[start] += (side - 1) / 2;
      values[start + 1 + (row % 2)] += side / 2;
    }
  }

  return (batch, list, share, random) => {
    // A batch is in random order, so its first rows are a random choice.
    const total = Math.floor(share * list.length + random.uniform());
    for (let first = 0; first < total; first += group) {
      const count = Math.min(group, total - first);
      drawMixtures(count, random);
      matrixProduct(someRows(places, 2 * count), someRows(mixtures, 2 * count), fields);
      for (let i = 0; i < count; i++) {
        const [xs, ys] = [places.data.part(2 * i, pixels), places.data.part(2 * i + 1, pixels)];
        for (let channel = 0; channel < channels; channel++) {
          const from = pictures.data.part(list[first + i] * channels + channel, pixels);
          const to = batch.data.part((first + i) * channels + channel, pixels);
          distortPlane(to, from, width, height, xs, ys);
        }
      }
    }
  };
}
