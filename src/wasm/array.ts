import { LimitError } from '../core/errors.js';
import { checkLimit, LIMITS } from '../core/limits.js';
import type { Precision } from '../core/types.js';
import { allocateBytes, freeBytes } from './generated/kernels.js';
import { memoryBuffer } from './module.js';

const VIEWS = {
  f32: Float32Array,
  f64: Float64Array,
  i32: Int32Array,
  i16: Int16Array,
  u8: Uint8Array,
};

export type Kind = keyof typeof VIEWS;
export type ViewOf<K extends Kind> = (typeof VIEWS)[K]['prototype'];

/** An array of either precision in WASM memory. */
export type Floats = WasmArray<Precision>;
/** Pictures are always Float32. */
export type Pixels = WasmArray<'f32'>;
export type Doubles = WasmArray<'f64'>;
export type Ints = WasmArray<'i32'>;

/** Asking the memory for its buffer is slow. Growth leaves the old one empty. */
let buffer: ArrayBuffer | undefined;

/** A handle to an array in WASM memory. It stays valid as memory grows, until its scope closes. */
export class WasmArray<K extends Kind = Kind> {
  private constructor(
    readonly kind: K,
    private readonly pointer: number,
    readonly length: number,
  ) {}

  /** For `Scope`, which also frees it. The contents are arbitrary. */
  static allocate<K extends Kind>(kind: K, length: number): WasmArray<K> {
    const bytes = length * VIEWS[kind].BYTES_PER_ELEMENT;
    checkLimit('a working array', bytes, LIMITS.blockBytes, 'bytes');
    try {
      return new WasmArray(kind, allocateBytes(bytes) >>> 0, length);
    } catch (error) {
      if (!(error instanceof WebAssembly.RuntimeError)) throw error;
      throw new LimitError('memory', 'a job that fits in 4 GiB', `no room for ${bytes} more bytes`);
    }
  }

  /** For a kernel's `memory.data`, which is never freed. */
  static fixed<K extends Kind>(kind: K, address: number, length: number): WasmArray<K> {
    return new WasmArray(kind, address, length);
  }

  free(): void {
    freeBytes(this.pointer);
  }

  get byteLength(): number {
    return this.length * VIEWS[this.kind].BYTES_PER_ELEMENT;
  }

  /** For the generated bindings: the pointer, for a kernel that reads values of `kind`. */
  address(kind: Kind): number {
    if (kind !== this.kind) throw new TypeError(`a kernel for ${kind} was given ${this.kind}`);
    return this.pointer;
  }

  /** The values in place. Use the view at once: the next allocation may detach it. */
  view(): ViewOf<K> {
    if (!buffer?.byteLength) buffer = memoryBuffer();
    return new VIEWS[this.kind](buffer, this.pointer, this.length);
  }

  /** A handle to a part of the same memory. */
  subarray(start: number, end = this.length): WasmArray<K> {
    if (!(start >= 0 && start <= end && end <= this.length)) {
      throw new RangeError(`${start} to ${end} is outside an array of ${this.length}`);
    }
    return new WasmArray(
      this.kind,
      this.pointer + start * VIEWS[this.kind].BYTES_PER_ELEMENT,
      end - start,
    );
  }

  /** The `index`th run of `length` values: a row of a matrix, or a plane of a picture. */
  part(index: number, length: number): WasmArray<K> {
    return this.subarray(index * length, (index + 1) * length);
  }

  /** Copies values in, from JavaScript or from another handle, converting their type. */
  set(values: ArrayLike<number> | WasmArray, offset = 0): this {
    this.view().set(values instanceof WasmArray ? values.view() : values, offset);
    return this;
  }

  fill(value: number): this {
    this.view().fill(value);
    return this;
  }

  /** Copies the values out, into `out` if that is given. */
  read(out?: ViewOf<K>): ViewOf<K> {
    // `slice` would fill the new array with zeros first.
    if (!out) return new VIEWS[this.kind](this.view());
    out.set(this.view());
    return out;
  }
}

/** Values in one SIMD vector. */
export function lanesOf(precision: Precision): number {
  return precision === 'f32' ? 4 : 2;
}
