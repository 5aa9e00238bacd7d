// The idx format of MNIST: two zero bytes, a type, the number of dimensions, their lengths, and the
// values. All numbers are big-endian.
import { FormatError } from '../../core/errors.js';
import { checkBytes, damaged, take, viewOf, type Bytes } from '../bytes.js';
import { inflate, MOST_RATIO } from '../zlib/inflate.js';
import { byteWidth, readElements, type ElementType } from './elements.js';
import { checkedSize, type NdArray } from './nd-array.js';

const NAME = 'idx file';

const TYPES: Partial<Record<number, ElementType>> = {
  8: 'uint8',
  9: 'int8',
  11: 'int16',
  12: 'int32',
  13: 'float32',
  14: 'float64',
};

const isGzip = (bytes: Uint8Array): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

const typeOf = (bytes: Uint8Array): ElementType | undefined =>
  bytes[0] === 0 && bytes[1] === 0 ? TYPES[bytes[2]] : undefined;

/** Whether a file is for `decodeIdx`. No other format is read from gzip. */
export function seemsIdx(bytes: Uint8Array): boolean {
  return isGzip(bytes) || typeOf(bytes) !== undefined;
}

function gunzip(bytes: Uint8Array): Uint8Array {
  const trailer = viewOf(take(NAME, bytes, Math.max(10, bytes.length - 8), 8));
  const length = trailer.getUint32(4, true);
  if (length > bytes.length * MOST_RATIO) throw damaged(NAME, 'it is cut short');
  return inflate(NAME, bytes, 'gzip', length);
}

/** Reads an idx file, such as MNIST's pictures or labels. It may be compressed with gzip. */
export function decodeIdx(contents: Bytes): NdArray {
  const file = checkBytes(contents);
  const bytes = isGzip(file) ? gunzip(file) : file;
  const type = typeOf(bytes);
  if (!type) throw new FormatError('file', 'an idx file', 'some other kind of file');
  const [rank] = take(NAME, bytes, 3, 1);
  const lengths = viewOf(take(NAME, bytes, 4, 4 * rank));
  const shape = Array.from({ length: rank }, (_, axis) => lengths.getUint32(4 * axis));
  const body = take(NAME, bytes, 4 + 4 * rank, checkedSize(NAME, shape) * byteWidth(type));
  if (4 + 4 * rank + body.length < bytes.length) throw damaged(NAME, 'more values than it claims');
  return { shape, data: readElements(body, type, false) };
}
