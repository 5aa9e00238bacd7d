import { checkBoolean, checkObject, checkOptions } from '../../core/check.js';
import { FormatError } from '../../core/errors.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import type { Numbers } from '../../core/types.js';
import { checkArray, readAll, type NdArray, type Variable } from '../arrays/nd-array.js';
import { checkBytes, type Bytes } from '../bytes.js';
import { npyHeaderSpan, npyParts, readNpy, readNpyHeader } from './npy.js';
import { zipNpyFiles } from './zip-writer.js';
import { listZip } from './zip.js';

const USUAL_HEADER_BYTES = 128;

export function listNpz(bytes: Uint8Array): Variable[] {
  const entries = listZip('npz file', bytes);
  if (entries.some(({ name }) => name === 'xl/workbook.xml' || name === 'content.xml')) {
    throw new FormatError('file', 'an npz file', "a spreadsheet's workbook", 'Save it as CSV.');
  }
  return entries.flatMap(({ name, peek, read }) => {
    if (!name.endsWith('.npy') || name.startsWith('__MACOSX/')) return [];
    const label = `${name} in npz file`;
    const start = peek(USUAL_HEADER_BYTES);
    const end = npyHeaderSpan(label, start)[1];
    const { shape, numbers } = readNpyHeader(label, end > start.length ? peek(end) : start);
    if (numbers) return { name: name.slice(0, -4), shape, read: () => readNpy(label, read()) };
    read(); // Checks that it is not damage that makes the entry look like something else.
    return [];
  });
}

/** Reads every array of numbers in a NumPy `.npz` file, by name. Text and objects are skipped. */
export function decodeNpz(bytes: Bytes): Record<string, NdArray> {
  return readAll(listNpz(checkBytes(bytes)));
}

/** How a file of several arrays is written. */
export interface ArchiveOptions {
  /** Makes the file smaller, and slower to write and read. Off by default. */
  compress?: boolean;
}

/** Writes named arrays as a NumPy `.npz` file. */
export function encodeNpz(
  arrays: Record<string, NdArray<Numbers> | Numbers>,
  options: ArchiveOptions = {},
): Uint8Array<ArrayBuffer> {
  const { compress = false } = checkOptions(options, ['compress']);
  const entries = Object.entries(checkObject('arrays', arrays));
  checkLimit('arrays', entries.length, LIMITS.variables, 'arrays');
  return zipNpyFiles(
    entries.map(([name, array]) => [name, npyParts(checkArray(name, array))]),
    checkBoolean('compress', compress),
  );
}
