// The one file that knows how the kernels are loaded. They compile on first use.
import { instantiateSync } from '@assemblyscript/loader';
import { ArgumentRangeError, ArgumentTypeError, describe } from '../core/errors.js';
import { BINARY, DIGEST } from './generated/binary.js';

type RawKernels = Record<string, (...values: number[]) => number>;

let compiled: WebAssembly.Module | undefined;
let instance: WebAssembly.Instance | undefined;
let kernels: RawKernels | undefined;
let memory: WebAssembly.Memory | undefined;

/**
 * Hands in `sparsight/kernels.wasm`, already compiled, on a host that forbids compiling bytes. Call
 * it before anything else.
 */
export function setWasmModule(module: WebAssembly.Module): void {
  if (!(module instanceof WebAssembly.Module))
    throw new ArgumentTypeError('module', 'a WebAssembly.Module', describe(module));
  // Kernels trust their arguments, so another release's could give wrong results silently.
  if (WebAssembly.Module.customSections(module, DIGEST).length === 0)
    throw new ArgumentRangeError('module', "this release's kernels.wasm", 'another module');
  compiled = module;
}

function digitAt(index: number): number {
  const code = BINARY.charCodeAt(index);
  return code < 97 ? code - 48 : code - 87;
}

/** The compiled kernels, which can be posted to a worker. */
export function wasmModule(): WebAssembly.Module {
  if (!compiled) {
    const bytes = new Uint8Array(BINARY.length / 2);
    for (let i = 0; i < bytes.length; i++) bytes[i] = 16 * digitAt(2 * i) + digitAt(2 * i + 1);
    compiled = new WebAssembly.Module(bytes);
  }
  return compiled;
}

function instantiate(): WebAssembly.Exports {
  return (instance ??= instantiateSync(wasmModule(), {}).instance).exports;
}

/** The raw exports, which take pointers. Only the generated bindings call them. */
export function wasm(): RawKernels {
  return (kernels ??= instantiate() as RawKernels);
}

/** The memory as it is now. Any allocation may replace it, and so detach every view of it. */
export function memoryBuffer(): ArrayBuffer {
  return (memory ??= instantiate().memory as WebAssembly.Memory).buffer;
}
