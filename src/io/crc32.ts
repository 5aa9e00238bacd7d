// fflate neither checks nor exports this, and without it a flipped bit is a wrong number.
import { viewOf } from './bytes.js';

let crcTables: Int32Array | undefined;

/** Table k gives the remainder of a byte followed by k zero bytes. */
function makeCrcTables(): Int32Array {
  const tables = new Int32Array(4 * 256);
  for (let i = 0; i < tables.length; i++) {
    let crc = i < 256 ? i : tables[i - 256];
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
    tables[i] = crc;
  }
  return tables;
}

/** The checksum of zip entries and PNG chunks. */
export function crc32(bytes: Uint8Array): number {
  const tables = (crcTables ??= makeCrcTables());
  const view = viewOf(bytes);
  let crc = -1;
  let i = 0;
  for (; i + 4 <= bytes.length; i += 4) {
    crc ^= view.getInt32(i, true);
    crc =
      tables[768 + (crc & 255)] ^
      tables[512 + ((crc >>> 8) & 255)] ^
      tables[256 + ((crc >>> 16) & 255)] ^
      tables[crc >>> 24];
  }
  for (; i < bytes.length; i++) crc = tables[(crc ^ bytes[i]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}
