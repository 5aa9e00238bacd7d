// A user's labelled pictures: checked, scaled, and split for validation.
import { checkIndices, checkRaster, nonFiniteError } from '../../core/check-arrays.js';
import { checkList, checkNumber } from '../../core/check.js';
import { ArgumentRangeError } from '../../core/errors.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import { Random } from '../../linalg/random.js';
import type { Numbers, Raster, Size } from '../../core/types.js';
import { rescale } from '../../linalg/vector.js';
import { findNonFinite, maxAbs } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import { allocateRows, pickRows, type Rows } from './rows.js';

export interface Shape {
  /** Of a picture, in pixels. */
  width: number;
  /** Of a picture, in pixels. */
  height: number;
  /** Values for each pixel. */
  channels: number;
}

export interface Examples extends Shape {
  /** A picture in each row, divided by `unit` so that the largest magnitude is 1. */
  pictures: Rows;
  unit: number;
  labels: Int32Array;
  classes: number;
  /** The rows to learn from, in random order, and those that are held out. */
  training: Int32Array;
  validation: Int32Array;
}

/** By default a tenth is held out, up to this many pictures. */
const HELD_OUT = 2500;

/** The most pictures from which statistics are taken. */
const SAMPLE = 4096;

const SPLIT_STREAM = 0x73706c;

export function valuesIn({ width, height, channels }: Shape): number {
  return width * height * channels;
}

export function describeShape({ width, height, channels }: Shape): string {
  return `${width}x${height}${channels === 1 ? '' : ` with ${channels} channels`}`;
}

export function checkCameraSize(camera: Size, { width, height }: Size): void {
  if (camera.width !== width || camera.height !== height) {
    const own = `${camera.width}x${camera.height}`;
    throw new ArgumentRangeError('camera', `one of ${width}x${height}`, own);
  }
}

/** The shape that a list of pictures must have. What `expected` leaves open, the first one settles. */
export function shapeFor(images: readonly Raster<Numbers>[], expected: Partial<Shape> = {}): Shape {
  const first = checkRaster('images[0]', checkList('images', images, { least: 1 })[0]);
  const { width = first.width, height = first.height, channels = first.channels } = expected;
  checkLimit('images', images.length * first.data.length, LIMITS.values, 'values in all');
  return checkPicture(images, 0, { width, height, channels });
}

function checkPicture(images: readonly Raster<Numbers>[], i: number, shape: Shape): Shape {
  const image = checkRaster(`images[${i}]`, images[i]);
  if (isOfShape(image, shape)) return shape;
  throw new ArgumentRangeError(`images[${i}]`, describeShape(shape), describeShape(image));
}

function isOfShape({ width, height, channels = 1 }: Raster<Numbers>, shape: Shape): boolean {
  return width === shape.width && height === shape.height && channels === shape.channels;
}

/** Checks the pictures from number `first` on, and copies them into the rows of `out`. */
export function copyPictures(
  out: Rows,
  images: readonly Raster<Numbers>[],
  shape: Shape,
  first = 0,
): void {
  const values = out.data.view();
  for (let row = 0; row < out.rows; row++) {
    const image = images[first + row] as Raster<Numbers> | undefined;
    // The whole check takes longer than the copy of a small picture.
    const plain = image?.data instanceof Float32Array && image.data.length === out.cols;
    if (!plain || !isOfShape(image, shape)) checkPicture(images, first + row, shape);
    values.set(images[first + row].data, row * out.cols);
  }
  const bad = findNonFinite(out.data);
  if (bad < 0) return;
  const i = first + Math.floor(bad / out.cols);
  throw nonFiniteError(`images[${i}].data`, images[i].data, bad % out.cols);
}

/** Copies pictures of one shape into new rows. */
export function loadPictures(
  scope: Scope,
  images: readonly Raster<Numbers>[],
  expected?: Partial<Shape>,
): Shape & { pictures: Rows } {
  const shape = shapeFor(images, expected);
  const pictures = allocateRows(scope, images.length, valuesIn(shape));
  copyPictures(pictures, images, shape);
  return { ...shape, pictures };
}

/** Holds out the same share of every class, but never a class's last picture. */
function split(
  labels: Int32Array,
  classes: number,
  share: number,
  random: Random,
): Pick<Examples, 'training' | 'validation'> {
  const sizes = new Int32Array(classes);
  for (const label of labels) sizes[label]++;
  if (sizes.filter((size) => size > 0).length < 2)
    throw new ArgumentRangeError('labels', 'at least two classes', `only ${labels[0]}`);
  // Rounding the running total spreads the remainders over the classes.
  let seen = 0;
  const quotas = sizes.map((size) => {
    const before = Math.round(share * seen);
    seen += size;
    return Math.min(size - 1, Math.round(share * seen) - before);
  });
  const order = random.sample(labels.length);
  const held = order.map((row) => Number(quotas[labels[row]]-- > 0));
  const training = order.filter((_, i) => !held[i]);
  return {
    // Shuffled again, or small classes would be missing from the start of the list.
    training: random.sample(training.length).map((i) => training[i]),
    validation: order.filter((_, i) => held[i]),
  };
}

export function loadExamples(
  scope: Scope,
  images: readonly Raster<Numbers>[],
  givenLabels: Numbers,
  { validation, seed }: { validation?: number; seed: number },
  expected?: Partial<Shape>,
): Examples {
  const loaded = loadPictures(scope, images, expected);
  const labels = checkIndices('labels', givenLabels, LIMITS.classes, images.length);
  const classes = 1 + labels.reduce((most, label) => Math.max(most, label));
  const share = validation ?? Math.min(0.1, HELD_OUT / labels.length);
  checkNumber('validation', share, { min: 0, max: 0.5 });
  const { data } = loaded.pictures;
  const unit = maxAbs(data) || 1;
  rescale(data, 1 / unit, data);
  const parts = split(labels, classes, share, new Random(seed, SPLIT_STREAM));
  return { ...loaded, unit, labels, classes, ...parts };
}

/** A copy of at most `count` training pictures, chosen at random. */
export function sampleOf(scope: Scope, { pictures, training }: Examples, count = SAMPLE): Rows {
  const chosen = training.subarray(0, Math.min(count, SAMPLE));
  return pickRows(allocateRows(scope, chosen.length, pictures.cols), pictures, chosen);
}
