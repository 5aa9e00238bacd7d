// The four standard clips, sensed as the video experiments and benchmarks sense them.
import { readFileSync } from 'node:fs';
import { createCamera, psnr, reconstruct, type Camera, type Quality, type Raster } from 'sparsight';
import { decodeNpy } from 'sparsight/io';
import { dataPath } from '../../data.js';

export const CLIPS = ['foreman', 'coastguard', 'traffic', 'runner'];

export interface Filmed {
  scenes: Raster[];
  cameras: Camera[];
  readings: Float32Array[];
}

/** The central square of a clip's first frames, from 0 to 1. */
export function loadClip(name: string, count = 9, side = 256): Raster[] {
  const { shape, data } = decodeNpy(readFileSync(dataPath('video', `${name}.npy`)));
  const [, height, width] = shape;
  const corner = ((height - side) >> 1) * width + ((width - side) >> 1);
  return Array.from({ length: count }, (_, frame) => ({
    width: side,
    height: side,
    data: new Float32Array(side * side).map(
      (_, i) =>
        data[frame * height * width + corner + Math.floor(i / side) * width + (i % side)] / 255,
    ),
  }));
}

/** At 10%, with other masks in each frame. */
export function film(scenes: Raster[]): Filmed {
  const cameras = scenes.map(({ width, height }, k) =>
    createCamera({ width, height, rate: 0.1, seed: k + 1 }),
  );
  return { scenes, cameras, readings: scenes.map((scene, k) => cameras[k].measure(scene)) };
}

export function frameByFrame({ cameras, readings }: Filmed, quality?: Quality): Raster[] {
  return cameras.map((camera, k) => reconstruct(camera, readings[k], { quality }).image);
}

export function scoresOf(frames: Raster[], { scenes }: Filmed): number[] {
  return frames.map((frame, k) => psnr(frame, scenes[k]));
}

/** A job's result, and the processor's time for it in milliseconds, which other programs hardly change. */
export function timed<Result>(job: () => Result): [Result, number] {
  const start = process.cpuUsage();
  const result = job();
  return [result, process.cpuUsage(start).user / 1000];
}
