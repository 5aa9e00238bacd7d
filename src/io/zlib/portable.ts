// `#zlib` for hosts without `node:` modules, on pako, which is zlib in JavaScript. node.ts is the
// other choice that package.json offers, and exports the same.
import crc from 'crc-32';
import {
  deflate as deflateWithPako,
  Z_DEFAULT_STRATEGY,
  Z_FINISH,
  Z_RLE,
  Z_STREAM_END,
  zlibInflate,
  zlibInflateInit2,
  ZStream,
} from 'pako';

/** What surrounds a deflate stream. The last two have a checksum. */
export type Wrapper = 'raw' | 'zlib' | 'gzip';

export interface Effort {
  /** From 0, which only stores, to 9. */
  level?: number;
  /** Looks for no repeats but runs of one byte. */
  runsOnly?: boolean;
}

const WINDOW_BITS = { raw: -15, zlib: 15, gzip: 31 };

/** Unpacks until the stream ends, `room` bytes are filled, or the input runs out. */
function unpack(packed: Uint8Array, wrapper: Wrapper, room: number): [Uint8Array, ended: boolean] {
  const output = new Uint8Array(room);
  const stream = new ZStream();
  Object.assign(stream, { input: packed, avail_in: packed.length, output, avail_out: room });
  zlibInflateInit2(stream, WINDOW_BITS[wrapper]);
  const ended = zlibInflate(stream, Z_FINISH) === Z_STREAM_END;
  if (stream.msg) throw new Error(stream.msg);
  return [output.subarray(0, stream.next_out), ended];
}

/** Unpacks a stream of up to `most` bytes. It throws on any other, and ignores what follows one. */
export function inflate(packed: Uint8Array, wrapper: Wrapper, most: number): Uint8Array {
  const [out, ended] = unpack(packed, wrapper, most + 1);
  if (!ended || out.length > most) throw new Error('the stream is too long, or cut short');
  return out;
}

/** The first `length` bytes in a stream, or all of a shorter one. */
export function inflateStart(packed: Uint8Array, wrapper: Wrapper, length: number): Uint8Array {
  return unpack(packed, wrapper, length)[0];
}

export function deflate(
  bytes: Uint8Array,
  wrapper: 'raw' | 'zlib',
  { level = 6, runsOnly = false }: Effort = {},
): Uint8Array {
  const strategy = runsOnly ? Z_RLE : Z_DEFAULT_STRATEGY;
  return deflateWithPako(bytes, { raw: wrapper === 'raw', level, strategy });
}

/** The CRC-32 of `bytes`, after bytes whose CRC-32 is `before`. */
export function crc32(bytes: Uint8Array, before = 0): number {
  return crc.buf(bytes, before) >>> 0;
}
