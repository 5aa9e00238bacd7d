import { readFileSync } from 'node:fs';
import type { Raster } from 'sparsight';
import { decodeIdx } from 'sparsight/io';
import { dataPath } from './data.js';

export interface Digits {
  /** All the pictures, a row each, from 0 to 1. */
  pixels: Float32Array;
  images: Raster[];
  labels: Int32Array;
}

export const DIGIT = { width: 28, height: 28 };
export const DIGIT_PIXELS = 784;

/** MNIST's 60,000 training or 10,000 test digits, or the first `count` of them. */
export function loadDigits(set: 'train' | 't10k', count = Infinity): Digits {
  const read = (name: string) =>
    decodeIdx(readFileSync(dataPath('mnist', `${set}-${name}-ubyte.gz`))).data;
  const labels = new Int32Array(read('labels-idx1').subarray(0, count));
  const pixels = new Float32Array(read('images-idx3').subarray(0, count * DIGIT_PIXELS));
  for (let i = 0; i < pixels.length; i++) pixels[i] /= 255;
  const images = Array.from(labels, (_, i) => ({
    ...DIGIT,
    data: pixels.subarray(i * DIGIT_PIXELS, (i + 1) * DIGIT_PIXELS),
  }));
  return { pixels, images, labels };
}

/** A job's result and its processor time, which other work on the machine disturbs less. */
export function withCpuTime<Result>(job: () => Result): { result: Result; ms: number } {
  const before = process.cpuUsage();
  const result = job();
  const { user, system } = process.cpuUsage(before);
  return { result, ms: (user + system) / 1000 };
}
