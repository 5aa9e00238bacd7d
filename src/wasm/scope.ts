// WASM memory is scratch: taken from a scope, and given back when the scope closes. Scopes need
// not close in the order in which they opened, since asynchronous calls interleave.
import { nonFiniteError } from '../core/check-arrays.js';
import type { Steps } from '../core/iteration.js';
import type { Numbers, Precision } from '../core/types.js';
import { WasmArray, type Kind } from './array.js';
import { findNonFinite } from './generated/kernels.js';
import {
  acquireResident,
  evictResidents,
  releaseResident,
  spareResident,
  type Resident,
  type ResidentKey,
} from './resident.js';

export class Scope {
  private arrays: WasmArray[] = [];
  residents: Resident[] = [];
  byteLength = 0;

  /** An array with arbitrary contents. */
  allocate<K extends Kind>(kind: K, length: number): WasmArray<K> {
    let array: WasmArray<K>;
    try {
      array = WasmArray.allocate(kind, length);
    } catch {
      // The cache must never be the reason that a job does not fit.
      evictResidents(0);
      array = WasmArray.allocate(kind, length);
    }
    this.arrays.push(array);
    this.byteLength += array.byteLength;
    return array;
  }

  zeros<K extends Kind>(kind: K, length: number): WasmArray<K> {
    return this.allocate(kind, length).fill(0);
  }

  /** A copy of values that the library made itself. */
  copy<K extends Kind>(kind: K, values: ArrayLike<number> | WasmArray): WasmArray<K> {
    // A transferred array is empty, but `set` would throw on it.
    return this.allocate(kind, values.length).set(values.length > 0 ? values : []);
  }

  /** A copy of a user's argument `name`, in `out` if given. A NaN or an infinity is refused, with its index. */
  input<P extends Precision>(
    name: string,
    precision: P,
    values: Numbers,
    out?: WasmArray<P>,
  ): WasmArray<P> {
    const array = out?.set(values) ?? this.copy(precision, values);
    const index = findNonFinite(array);
    if (index >= 0) throw nonFiniteError(name, values, index);
    return array;
  }

  /** Counts a value that lives in JavaScript towards a resident's size, and so towards the cache's bound. */
  charge<Value>(value: Value, bytes: number): Value {
    this.byteLength += bytes;
    return value;
  }

  /**
   * Immutable data that outlives this scope in a bounded cache. `build` runs when the key is not
   * there, and allocates from the scope that it is given. Objects in a key count by identity, so
   * they must be the library's own: a user's array may change between calls. The
   * latest `costly` entry stays even if it is past the bound, and there may be many more `lasting` ones than others.
   */
  resident<Value>(
    key: ResidentKey,
    build: (owner: Scope) => Value,
    { costly = false, lasting = false } = {},
  ): Value {
    const entry = acquireResident(key, () => {
      const owner = new Scope();
      try {
        return { value: build(owner), owner, lasting };
      } catch (error) {
        owner.close();
        throw error;
      }
    });
    this.residents.push(entry);
    if (costly) spareResident(entry);
    return entry.value as Value;
  }

  close(): void {
    const { arrays, residents } = this;
    this.arrays = [];
    this.residents = [];
    this.byteLength = 0;
    for (const array of arrays) array.free();
    for (const entry of residents) releaseResident(entry);
  }
}

/** Runs `body` in a new scope. Its result must not hold any of the scope's arrays. */
export function withScope<Result>(body: (scope: Scope) => Result): Result {
  const scope = new Scope();
  try {
    return body(scope);
  } finally {
    scope.close();
  }
}

/** The same for a long method. The scope opens with its first step. */
export function* stepsWithScope<Result>(body: (scope: Scope) => Steps<Result>): Steps<Result> {
  const scope = new Scope();
  try {
    return yield* body(scope);
  } finally {
    scope.close();
  }
}
