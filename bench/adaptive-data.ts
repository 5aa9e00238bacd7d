// The pictures on which adaptive sensing is trained and scored.
import { readFileSync } from 'node:fs';
import {
  senseAdaptively,
  snr,
  type AdaptiveOptions,
  type Raster,
  type SensingTree,
} from 'sparsight';
import { decodeNpy } from 'sparsight/io';
import { dataPath, loadPicture } from './data.js';
import { average } from './scores.js';

export interface Split {
  training: Raster[];
  test: Raster[];
}

export function aerialPictures(): Split {
  const load = (names: string): Raster[] =>
    names.split(' ').map((name) => loadPicture('aerial', `${name}.png`));
  return { training: load('2.2.04 2.2.05 2.2.16'), test: load('2.2.17 2.2.18 3.2.25') };
}

/** People 0 to 29 and 30 to 39, ten pictures of each, in grey levels from 0 to 255. */
export function faces(): Split {
  const { shape, data } = decodeNpy(readFileSync(dataPath('faces', 'orl_faces.npy')));
  const [count, height, width] = shape;
  const all = Array.from({ length: count }, (_, i) => ({
    width,
    height,
    data: new Float32Array(data.slice(i * width * height, (i + 1) * width * height)),
  }));
  return { training: all.slice(0, 300), test: all.slice(300) };
}

/** The mean SNR in dB of sensing each scene, each with other noise. */
export function meanSnr(tree: SensingTree, scenes: Raster[], options: AdaptiveOptions): number {
  return average(
    scenes.map((scene, seed) =>
      snr(senseAdaptively(tree, scene, { ...options, seed }).image, scene),
    ),
  );
}
