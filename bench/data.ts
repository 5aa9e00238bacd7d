// The public data sets, for benchmarks, experiments and the tests on real data. See docs/data.md.
import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Raster } from 'sparsight';
import { decodePng } from 'sparsight/io';

/** A path in the data folder. Missing data is a failure, never a skip. */
export function dataPath(...parts: string[]): string {
  const path = resolve(process.env.SPARSIGHT_DATA ?? '../shared/data', ...parts);
  if (!existsSync(path)) {
    throw new Error(
      `${path} is missing. Set SPARSIGHT_DATA to the folder that docs/data.md describes.`,
    );
  }
  return path;
}

/** A PNG picture from the data folder, from 0 to 1. */
export function loadPicture(...parts: string[]): Raster {
  return decodePng(readFileSync(dataPath(...parts)));
}

/** The nine pictures of Set11 that are 256x256. */
export function set11Small(): Raster[] {
  const names = 'Monarch Parrots barbara boats cameraman foreman house lena256 peppers256'.split(
    ' ',
  );
  return names.map((name) => loadPicture('set11', `${name}.png`));
}
