import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** A path in the folder of public data sets. Missing data is a failure, never a skip. */
export function dataPath(...parts) {
  const path = resolve(process.env.SPARSIGHT_DATA ?? '../shared/data', ...parts);
  if (!existsSync(path)) {
    throw new Error(
      `${path} is missing. Set SPARSIGHT_DATA to the folder that docs/data.md describes.`,
    );
  }
  return path;
}
