// The envelope of a PNG file: https://www.w3.org/TR/png-3/#5DataRep
import { FormatError } from '../core/errors.js';
import { concatenate, damaged, tagAt, tagBytes, take, viewOf } from './bytes.js';
import { crc32 } from './crc32.js';

export const PNG = 'PNG file';
const SIGNATURE = '\x89PNG\r\n\x1a\n';

export const COLOUR = { grey: 0, rgb: 2, palette: 3, greyAlpha: 4, rgbAlpha: 6 };

export interface PngHeader {
  width: number;
  height: number;
  depth: number;
  colour: number;
}

export interface PngParts extends PngHeader {
  interlaced: boolean;
  palette: Uint8Array;
  /** The rows, as one zlib stream. */
  packed: Uint8Array;
}

export function splitPng(bytes: Uint8Array): PngParts {
  if (tagAt(bytes, 0, 8) !== SIGNATURE)
    throw new FormatError(PNG, 'the PNG signature', 'something else');
  const chunks: Record<string, Uint8Array[] | undefined> = { IHDR: [], PLTE: [], IDAT: [] };
  for (let at = 8, type = ''; type !== 'IEND';) {
    const chunk = take(PNG, bytes, at, 12 + viewOf(take(PNG, bytes, at, 4)).getUint32(0));
    type = tagAt(chunk, 4, 4);
    if (crc32(chunk.subarray(4, -4)) !== viewOf(chunk).getUint32(chunk.length - 4)) {
      throw damaged(PNG, 'wrong checksum');
    }
    chunks[type]?.push(chunk.subarray(8, -4));
    at += chunk.length;
  }
  const [header, palette, packed] = Object.values(chunks).map((parts = []) => concatenate(parts));
  if (header.length !== 13 || header[12] > 1) throw damaged(PNG, 'a wrong header');
  const [width, height] = [viewOf(header).getUint32(0), viewOf(header).getUint32(4)];
  return {
    width,
    height,
    depth: header[8],
    colour: header[9],
    interlaced: header[12] === 1,
    palette,
    packed,
  };
}

function makeChunk(type: string, body: Uint8Array): Uint8Array {
  const chunk = concatenate([tagBytes(`\0\0\0\0${type}`), body, new Uint8Array(4)]);
  viewOf(chunk).setUint32(0, body.length);
  viewOf(chunk).setUint32(8 + body.length, crc32(chunk.subarray(4, -4)));
  return chunk;
}

export function joinPng(
  { width, height, depth, colour }: PngHeader,
  packed: Uint8Array,
): Uint8Array {
  const header = new Uint8Array(13);
  viewOf(header).setUint32(0, width);
  viewOf(header).setUint32(4, height);
  header.set([depth, colour], 8);
  return concatenate([
    tagBytes(SIGNATURE),
    makeChunk('IHDR', header),
    makeChunk('IDAT', packed),
    makeChunk('IEND', new Uint8Array(0)),
  ]);
}
