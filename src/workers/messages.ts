// What the pool and a worker say to each other. A worker has one job at a time, and ends each with
// exactly one 'result', 'error' or 'cancelled', unless it has 'broken'.
import type { CameraSpec } from '../camera/spec.js';
import { ArgumentTypeError, describe } from '../core/errors.js';
import type { Progress } from '../core/iteration.js';
import { typeName } from '../core/types.js';
import type { PackedError } from './errors.js';
import type { TaskName } from './tasks.js';

export interface CameraOrder {
  id: number;
  /** Left out if the worker has this camera already. */
  spec?: CameraSpec;
  /** A camera that it should let go. */
  forget?: number;
}

export interface RunRequest {
  type: 'run';
  task: TaskName;
  /** The task's first argument, if that is a camera. */
  camera?: CameraOrder;
  data: unknown[];
  options: object;
  reportProgress: boolean;
}

export type Request =
  { type: 'start'; module: WebAssembly.Module } | RunRequest | { type: 'stop' | 'cancel' };

export type Reply =
  | { type: 'ready' }
  | { type: 'progress'; progress: Progress }
  | { type: 'result'; result: unknown }
  | { type: 'error'; error: PackedError }
  | { type: 'cancelled' }
  | { type: 'broken'; reason: string };

type TypedArrayClass = new (values: ArrayBufferView) => ArrayBufferView<ArrayBuffer>;

/**
 * A deep copy of the argument `name`, whose buffers are added to `transfer`. Unlike
 * `structuredClone`, it copies only the part of a buffer that an array shows.
 */
export function copyToSend(name: string, value: unknown, transfer: ArrayBuffer[]): unknown {
  if (typeof value === 'function' || typeof value === 'symbol') {
    const hint = 'A worker cannot be sent code. Call the asynchronous function on this thread.';
    throw new ArgumentTypeError(name, 'plain data', describe(value), hint);
  }
  if (ArrayBuffer.isView(value) && 'length' in value) {
    const copy = new (Reflect.get(globalThis, typeName(value)) as TypedArrayClass)(value);
    transfer.push(copy.buffer);
    return copy;
  }
  if (Array.isArray(value)) {
    return value.map((item: unknown, index) =>
      typeof item === 'number' ? item : copyToSend(`${name}[${index}]`, item, transfer),
    );
  }
  if (typeName(value) !== 'Object') return value;
  return Object.fromEntries(
    Object.entries(value as object).map(([key, item]) => [
      key,
      copyToSend(name ? `${name}.${key}` : key, item, transfer),
    ]),
  );
}
