// Lists a zip archive (PKWARE's APPNOTE, section 4.3). fflate's own reader skips the checksums,
// and silently cuts an entry that is longer than it claims.
import crc32 from 'crc-32';
import { FormatError } from '../core/errors.js';
import { checkLimit, LIMITS } from '../core/limits.js';
import { damaged, tagAt, take, viewOf } from './bytes.js';
import { inflate, inflateStart } from './inflate.js';

export interface ZipEntry {
  name: string;
  /** The first bytes, unchecked. */
  peek: (length: number) => Uint8Array;
  read: () => Uint8Array;
}

const [STORED, DEFLATED] = [0, 8];

/** The record that ends an archive, which a comment of up to 65,535 bytes may follow. */
function findEnd(file: string, bytes: Uint8Array): DataView {
  for (let at = bytes.length - 22; at >= Math.max(0, bytes.length - 22 - 65535); at--) {
    if (tagAt(bytes, at, 4) === 'PK\x05\x06') return viewOf(bytes.subarray(at));
  }
  throw new FormatError(
    file,
    'a zip archive',
    'no list of entries',
    'The file is cut short, or of another kind.',
  );
}

export function listZip(file: string, bytes: Uint8Array): ZipEntry[] {
  const end = findEnd(file, bytes);
  const list = take(file, bytes, end.getUint32(16, true), end.getUint32(12, true));
  const entries: ZipEntry[] = [];
  let claimed = 0;
  for (let at = 0; at < list.length;) {
    const record = viewOf(take(file, list, at, 46));
    const short = (offset: number): number => record.getUint16(offset, true);
    const long = (offset: number): number => record.getUint32(offset, true);
    const [method, checksum, packedSize, size, start] = [
      short(10),
      long(16),
      long(20),
      long(24),
      long(42),
    ];
    checkLimit(file, (claimed += Math.max(size, packedSize)), LIMITS.fileBytes, 'bytes unpacked');
    if (short(8) & 1 || (method !== STORED && method !== DEFLATED)) {
      throw new FormatError(
        file,
        'stored or deflated entries',
        short(8) & 1 ? 'encryption' : `method ${method}`,
      );
    }

    const decodeName = (from: Uint8Array, offset: number): string =>
      new TextDecoder().decode(take(file, from, offset, short(28)));
    const name = decodeName(list, at + 46);
    if (decodeName(bytes, start + 30) !== name) throw damaged(file, 'its list of entries is wrong');
    const extra = viewOf(bytes).getUint16(start + 28, true);
    const packed = take(file, bytes, start + 30 + short(28) + extra, packedSize);
    const label = `${name} in ${file}`;
    entries.push({
      name,
      peek: (length) =>
        method === STORED ? packed : inflateStart(label, packed, Math.min(length, size)),
      read() {
        const contents = method === STORED ? packed : inflate(label, packed, size);
        if (crc32.buf(contents) >>> 0 !== checksum) throw damaged(label, 'wrong checksum');
        return contents;
      },
    });
    at += 46 + short(28) + short(30) + short(32);
  }
  if (entries.length !== end.getUint16(10, true))
    throw damaged(file, 'its list of entries is wrong');
  return entries;
}
