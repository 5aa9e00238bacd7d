// Writes build/checked/kernels.wasm: every kernel, on the checked heap, with every access checked.
import { writeFileSync } from 'node:fs';
import { cachedBuild, filesIn } from '../../scripts/cached-build.js';
import { compileKernels, withDigest } from '../../scripts/kernels/compile.js';
import { readKernels } from '../../scripts/kernels/signatures.js';

const OUTPUT = 'build/checked';
const SHADOW_PAGES = 2 ** 13;
const STATIC_ZONE_BYTES = 256;

/** The package takes only a module that has its own digest. */
const BINARY = 'dist/wasm/generated/binary.js';

await cachedBuild(
  OUTPUT,
  ['assembly', 'scripts', 'asconfig.json', 'test/checked', BINARY],
  async () => {
    const { Compiler } = await import('assemblyscript');
    const { instrument } = await import('./instrument.js');

    // The compiler places each `memory.data` with this method. Note where, and leave a red zone.
    const statics = [];
    const place = Compiler.prototype.addAlignedMemorySegment;
    Compiler.prototype.addAlignedMemorySegment = function (bytes) {
      place.call(this, new Uint8Array(STATIC_ZONE_BYTES), 16);
      const segment = place.call(this, bytes, 16);
      statics.push([Number(segment.offset.toString()), bytes.length]);
      return segment;
    };

    const files = ['assembly', 'test/checked/assembly'].flatMap(filesIn);
    const kernels = readKernels(
      files.filter((file) => file.endsWith('.ts') && file !== 'assembly/wasm/heap.ts'),
    );
    const code = await compileKernels(kernels, 'unchecked', [
      '--debug',
      `--memoryBase=${SHADOW_PAGES * 2 ** 16}`,
      `--initialMemory=${SHADOW_PAGES + 2 ** 12}`,
    ]);
    const { DIGEST } = await import(`../../${BINARY}`);
    writeFileSync(`${OUTPUT}/kernels.wasm`, withDigest(instrument(code, statics), DIGEST));
  },
);
