// Runs before each test file: hands the checked module to the sources and to the built package.
import { readFileSync } from 'node:fs';
import { afterAll, afterEach, expect } from 'vitest';
import * as builtArrays from '../../dist/wasm/array.js';
import * as built from '../../dist/wasm/module.js';
import * as sourceArrays from '../../src/wasm/array.js';
import * as source from '../../src/wasm/module.js';
import { byName } from './raw.js';

const module = new WebAssembly.Module(readFileSync('build/checked/kernels.wasm'));

for (const [{ setWasmModule, loadPart }, { WasmArray }] of [
  [source, sourceArrays],
  [built, builtArrays],
]) {
  setWasmModule(module);
  const { checkRange, takeFaults } = byName(loadPart(''));

  // A typed array keeps to its bounds by itself, but its block may have been freed.
  const { view } = WasmArray.prototype;
  WasmArray.prototype.view = function () {
    checkRange(this.address(this.kind), Math.min(this.length, 1), 0);
    return view.call(this);
  };

  // A test that expects an error must not pass on one of these.
  for (const hook of [afterEach, afterAll])
    hook(() => expect(takeFaults(), 'accesses outside every live buffer').toBe(0));
}
