// The container for saved things: an npz with the entries `kind`, `version` and `json`, and one
// more for each typed array, named by its path. docs/files.md describes it.
import { FormatError } from '../../core/errors.js';
import type { TypedNumbers } from '../arrays/nd-array.js';
import { checkBytes, damaged, parsing, type Bytes } from '../bytes.js';
import { npyParts, npyTextParts, readNpy, readNpyHeader, readNpyText } from '../numpy/npy.js';
import { zipNpyFiles } from '../numpy/zip-writer.js';
import { listZip } from '../numpy/zip.js';
import { FORMAT_NAMES, recognizeFormat, requireFormat } from '../recognize.js';
import {
  checkingContents,
  checkSavedFormat,
  fromJsonValue,
  toJsonValue,
  type ArrayMark,
  type SavedFormat,
} from './plain-data.js';

/** What `encodeCapture`, `encodeClip` and `encodeModel` write. */
export type SavedKind = 'capture' | 'clip' | 'model';

const SAVED_KINDS: SavedKind[] = ['capture', 'clip', 'model'];

export function encodeContainer(
  { kind, version }: SavedFormat,
  data: object,
): Uint8Array<ArrayBuffer> {
  const files = new Map([
    ['kind', npyTextParts(kind)],
    ['version', npyParts({ shape: [], data: Int32Array.of(version) })],
    ['json', []],
  ]);
  const json = toJsonValue(data, (array, path) => {
    let name = path;
    while (files.has(name)) name += '_';
    files.set(name, npyParts({ shape: [array.length], data: array }));
    return { $array: name };
  });
  files.set('json', npyTextParts(JSON.stringify(json)));
  // Stored entries do not depend on the version of a compressor.
  return zipNpyFiles([...files], false);
}

/** The entries of an archive by name, and none for any other file. */
function entriesOf(file: string, bytes: Uint8Array): Map<string, () => Uint8Array> {
  const entries = recognizeFormat(bytes) === 'npz' ? listZip(file, bytes) : [];
  return new Map(entries.map(({ name, read }) => [name, read]));
}

/**
 * Tells what sparsight saved in a file: `'capture'`, `'clip'` or `'model'`. Gives `undefined` for any
 * other file, such as a plain npz. It reads no arrays, and throws a FormatError for a broken archive.
 */
export function recognizeSaved(bytes: Bytes): SavedKind | undefined {
  const file = 'npz file';
  const entries = entriesOf(file, checkBytes(bytes));
  const entry =
    entries.has('version.npy') && entries.has('json.npy') && entries.get('kind.npy')?.();
  if (!entry || !readNpyHeader(file, entry).dtype.startsWith('|S')) return undefined;
  const kind = readNpyText(file, entry);
  return SAVED_KINDS.find((known) => known === kind);
}

/** The data of a container of this kind, whose version is no newer than the format's. */
export function decodeContainer(format: SavedFormat, contents: Bytes): unknown {
  const bytes = checkBytes(contents);
  const file = `${format.kind} file`;
  const found = requireFormat(bytes);
  const entries = entriesOf(file, bytes);
  if (!entries.has('kind.npy')) {
    const received = found === 'npz' ? 'an npz file of other arrays' : FORMAT_NAMES[found];
    throw new FormatError(file, `a ${format.kind} that sparsight saved`, received);
  }
  // An entry is handed out once, so that the data is never larger than the file claims.
  const takeEntry = (name: string): Uint8Array => {
    const read = entries.get(`${name}.npy`);
    if (!read) throw damaged(file, `no entry ${name}`);
    entries.delete(`${name}.npy`);
    return read();
  };
  return parsing(file, () => {
    const kind = readNpyText(file, takeEntry('kind'));
    checkSavedFormat(format, kind, readNpy(file, takeEntry('version')).data[0]);
    const json: unknown = JSON.parse(readNpyText(file, takeEntry('json')));
    // A copy, since saved things outlive the bytes that they came in.
    const readArray = ({ $array }: ArrayMark): TypedNumbers => {
      const { data } = readNpy(file, takeEntry($array));
      return data.buffer === bytes.buffer ? data.slice() : data;
    };
    return checkingContents(format, () => fromJsonValue(json, readArray));
  });
}
