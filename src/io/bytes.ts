import { checkAttached } from '../core/check-arrays.js';
import {
  ArgumentTypeError,
  describe,
  FormatError,
  isSparsightError,
  LimitError,
} from '../core/errors.js';
import { checkLimit, LIMITS } from '../core/limits.js';
import { typeName } from '../core/types.js';

/** The contents of a file. */
export type Bytes = Uint8Array | ArrayBuffer;

/** Returns a plain Uint8Array, since `slice` on Node's subclass does not copy. */
export function checkBytes(bytes: Bytes): Uint8Array {
  if (!['ArrayBuffer', 'Uint8Array'].includes(typeName(bytes))) {
    throw new ArgumentTypeError('bytes', "a file's contents as a Uint8Array", describe(bytes));
  }
  checkAttached('bytes', bytes);
  checkLimit('bytes', bytes.byteLength, LIMITS.fileBytes, 'bytes');
  return ArrayBuffer.isView(bytes) ? bytesOf(bytes) : new Uint8Array(bytes);
}

export function bytesOf(view: ArrayBufferView): Uint8Array {
  return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

const DECODER = /* @__PURE__ */ new TextDecoder();

export function textOf(utf8: Uint8Array): string {
  return DECODER.decode(utf8);
}

/** A short signature or tag, one character a byte. */
export function tagAt(bytes: Uint8Array, start: number, length: number): string {
  let tag = '';
  for (let at = start; at < Math.min(start + length, bytes.length); at++)
    tag += String.fromCharCode(bytes[at]);
  return tag;
}

export function tagBytes(tag: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(tag.length);
  for (let at = 0; at < tag.length; at++) bytes[at] = tag.charCodeAt(at);
  return bytes;
}

export function noRoom(length: number): LimitError {
  return new LimitError('memory', 'a file that fits', `no room for ${length} more values`);
}

/** An array of zeros, of a length that a file asks for. */
export function newArray<Values>(Type: new (length: number) => Values, length: number): Values {
  try {
    return new Type(length);
  } catch {
    throw noRoom(length);
  }
}

/** Bytes, or what writes them straight to their place in a file. */
export type Part = Uint8Array | { length: number; writeTo: (out: Uint8Array) => void };

export function totalLength(parts: readonly Part[]): number {
  return parts.reduce((total, part) => total + part.length, 0);
}

export function concatenate(parts: readonly Part[]): Uint8Array<ArrayBuffer> {
  const whole = newArray(Uint8Array, totalLength(parts));
  let offset = 0;
  for (const part of parts) {
    if ('writeTo' in part) part.writeTo(whole.subarray(offset, offset + part.length));
    else whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

/** The same, but a lone part is not copied. */
export function joined(parts: readonly Uint8Array[]): Uint8Array {
  return parts.length === 1 ? parts[0] : concatenate(parts);
}

/** A view of `length` bytes, all of which must be there. */
export function take(name: string, bytes: Uint8Array, start: number, length: number): Uint8Array {
  if (start + length <= bytes.length) return bytes.subarray(start, start + length);
  const [needed, found] = [`at least ${start + length} bytes`, String(bytes.length)];
  throw new FormatError(name, needed, found, 'The file is cut short or damaged.');
}

export function damaged(name: string, sign: string): FormatError {
  return new FormatError(name, 'an intact file', `a damaged one (${sign})`);
}

/** Runs a parser, and turns whatever a library or a read past the end throws into a FormatError. */
export function parsing<Result>(name: string, parse: () => Result): Result {
  try {
    return parse();
  } catch (cause) {
    if (isSparsightError(cause)) throw cause;
    const sign = cause instanceof Error ? cause.message : String(cause);
    throw Object.assign(damaged(name, sign), { cause });
  }
}
