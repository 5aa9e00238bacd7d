import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename } from 'node:path';

/** The files at or below a path, sorted, with forward slashes. */
export function filesIn(path) {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesIn(`${path}/${name}`));
}

/** Rebuilds the folder `output` from nothing, unless it was made from these very inputs. */
export async function cachedBuild(output, inputs, build) {
  const hash = createHash('sha256');
  for (const file of inputs.flatMap(filesIn)) hash.update(file).update(readFileSync(file));
  const digest = hash.digest('hex');
  const stamp = `build/${basename(output)}.sha256`;
  if (existsSync(output) && existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;

  for (const path of [stamp, output]) rmSync(path, { recursive: true, force: true });
  for (const folder of ['build', output]) await mkdir(folder, { recursive: true });
  await build();
  writeFileSync(stamp, digest);
}
