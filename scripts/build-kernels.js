// Compiles assembly/ to WASM, and writes src/wasm/generated/: the binary as base64, and a typed
// TypeScript function for every kernel. docs/architecture.md gives the conventions.
import { readFileSync, writeFileSync } from 'node:fs';
import { cachedBuild, filesIn } from './cached-build.js';
import { assemblyEntry } from './kernels/assembly-entry.js';
import { bindings } from './kernels/bindings.js';
import { readKernels } from './kernels/signatures.js';

const OUTPUT = 'src/wasm/generated';

await cachedBuild(OUTPUT, ['assembly', 'scripts', 'asconfig.json'], async () => {
  const kernels = readKernels(filesIn('assembly').filter((file) => file.endsWith('.ts')));
  writeFileSync('build/entry.ts', assemblyEntry(kernels));

  // SPARSIGHT_SYMBOLS=1 keeps the kernels' names, for a profiler.
  const symbols = process.env.SPARSIGHT_SYMBOLS ? ['--debug'] : [];
  const { main } = await import('assemblyscript/asc');
  const { error } = await main(['build/entry.ts', '--outFile', 'build/kernels.wasm', ...symbols], {
    stderr: process.stderr,
  });
  if (error) process.exit(1);

  const base64 = readFileSync('build/kernels.wasm').toString('base64');
  writeFileSync(`${OUTPUT}/binary.ts`, `export const BINARY: string = '${base64}';\n`);
  writeFileSync(`${OUTPUT}/kernels.ts`, bindings(kernels));
});
