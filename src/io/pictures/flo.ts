// Middlebury's flow format: "PIEH", the width and the height as int32, then a float32 pair (u, v)
// for each pixel, row by row. All numbers are little-endian.
import { checkSize } from '../../core/check-arrays.js';
import { FormatError } from '../../core/errors.js';
import type { Numbers, Raster } from '../../core/types.js';
import { checkFlow } from '../../video/motion/field.js';
import { markPairsBeyond } from '../../wasm/kernels.js';
import { transposeBytesInto } from '../arrays/transpose.js';
import {
  bytesOf,
  checkBytes,
  concatenate,
  damaged,
  tagAt,
  tagBytes,
  take,
  viewOf,
  type Bytes,
} from '../bytes.js';

const NAME = 'flo file';
const TAG = 'PIEH';
const HEADER_BYTES = 12;

/** A component beyond the first marks a vector as unknown. The second is written for it. */
const [GREATEST, UNKNOWN] = [1e9, 1e10];

/** Reads a `.flo` file as two channels, u and v. Unknown vectors become NaN. */
export function decodeFlo(contents: Bytes): Required<Raster> {
  const bytes = checkBytes(contents);
  if (tagAt(bytes, 0, 4) !== TAG)
    throw new FormatError('file', 'a flo file', 'some other kind of file');
  const header = viewOf(take(NAME, bytes, 0, HEADER_BYTES));
  const [width, height] = [4, 8].map((at) => header.getInt32(at, true));
  if (width < 1 || height < 1) throw damaged(NAME, `a size of ${width}x${height}`);
  const body = take(NAME, bytes, HEADER_BYTES, 8 * width * height);
  if (HEADER_BYTES + body.length < bytes.length) throw damaged(NAME, 'more values than it claims');
  const pixels = checkSize(width, height);
  const data = new Float32Array(2 * pixels);
  transposeBytesInto(bytesOf(data), body, 4, pixels, 2, {
    before: (pairs) => markPairsBeyond(pairs, GREATEST, NaN),
  });
  return { width, height, channels: 2, data };
}

/** Writes a flow as a `.flo` file. A vector with a NaN is marked as unknown. */
export function encodeFlo(flow: Raster<Numbers>): Uint8Array<ArrayBuffer> {
  const { width, height, data } = checkFlow('flow', flow);
  const planes = bytesOf(data instanceof Float32Array ? data : new Float32Array(data));
  const writeTo = (out: Uint8Array): void =>
    transposeBytesInto(out, planes, 4, 2, width * height, {
      after: (pairs) => markPairsBeyond(pairs, GREATEST, UNKNOWN),
    });
  return concatenate([
    tagBytes(TAG),
    bytesOf(Int32Array.of(width, height)),
    { length: planes.length, writeTo },
  ]);
}
