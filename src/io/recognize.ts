import { checkBytes, tagAt, type Bytes } from './bytes.js';

/** `mat` is MATLAB level 5, and `hdf5` includes MATLAB 7.3. */
export type FileFormat = 'png' | 'jpeg' | 'tiff' | 'npy' | 'npz' | 'mat' | 'hdf5' | 'text';

const SIGNATURES: [FileFormat, offset: number, signature: string][] = [
  ['png', 0, '\x89PNG'],
  ['jpeg', 0, '\xff\xd8\xff'],
  ['tiff', 0, 'II*\0'],
  ['tiff', 0, 'MM\0*'],
  ['npy', 0, '\x93NUMPY'],
  ['npz', 0, 'PK\x03\x04'],
  ['npz', 0, 'PK\x05\x06'],
  ['hdf5', 0, '\x89HDF'],
  ['mat', 124, '\0\x01IM'],
  ['mat', 124, '\x01\0MI'],
  ['hdf5', 124, '\0\x02IM'],
];

/** Tells a file's format from its first bytes. Gives `undefined` for one that cannot be read. */
export function recognizeFormat(bytes: Bytes): FileFormat | undefined {
  const start = checkBytes(bytes).subarray(0, 1024);
  const match = SIGNATURES.find(([, offset, tag]) => tagAt(start, offset, tag.length) === tag);
  return match?.[0] ?? (start.includes(0) ? undefined : 'text');
}
