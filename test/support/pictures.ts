import { readFileSync } from 'node:fs';
import { decodePng } from '../../src/io/png.js';
import { dataPath } from './data.js';

/** A PNG picture from the data folder, as a Raster from 0 to 1. */
export function loadPicture(...parts) {
  return decodePng(readFileSync(dataPath(...parts)));
}
