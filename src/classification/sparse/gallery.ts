// The examples that a sparse classifier mixes, and the form in which it compares readings.
import type { Camera } from '../../camera/camera.js';
import { linearProblem } from '../../camera/problem.js';
import { checkIndices } from '../../core/check-arrays.js';
import { checkInteger, checkNumber } from '../../core/check.js';
import { ArgumentRangeError, ArgumentTypeError } from '../../core/errors.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import { typeName, type Matrix, type Numbers, type Raster } from '../../core/types.js';
import { rowOf } from '../../linalg/block.js';
import { makeUnit } from '../../linalg/vector.js';
import { findNonFinite, gather, maxAbs } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { loadPictures } from '../inputs/examples.js';
import { measureRows } from '../inputs/measure.js';
import { readingRows, splitReadings, type ReadingBatch } from '../inputs/readings.js';
import { allocateRows, planesOf, readRows, type Rows } from '../inputs/rows.js';

/** Pictures of the camera's size, or its readings of them. */
export type SparseExamples = readonly Raster<Numbers>[] | ReadingBatch;

export interface GalleryOptions {
  /** For examples that are readings: 3 for colour. Default 1. */
  channels?: number;
  /**
   * Each example picture also counts when moved left, right, up and down by this share of its
   * side, in whole pixels. Default 0.04.
   */
  shift?: number;
}

export interface Gallery {
  /** The signatures of the examples and their moved copies, a row each. */
  byRows: Matrix<Float32Array>;
  labels: Int32Array;
  classes: number;
  /** The labels that have examples, in rising order. */
  present: number[];
  /** The number of one picture's raw readings. */
  length: number;
}

const SHIFT = 0.04;

/** Detail below this share of a picture's even light is rounding error. */
const ROUNDING = 1e-6;

/**
 * Whitened readings of unit length, blind to each channel's level. So neither the readout, the
 * detector's gain and offset, nor an even light on the scene changes them.
 */
export function signaturesOf(scope: Scope, camera: Camera, readings: readonly Numbers[]): Rows {
  const { width, height, readingCount } = camera;
  const [{ length }] = readings;
  const all = new Float64Array(readings.length * length);
  readings.forEach((row, i) => all.set(row, i * length));
  const channels = Array.from({ length: all.length / readingCount }, (_, i) =>
    all.subarray(i * readingCount, (i + 1) * readingCount),
  );
  // A stated noise keeps the whitening the same for the examples and for every later picture.
  const stated = { channels, kept: undefined, noise: 0, detector: {} };
  const { y, levels, unit } = linearProblem(scope, camera, stated);
  const cols = y.length / readings.length;
  const planes = channels.length / readings.length;
  for (let i = 0; i < readings.length; i++) {
    const light =
      Math.hypot(...levels.slice(i * planes, (i + 1) * planes)) * Math.sqrt(width * height);
    if (unit * makeUnit(y.part(i, cols)) <= ROUNDING * light) y.part(i, cols).fill(0);
  }
  return { rows: readings.length, cols, data: y };
}

/** For each move, the pixel that each pixel is taken from. The picture's edge is repeated. */
function movesFor({ width, height }: Camera, shift: number): Int32Array[] {
  const [across, down] = [width, height].map((side) => Math.round(shift * side));
  const within = (at: number, side: number): number => Math.min(side - 1, Math.max(0, at));
  const moves = [1, -1].flatMap((sign) => [
    [sign * across, 0],
    [0, sign * down],
  ]);
  return [[0, 0], ...moves.filter(([x, y]) => x !== 0 || y !== 0)].map(([x, y]) =>
    new Int32Array(width * height).map(
      (_, i) => within(Math.floor(i / width) + y, height) * width + within((i % width) + x, width),
    ),
  );
}

function arePictures(examples: SparseExamples): examples is readonly Raster<Numbers>[] {
  return Array.isArray(examples) && typeName(examples[0]) === 'Object';
}

/** The readings of the examples as they are, and then of each moved set. */
function readingSets(
  camera: Camera,
  examples: SparseExamples,
  { channels, shift }: GalleryOptions,
): (readonly Numbers[])[] {
  const { width, height, readingCount } = camera;
  if (channels !== undefined) checkInteger('channels', channels, { min: 1 });
  if (!arePictures(examples)) {
    if (shift)
      throw new ArgumentTypeError('shift', 'no value for examples that are readings', 'one');
    return [readingRows(examples, (channels ?? 1) * readingCount, 'examples')];
  }
  const moves = movesFor(camera, checkNumber('shift', shift ?? SHIFT, { min: 0, max: 0.5 }));
  return withScope((scope) => {
    const { pictures, ...shape } = loadPictures(scope, examples, { width, height, channels });
    checkGallerySize(moves.length * pictures.rows, shape.channels * readingCount);
    const moved = allocateRows(scope, pictures.rows, pictures.cols);
    const [from, to] = [pictures, moved].map((rows) => planesOf(rows, shape.channels));
    return moves.map((move) => {
      const index = scope.copy('i32', move);
      for (let i = 0; i < from.rows; i++) gather(rowOf(to, i), rowOf(from, i), index);
      const readings = measureRows(scope, camera, moved);
      const split = findNonFinite(readings.data) < 0 ? splitReadings : readingRows;
      return split(readRows(readings), readings.cols, "the examples' readings");
    });
  });
}

function checkGallerySize(examples: number, readings: number): void {
  checkLimit('examples', examples * readings, LIMITS.weights, 'readings in all');
}

export function galleryOf(
  camera: Camera,
  examples: SparseExamples,
  givenLabels: Numbers,
  options: GalleryOptions,
): Gallery {
  const sets = readingSets(camera, examples, options);
  const [[{ length }], known] = [sets[0], sets.flat()];
  checkGallerySize(known.length, length);
  const own = checkIndices('labels', givenLabels, LIMITS.classes, sets[0].length);
  const present = [...new Set(own)].sort((a, b) => a - b);
  if (present.length < 2)
    throw new ArgumentRangeError('labels', 'at least two classes', `only ${own[0]}`);
  return withScope((scope) => {
    const signatures = signaturesOf(scope, camera, known);
    const blank = own.findIndex((_, i) => maxAbs(rowOf(signatures, i)) === 0);
    if (blank >= 0)
      throw new ArgumentRangeError(`examples[${blank}]`, 'detail that the camera sees', 'none');
    return {
      byRows: readRows(signatures),
      labels: Int32Array.from(known, (_, i) => own[i % own.length]),
      classes: present[present.length - 1] + 1,
      present,
      length,
    };
  });
}
