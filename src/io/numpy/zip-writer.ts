import { crc32, deflate } from '#zlib';
// Its build for Node loads worker_threads, for functions that we never call.
import { Zip, type ZipInputFile } from 'fflate/browser';
import { checkLimit, LIMITS } from '../../core/limits.js';
import { concatenate, totalLength } from '../bytes.js';
import { DEFLATED, STORED } from './zip.js';

/** Zips npy files, each given in parts. The same files always give the same archive. */
export function zipNpyFiles(
  files: [name: string, parts: Uint8Array[]][],
  compress: boolean,
): Uint8Array<ArrayBuffer> {
  checkLimit('arrays', files.length, LIMITS.variables, 'arrays');
  const size = files.reduce(
    (sum, [name, parts]) => sum + totalLength(parts) + 6 * name.length + 128,
    0,
  );
  checkLimit('arrays', size, LIMITS.fileBytes, 'bytes');
  const pieces: Uint8Array[] = [];
  // Unlike `zipSync`, this takes checksums and compressed data from outside.
  const zip = new Zip((error, piece) => {
    if (error) throw error;
    pieces.push(piece);
  });
  // A zip holds local time, so a local date is the same in every time zone.
  const mtime = new Date(2000, 0, 1, 12);
  for (const [name, parts] of files) {
    const entry: ZipInputFile = {
      filename: `${name}.npy`,
      size: totalLength(parts),
      crc: parts.reduce((crc, part) => crc32(part, crc), 0),
      compression: compress ? DEFLATED : STORED,
      mtime,
    };
    zip.add(entry);
    const body = compress ? [deflate(concatenate(parts), 'raw')] : parts;
    body.forEach((part, i) =>
      entry.ondata?.(null, part as Uint8Array<ArrayBuffer>, i === body.length - 1),
    );
  }
  zip.end();
  return concatenate(pieces);
}
