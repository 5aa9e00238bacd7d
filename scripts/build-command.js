// Bundles the command line, because Node takes longer to load the library's many small modules
// than it takes to start. Each command gets a chunk of its own.
import { build } from 'esbuild';

// The compiled kernels stay in one file, which the library and the command share.
const sharedKernels = {
  name: 'shared-kernels',
  setup({ onResolve }) {
    onResolve({ filter: /generated\/binary\.js$/ }, () => ({
      path: '../wasm/generated/binary.js',
      external: true,
    }));
  },
};

export async function buildCommand() {
  await build({
    entryPoints: ['src/cli/main.ts'],
    outdir: 'dist/cli',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    plugins: [sharedKernels],
  });
}
