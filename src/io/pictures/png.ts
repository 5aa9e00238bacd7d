// fast-png inflates without a bound and pads missing rows with black, so a file is checked first.
// The format: https://www.w3.org/TR/png-3/
import { crc32, deflate } from '#zlib';
import { decode } from 'fast-png';
import { describe, FormatError } from '../../core/errors.js';
import type { Raster } from '../../core/types.js';
import {
  checkBytes,
  concatenate,
  damaged,
  joined,
  parsing,
  tagAt,
  tagBytes,
  take,
  viewOf,
  type Bytes,
} from '../bytes.js';
import { inflate } from '../zlib/inflate.js';
import { unpackRows } from './bits.js';
import { checkClaimedSize, fromPalette, fromSamples } from './pixels.js';

const PNG = 'PNG file';

/** By colour type: grey, RGB, palette, grey with alpha, and RGB with alpha. */
const LAYOUTS: Partial<Record<number, { samples: number; depths: number[] }>> = {
  0: { samples: 1, depths: [1, 2, 4, 8, 16] },
  2: { samples: 3, depths: [8, 16] },
  3: { samples: 1, depths: [1, 2, 4, 8] },
  4: { samples: 2, depths: [8, 16] },
  6: { samples: 4, depths: [8, 16] },
};
const PALETTE = 3;

/** The first column and row of each pass, and the steps between its columns and rows. */
const ONE_PASS = [[0, 0, 1, 1]];
const ADAM7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

/** The chunks that make the picture. The others, which may be compressed too, are left out. */
function pictureChunks(bytes: Uint8Array): Record<string, Uint8Array[]> {
  if (tagAt(bytes, 0, 8) !== '\x89PNG\r\n\x1a\n')
    throw new FormatError(PNG, 'the PNG signature', 'something else');
  const chunks: Record<string, Uint8Array[]> = { IHDR: [], PLTE: [], IDAT: [], IEND: [] };
  for (let at = 8; chunks.IEND.length === 0;) {
    const chunk = take(PNG, bytes, at, 12 + viewOf(take(PNG, bytes, at, 4)).getUint32(0));
    const type = tagAt(chunk, 4, 4);
    at += chunk.length;
    // A small first letter marks a chunk that a reader may skip.
    if (chunk[4] & 32) continue;
    if (crc32(chunk.subarray(4, -4)) !== viewOf(chunk).getUint32(chunk.length - 4))
      throw damaged(PNG, 'wrong checksum');
    if (!(type in chunks))
      throw new FormatError(PNG, 'only the standard critical chunks', describe(type));
    chunks[type].push(chunk);
  }
  return chunks;
}

/** Reads a PNG file of any depth as a grey or RGB picture from 0 to 1. Alpha is left out. */
export function decodePng(contents: Bytes): Required<Raster> {
  const bytes = checkBytes(contents);
  const chunks = pictureChunks(bytes);
  const body = (type: string): Uint8Array =>
    joined(chunks[type].map((chunk) => chunk.subarray(8, -4)));
  const header = body('IHDR');
  if (header.length !== 13) throw damaged(PNG, 'a wrong header');
  const [width, height] = [viewOf(header).getUint32(0), viewOf(header).getUint32(4)];
  const [depth, colour, interlaced] = [header[8], header[9], header[12]];
  checkClaimedSize(PNG, width, height);
  const layout = LAYOUTS[colour];
  if (!layout?.depths.includes(depth))
    throw damaged(PNG, `${depth} bits with colour type ${colour}`);
  if (interlaced && depth < 8) {
    // fast-png scrambles these.
    throw new FormatError(
      PNG,
      '8 or 16 bits if interlaced',
      String(depth),
      'Save it without interlacing.',
    );
  }

  let rowBytes = 0;
  for (const [left, top, across, down] of interlaced ? ADAM7 : ONE_PASS) {
    const bits = Math.ceil((width - left) / across) * layout.samples * depth;
    if (bits > 0) rowBytes += Math.ceil((height - top) / down) * (1 + Math.ceil(bits / 8));
  }
  // fast-png gets the rows as stored blocks, so that they are not inflated a second time.
  const rows = deflate(inflate(PNG, body('IDAT'), 'zlib', rowBytes), 'zlib', { level: 0 });
  const [start, noChecksum] = [tagBytes('\0\0\0\0IDAT'), new Uint8Array(4)];
  viewOf(start).setUint32(0, rows.length);
  const checked = concatenate([
    bytes.subarray(0, 8),
    ...chunks.IHDR.slice(0, 1),
    start,
    rows,
    noChecksum,
    ...chunks.IEND,
  ]);
  const stored = parsing(PNG, () => decode(checked).data as Uint8Array | Uint16Array);
  const data = depth < 8 ? unpackRows(stored as Uint8Array, depth, width, height) : stored;
  return colour === PALETTE
    ? fromPalette(PNG, { width, height, data }, depth, body('PLTE'), 255)
    : fromSamples({ width, height, channels: layout.samples < 3 ? 1 : 3, data }, 2 ** depth - 1);
}
