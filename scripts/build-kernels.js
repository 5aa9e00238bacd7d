// Compiles assembly/ to WASM, and writes src/wasm/generated/: the binary as hex, and a typed
// TypeScript function for every kernel. docs/architecture.md gives the conventions.
import { Buffer } from 'node:buffer';
import { createHash } from 'node:crypto';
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

  // An empty custom section, named by a hash of the code, tells this build from any other.
  const code = readFileSync('build/kernels.wasm');
  const digest = createHash('sha256').update(code).digest('hex').slice(0, 16);
  const header = Buffer.of(0, digest.length + 1, digest.length);
  // Gzip finds the repeats in hex but not in base64, so hex makes a bundle smaller.
  const hex = Buffer.concat([code, header, Buffer.from(digest)]).toString('hex');
  writeFileSync(
    `${OUTPUT}/binary.ts`,
    `export const BINARY: string = '${hex}';\nexport const DIGEST: string = '${digest}';\n`,
  );
  writeFileSync(`${OUTPUT}/kernels.ts`, bindings(kernels));
});
