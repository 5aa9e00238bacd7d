import { mkdirSync, writeFileSync } from 'node:fs';
import type { Row } from './harness.js';

/** Writes a figure to out/, and returns the line of the report that points to it. */
export function saveFigure(job: string, name: string, svg: string): Row {
  const folder = new URL('../out/', import.meta.url);
  mkdirSync(folder, { recursive: true });
  writeFileSync(new URL(`${name}.svg`, folder), svg);
  return { job, measured: `out/${name}.svg` };
}
