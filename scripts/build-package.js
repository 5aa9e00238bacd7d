// Compiles src/ to dist/.
import { execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { buildCommand } from './build-command.js';
import { cachedBuild } from './cached-build.js';

const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc');

await cachedBuild('dist', ['src', 'scripts', 'tsconfig.json', 'tsconfig.build.json'], async () => {
  execFileSync(process.execPath, [tsc, '-p', 'tsconfig.build.json'], { stdio: 'inherit' });
  await buildCommand();
});
