// The one file that knows how the kernels are loaded. They compile on first use.
import { instantiateSync } from '@assemblyscript/loader';
import { BINARY } from './generated/binary.js';

type RawKernels = Record<string, (...values: number[]) => number>;

let instance: WebAssembly.Instance | undefined;
let kernels: RawKernels | undefined;
let memory: WebAssembly.Memory | undefined;

function instantiate(): WebAssembly.Exports {
  if (!instance) {
    const text = atob(BINARY);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
    instance = instantiateSync(bytes, {}).instance;
  }
  return instance.exports;
}

/** The raw exports, which take pointers. Only the generated bindings call them. */
export function wasm(): RawKernels {
  return (kernels ??= instantiate() as RawKernels);
}

/** The memory as it is now. Any allocation may replace it, and so detach every view of it. */
export function memoryBuffer(): ArrayBuffer {
  return (memory ??= instantiate().memory as WebAssembly.Memory).buffer;
}
