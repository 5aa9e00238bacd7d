// The one file that knows how the kernels are loaded. Each source file's kernels are a small module,
// a part, which compiles on first use. The heap's part has the memory, and the others import it.
import { instantiateSync } from '@assemblyscript/loader';
import { ArgumentRangeError, ArgumentTypeError, describe, LimitError } from '../core/errors.js';
import { DIGEST, WASM_HEAP } from './generated/binary.js';
import { partBytes } from './part-bytes.js';

/** Exports that take pointers. Only the generated bindings call them. */
export type RawKernels = Record<string, (...values: number[]) => number>;

interface Heap {
  kernels: RawKernels;
  memory: WebAssembly.Memory;
  /** Whether it is a host's module, which has every kernel. */
  whole: boolean;
}

let handedIn: WebAssembly.Module | undefined;
let heap: Heap | undefined;

// Exported types say `object`, since Node's own types lack the name WebAssembly.

/**
 * Hands in `sparsight/kernels.wasm` as a `WebAssembly.Module`, on a host that forbids compiling
 * bytes. Call it before anything else.
 */
export function setWasmModule(module: object): void {
  if (!(module instanceof WebAssembly.Module))
    throw new ArgumentTypeError('module', 'a WebAssembly.Module', describe(module));
  // Kernels trust their arguments, so another release's could give wrong results silently.
  if (WebAssembly.Module.customSections(module, DIGEST).length === 0)
    throw new ArgumentRangeError('module', "this release's kernels.wasm", 'another module');
  handedIn = module;
}

/** The module that a host handed in, if any. */
export function hostModule(): object | undefined {
  return handedIn;
}

function compile(text: string): WebAssembly.Module {
  const bytes = partBytes(text);
  try {
    return new WebAssembly.Module(bytes);
  } catch (cause) {
    // Chromium's own message asks for 'unsafe-eval', which allows far more than is needed.
    const hint = "A CSP needs script-src 'wasm-unsafe-eval'; other hosts can use setWasmModule.";
    const error = new LimitError('host', 'one that compiles WASM SIMD', 'a refusal', hint);
    throw Object.assign(error, { cause });
  }
}

function loadHeap(): Heap {
  const { exports } = instantiateSync(handedIn ?? compile(WASM_HEAP), {}).instance;
  const memory = exports.memory as WebAssembly.Memory;
  return { kernels: exports as RawKernels, memory, whole: handedIn !== undefined };
}

/** The kernels of a part, given its constant in generated/binary.ts. */
export function loadPart(text: string): RawKernels {
  const { kernels, memory, whole } = (heap ??= loadHeap());
  if (whole || text === WASM_HEAP) return kernels;
  // Only the allocator can abort, so the other parts need nothing of the loader's.
  return new WebAssembly.Instance(compile(text), { env: { memory } }).exports as RawKernels;
}

/** The memory as it is now. Any allocation may replace it, and so detach every view of it. */
export function memoryBuffer(): ArrayBuffer {
  return (heap ??= loadHeap()).memory.buffer;
}
