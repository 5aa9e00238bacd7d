import { FormatError } from '../core/errors.js';
import { checkBytes, tagAt, type Bytes } from './bytes.js';

/** `mat` is MATLAB level 5, and `hdf5` includes MATLAB 7.3. */
export type FileFormat = 'png' | 'jpeg' | 'tiff' | 'npy' | 'npz' | 'mat' | 'hdf5' | 'text';

export const FORMAT_NAMES: Record<FileFormat, string> = {
  png: 'a PNG picture',
  jpeg: 'a JPEG picture',
  tiff: 'a TIFF picture',
  npy: 'an npy file',
  npz: 'an npz file',
  mat: 'a MATLAB file',
  hdf5: 'a MATLAB 7.3 or HDF5 file',
  text: 'a text file',
};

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
  // UTF-16, which the text reader refuses by name.
  ['text', 0, '\xff\xfe'],
  ['text', 0, '\xfe\xff'],
];

/** Files that people are likely to bring, and that cannot be read. */
const OTHERS: [signature: RegExp, what: string][] = [
  [/^\xd0\xcf.\xe0/, 'an Excel workbook. Save it as CSV'],
  [/^(II\+|MM.\+)/, 'a BigTIFF file'],
  [/^(GIF8|BM|RIFF....WEBP)/s, 'a picture in another format. Save it as PNG'],
  [/^.\x8b/, 'a gzip file. Unpack it first'],
];

/** Tells a file's format from its first bytes. Gives `undefined` for one that cannot be read. */
export function recognizeFormat(bytes: Bytes): FileFormat | undefined {
  const start = checkBytes(bytes).subarray(0, 1024);
  const match = SIGNATURES.find(
    ([, offset, tag]) =>
      start[offset] === tag.charCodeAt(0) && tagAt(start, offset, tag.length) === tag,
  );
  return match?.[0] ?? (start.includes(0) ? undefined : 'text');
}

export function requireFormat(bytes: Uint8Array): FileFormat {
  const format = recognizeFormat(bytes);
  if (format && bytes.length > 0) return format;
  const other = OTHERS.find(([signature]) => signature.test(tagAt(bytes, 0, 12)))?.[1];
  const found = bytes.length === 0 ? 'an empty file' : (other ?? 'some other kind of file');
  throw new FormatError(
    'file',
    'PNG, JPEG, TIFF, npy, npz, MATLAB (level 5 or 7.3) or text',
    found,
  );
}
