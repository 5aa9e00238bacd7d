// The scenes of the motion experiments and benchmarks.
import { readFileSync } from 'node:fs';
import { warp, type Raster, type Shift } from 'sparsight';
import { decodeFlo } from 'sparsight/io';
import { dataPath, loadPicture } from './data.js';

export interface Pair {
  frames: Raster[];
  flow: Raster;
}

export const MIDDLEBURY = ['Venus', 'RubberWhale', 'Dimetrodon'];

export function middlebury(name: string): Pair {
  return {
    frames: ['frame10.png', 'frame11.png'].map((file) => loadPicture('middlebury', name, file)),
    flow: decodeFlo(readFileSync(dataPath('middlebury', name, 'flow10.flo'))),
  };
}

export function highway(frame: number): Raster {
  return loadPicture('highway', 'frames', `in${String(frame).padStart(6, '0')}.png`);
}

/** The central square, after averaging blocks of `bin` x `bin` pixels and multiplying by `gain`. */
export function centre(image: Raster, side: number, bin = 1, gain = 1): Raster {
  const { width, height, channels = 1, data } = image;
  const [left, top] = [width, height].map((length) => Math.floor((length / bin - side) / 2));
  const values = new Float32Array(channels * side * side).map((_, i) => {
    const [x, y, channel] = [i % side, Math.floor(i / side) % side, Math.floor(i / side ** 2)];
    const corner = (channel * height + bin * (top + y)) * width + bin * (left + x);
    let sum = 0;
    for (let k = 0; k < bin * bin; k++)
      sum += data[corner + Math.floor(k / bin) * width + (k % bin)];
    return (gain * sum) / bin ** 2;
  });
  return { width: side, height: side, channels, data: values };
}

/** Two central crops of a picture, of which the first shows at (x, y) what the second does at (x + u, y + v). */
export function shiftedPair(image: Raster, side: number, { u, v }: Shift): Raster[] {
  const pixels = image.width * image.height;
  const data = new Float32Array(2 * pixels).fill(u).fill(v, pixels);
  return [warp(image, { ...image, channels: 2, data }), image].map((frame) => centre(frame, side));
}
