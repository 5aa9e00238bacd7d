// Labelled pictures for the areas that learn, on sizes that are not MNIST's.
import type { Matrix, Raster, Size } from 'sparsight';
import { samplePatches } from '../../src/adaptive/learning/patches.js';
import { withScope } from '../../src/wasm/scope.js';
import { normals } from './inputs.js';

export interface PictureSet {
  count: number;
  width: number;
  height: number;
  channels: number;
}

export const SETS: [string, PictureSet][] = [
  ['31 of 7x5', { count: 31, width: 7, height: 5, channels: 1 }],
  ['503 of 37x13', { count: 503, width: 37, height: 13, channels: 1 }],
  ['1,699 of 23x21 in colour', { count: 1699, width: 23, height: 21, channels: 3 }],
];

export const CLASSES = 7;

/** A noisy blob on black, at a place for each class. `table` holds the same values, a row each. */
export function labelledPictures({ count, ...shape }: PictureSet): {
  images: Raster[];
  labels: Int32Array;
  table: Matrix<Float32Array>;
} {
  const { width, height, channels } = shape;
  const cols = width * height * channels;
  const noise = normals(65_521);
  const labels = new Int32Array(count).map((_, i) => i % CLASSES);
  const data = new Float32Array(count * cols).map((_, i) => {
    const row = Math.floor(i / cols);
    const u = (i % width) / width - (labels[row] + 0.5) / CLASSES - 0.03 * noise[2 * row];
    const v = (Math.floor(i / width) % height) / height - 0.5 - 0.1 * noise[2 * row + 1];
    const light = Math.max(0, 1 - (u * u + v * v) / 0.12);
    return Math.min(1, Math.abs(light * (0.7 + 0.1 * noise[i % noise.length])));
  });
  const images = Array.from(labels, (_, i) => ({
    ...shape,
    data: data.subarray(i * cols, (i + 1) * cols),
  }));
  return { images, labels, table: { rows: count, cols, data } };
}

/** The patches that a dictionary learns from, for a peer. */
export function patchesOf(images: Raster[], size: Size, count: number, seed: number): Float32Array {
  return withScope((scope) => samplePatches(scope, images, size, count, seed).data.read());
}

/** The weights between layers of these sizes. */
export function weightsIn(sizes: number[]): number {
  return sizes.slice(1).reduce((total, size, i) => total + size * sizes[i], 0);
}

/**
 * The operations of a deep machine's epoch of each kind on one row. A layer alone takes three
 * passes and two gradient products. Together they take five mean-field sweeps and two Gibbs
 * sweeps, each up and down, and the same two products.
 */
export function deepFlops(sizes: number[]): number {
  return 2 * (5 + 7) * weightsIn(sizes) + 2 * 9 * weightsIn(sizes.slice(1));
}

/** The operations for `rank` principal components: a Gram matrix, its reduction, and the vectors. */
export function componentFlops(rows: number, cols: number, rank: number): number {
  const side = Math.min(rows, cols);
  return rows * cols * side + (4 / 3) * side ** 3 + 2 * rank * side * cols;
}
