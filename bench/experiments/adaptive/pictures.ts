import { mkdirSync, writeFileSync } from 'node:fs';
import type { Raster } from 'sparsight';
import { encodePng } from 'sparsight/io';
import type { Row } from '../../harness.js';

/** Writes rows of pictures of one size to out/ as one PNG, and returns the report's line for it. */
export function saveSheet(job: string, name: string, rows: Raster[][], white = 1): Row {
  const cell = rows[0][0];
  const [width, height] = [cell.width * rows[0].length, cell.height * rows.length];
  const data = new Float32Array(width * height).map((_, i) => {
    const [x, y] = [i % width, Math.floor(i / width)];
    const picture = rows[Math.floor(y / cell.height)][Math.floor(x / cell.width)];
    return picture.data[(y % cell.height) * cell.width + (x % cell.width)];
  });
  const folder = new URL('../../../out/', import.meta.url);
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    new URL(`${name}.png`, folder),
    encodePng({ width, height, data }, { range: [0, white] }),
  );
  return { job, measured: `out/${name}.png` };
}
