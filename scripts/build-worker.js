// Bundles the pool's worker: as a file for pages with a CSP, and as a string for everyone else.
import { writeFileSync } from 'node:fs';
import { build } from 'esbuild';

// The pool posts each worker the compiled kernels.
const withoutBinary = (digest) => ({
  name: 'without-binary',
  setup({ onLoad }) {
    onLoad({ filter: /generated[\\/]binary\.ts$/ }, () => ({
      contents: `export const BINARY = '', DIGEST = '${digest}';`,
    }));
  },
});

export async function buildWorker(digest) {
  const { outputFiles } = await build({
    entryPoints: ['src/workers/worker.ts'],
    bundle: true,
    minify: true,
    format: 'iife',
    target: 'es2022',
    plugins: [withoutBinary(digest)],
    write: false,
  });
  const [{ text }] = outputFiles;
  writeFileSync('dist/worker.js', text);
  writeFileSync('dist/workers/source.js', `export const SOURCE = ${JSON.stringify(text)};\n`);
}
