// Lists a zip archive (PKWARE's APPNOTE, section 4.3). fflate's own reader skips the checksums,
// and silently cuts an entry that is longer than it claims.
import { crc32 } from '#zlib';
import { FormatError } from '../../core/errors.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import { damaged, tagAt, take, textOf, viewOf } from '../bytes.js';
import { inflate, inflateStart } from '../zlib/inflate.js';

export interface ZipEntry {
  name: string;
  /** The first bytes, unchecked. */
  peek: (length: number) => Uint8Array;
  read: () => Uint8Array;
}

export const [STORED, DEFLATED] = [0, 8];

/** In a field of 32 bits, this says that zip64 holds the value. */
const IN_ZIP64 = 2 ** 32 - 1;

function wideAt(file: string, bytes: Uint8Array, at: number): number {
  return Number(viewOf(take(file, bytes, at, 8)).getBigUint64(0, true));
}

/** From the record that ends an archive, which a comment of up to 65,535 bytes may follow. */
function findList(file: string, bytes: Uint8Array): [count: number, size: number, start: number] {
  for (let at = bytes.length - 22; at >= Math.max(0, bytes.length - 22 - 65535); at--) {
    if (bytes[at] !== 0x50 || tagAt(bytes, at, 4) !== 'PK\x05\x06') continue;
    if (at >= 20 && tagAt(bytes, at - 20, 4) === 'PK\x06\x07') {
      const field = (offset: number): number =>
        wideAt(file, bytes, wideAt(file, bytes, at - 12) + offset);
      return [field(32), field(40), field(48)];
    }
    const end = viewOf(bytes.subarray(at));
    return [end.getUint16(10, true), end.getUint32(12, true), end.getUint32(16, true)];
  }
  throw new FormatError(
    file,
    'a zip archive',
    'no list of entries',
    'The file is cut short, or of another kind.',
  );
}

/** Fills in the values that an entry keeps in its zip64 extra field (section 4.5.3). */
function widened(file: string, extras: Uint8Array, values: number[]): number[] {
  for (let at = 0; at + 4 <= extras.length; at += 4 + viewOf(extras).getUint16(at + 2, true)) {
    if (viewOf(extras).getUint16(at, true) !== 1) continue;
    return values.map((value) =>
      value === IN_ZIP64 ? wideAt(file, extras, (at += 8) - 4) : value,
    );
  }
  return values;
}

export function listZip(file: string, bytes: Uint8Array): ZipEntry[] {
  const [count, listSize, listStart] = findList(file, bytes);
  checkLimit(file, count, LIMITS.variables, 'arrays');
  const list = take(file, bytes, listStart, listSize);
  const entries: ZipEntry[] = [];
  let [claimed, stored] = [0, 0];
  for (let at = 0; at < list.length;) {
    if (entries.length === count) throw damaged(file, 'its list of entries is wrong');
    const record = viewOf(take(file, list, at, 46));
    const short = (offset: number): number => record.getUint16(offset, true);
    const long = (offset: number): number => record.getUint32(offset, true);
    const [method, checksum] = [short(10), long(16)];
    const extras = take(file, list, at + 46 + short(28), short(30));
    const [size, packedSize, start] = widened(file, extras, [long(24), long(20), long(42)]);
    checkLimit(file, (claimed += Math.max(size, packedSize)), LIMITS.fileBytes, 'bytes unpacked');
    if ((stored += packedSize) > bytes.length) throw damaged(file, 'its entries overlap');
    if (short(8) & 1 || (method !== STORED && method !== DEFLATED)) {
      throw new FormatError(
        file,
        'stored or deflated entries',
        short(8) & 1 ? 'encryption' : `method ${method}`,
      );
    }

    const decodeName = (from: Uint8Array, offset: number): string =>
      textOf(take(file, from, offset, short(28)));
    const name = decodeName(list, at + 46);
    if (decodeName(bytes, start + 30) !== name) throw damaged(file, 'its list of entries is wrong');
    const extra = viewOf(bytes).getUint16(start + 28, true);
    const packed = take(file, bytes, start + 30 + short(28) + extra, packedSize);
    const label = `${name} in ${file}`;
    entries.push({
      name,
      peek: (length) =>
        method === STORED ? packed : inflateStart(label, packed, 'raw', Math.min(length, size)),
      read() {
        const contents = method === STORED ? packed : inflate(label, packed, 'raw', size);
        if (crc32(contents) !== checksum) throw damaged(label, 'wrong checksum');
        return contents;
      },
    });
    at += 46 + short(28) + short(30) + short(32);
  }
  if (entries.length !== count) throw damaged(file, 'its list of entries is wrong');
  return entries;
}
