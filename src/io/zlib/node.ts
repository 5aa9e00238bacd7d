// `#zlib` under the `node` condition: what portable.ts describes, on the host's own zlib.
import zlib from 'node:zlib';
import type * as Portable from './portable.js';

const INFLATE = { raw: 'inflateRawSync', zlib: 'inflateSync', gzip: 'gunzipSync' } as const;
const DEFLATE = { raw: 'deflateRawSync', zlib: 'deflateSync' } as const;

/** No honest file packs so much into a stream's first bytes. */
const MOST_AT_START = 2 ** 25;

const plain = ({ buffer, byteOffset, length }: Buffer): Uint8Array =>
  new Uint8Array(buffer, byteOffset, length);

export const inflate: typeof Portable.inflate = (packed, wrapper, most) => {
  // One chunk with room to spare is returned without a copy.
  const options = { maxOutputLength: most + 1, chunkSize: Math.max(most + 2, 64) };
  const out = zlib[INFLATE[wrapper]](packed, options);
  if (out.length > most) throw new Error('the stream is too long');
  return plain(out);
};

// Node cannot stop at a length of output, so it is given more of the input until that is reached.
export const inflateStart: typeof Portable.inflateStart = (packed, wrapper, length) => {
  const options = { maxOutputLength: MOST_AT_START, finishFlush: zlib.constants.Z_SYNC_FLUSH };
  for (let end = 128 + Math.min(length >> 2, 1024); ; end *= 2) {
    const out = zlib[INFLATE[wrapper]](packed.subarray(0, end), options);
    if (out.length >= length || end >= packed.length) return plain(out).subarray(0, length);
  }
};

export const deflate: typeof Portable.deflate = (bytes, wrapper, { level = 6, runsOnly } = {}) => {
  const strategy = zlib.constants[runsOnly ? 'Z_RLE' : 'Z_DEFAULT_STRATEGY'];
  const chunkSize = 256 + Math.min(bytes.length, 2 ** 20);
  return plain(zlib[DEFLATE[wrapper]](bytes, { level, strategy, chunkSize }));
};

// For an array with no memory, zlib gives 0 whatever came before.
export const crc32: typeof Portable.crc32 = (bytes, before = 0) =>
  bytes.length > 0 ? zlib.crc32(bytes, before) : before;
