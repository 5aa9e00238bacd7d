import UTIF from 'utif2';
import { checkInteger, checkOptions } from '../../core/check.js';
import { FormatError } from '../../core/errors.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import type { Raster } from '../../core/types.js';
import { isStoredType, readElements, type StoredType } from '../arrays/elements.js';
import type { TypedNumbers } from '../arrays/nd-array.js';
import { transpose } from '../arrays/transpose.js';
import {
  checkBytes,
  concatenate,
  damaged,
  joined,
  parsing,
  take,
  totalLength,
  type Bytes,
} from '../bytes.js';
import { unpackRows } from './bits.js';
import { turnUpright } from './orientation.js';
import { checkClaimedSize, fromPalette, fromSamples } from './pixels.js';
import { checkStrip, isLeftPacked, PACKBITS, UNCOMPRESSED, unsupported } from './tiff-strips.js';
import { readDirectories, TIFF, toIfd, type Directory } from './tiff-tags.js';

/** The options of {@link decodeTiff}. */
export interface TiffOptions {
  /** Which picture of a TIFF file that holds several, from 0. */
  page?: number;
}

const [WHITE_IS_ZERO, BLACK_IS_ZERO, RGB, PALETTE] = [0, 1, 2, 3];
const SAMPLE_FORMATS = ['', 'uint', 'int', 'float'];

interface Samples {
  depth: number;
  type: StoredType;
}

function sampleType(page: Directory): Samples {
  const depth = page.one('depth', 1);
  const type = `${SAMPLE_FORMATS[page.one('sampleFormat', 1)]}${[1, 2, 4].includes(depth) ? 8 : depth}`;
  if (
    !isStoredType(type) ||
    (depth < 8 && type !== 'uint8') ||
    type.endsWith('int64') ||
    page.all('depth').some((other) => other !== depth)
  ) {
    throw new FormatError(
      TIFF,
      'integers of 1, 2, 4, 8, 16 or 32 bits, or floats',
      `samples of ${page.all('depth').slice(0, 8).join(', ')} bits`,
    );
  }
  return { depth, type };
}

/** Refuses the layouts that utif2 gets wrong or prints on, and returns the predictor. */
function checkLayout(page: Directory, { depth }: Samples): number {
  if (page.all('tileWidth').length > 0) throw unsupported('strips', 'tiles');
  if (page.one('planar', 1) !== 1 && page.one('samples', 1) > 1)
    throw unsupported('interleaved channels', 'separate planes');
  if (page.one('fillOrder', 1) !== 1) throw unsupported('the highest bit first', 'the lowest');
  const ignored = [UNCOMPRESSED, PACKBITS].includes(page.one('compression', UNCOMPRESSED));
  const predictor = ignored ? 1 : page.one('predictor', 1);
  if (predictor !== 1 && !(predictor === 2 && (depth === 8 || depth === 16)))
    throw unsupported(
      'a predictor only on integers of 8 or 16 bits',
      `number ${predictor} on ${depth} bits`,
    );
  return predictor;
}

/** A page's strips, each of which `checkStrip` has passed, and the rows in one. */
function listStrips(
  bytes: Uint8Array,
  page: Directory,
  rowBytes: number,
  height: number,
): [strips: Uint8Array[], rows: number] {
  const compression = page.one('compression', UNCOMPRESSED);
  const rows = Math.min(page.one('rowsPerStrip', height), height);
  const [offsets, sizes] = [page.all('stripOffsets'), Array.from(page.all('stripBytes'))];
  if (
    rowBytes < 1 ||
    offsets.length !== Math.ceil(height / rows) ||
    sizes.length !== offsets.length
  )
    throw damaged(TIFF, 'its strips do not cover the picture');
  const stored = sizes.map((size, i) => take(TIFF, bytes, offsets[i], size));
  const total = totalLength(stored);
  if (total > bytes.length) throw damaged(TIFF, 'its strips overlap');
  checkLimit(TIFF, total, LIMITS.tiffPageBytes, 'bytes in a page');
  const strips = stored.map((strip, i) =>
    checkStrip(compression, strip, Math.min(rows, height - i * rows) * rowBytes, rows * rowBytes),
  );
  return [strips, rows];
}

/** The interleaved samples of a page. utif2 sees only the strips and tags that have been checked. */
function readStrips(
  bytes: Uint8Array,
  page: Directory,
  { depth, type }: Samples,
  width: number,
  height: number,
): TypedNumbers {
  const predictor = checkLayout(page, { depth, type });
  const [perPixel, compression] = [page.one('samples', 1), page.one('compression', UNCOMPRESSED)];
  checkLimit(TIFF, width * height * perPixel, LIMITS.values, 'values');
  const rowBytes = Math.ceil((width * perPixel * depth) / 8);
  const [strips, rows] = listStrips(bytes, page, rowBytes, height);
  const samplesIn = (data: Uint8Array, little: boolean): TypedNumbers =>
    depth < 8
      ? unpackRows(data, depth, width * perPixel, height)
      : readElements(data, type, little);
  if (!isLeftPacked(compression) && predictor === 1) return samplesIn(joined(strips), page.little);

  // The strips follow the two bytes that give the byte order.
  let end = 2;
  const ifd = toIfd({
    width: [width],
    height: [height],
    depth: [depth],
    samples: [perPixel],
    compression: [isLeftPacked(compression) ? compression : UNCOMPRESSED],
    predictor: [predictor],
    photometric: [BLACK_IS_ZERO],
    rowsPerStrip: [rows],
    stripOffsets: strips.map(({ length }) => (end += length) - length),
    stripBytes: strips.map(({ length }) => length),
  });
  const { buffer } = concatenate([bytes.subarray(0, 2), ...strips]);
  parsing(TIFF, () => UTIF.decodeImage(buffer, ifd));
  // utif2 makes samples of 16 bits little-endian, and leaves wider ones as they were.
  return samplesIn(ifd.data, page.little || depth === 16);
}

function decodePage(bytes: Uint8Array, page: Directory): Required<Raster> {
  const [width, height] = [page.one('width', 0), page.one('height', 0)];
  checkClaimedSize(TIFF, width, height);
  const [colours, perPixel] = [page.one('photometric', BLACK_IS_ZERO), page.one('samples', 1)];
  if (
    colours > PALETTE ||
    (colours === RGB && perPixel < 3) ||
    (colours === PALETTE && perPixel > 1)
  ) {
    throw new FormatError(
      TIFF,
      'grey, RGB or palette colours',
      `colour model ${colours} with ${perPixel} samples`,
    );
  }

  const samples = sampleType(page);
  const { depth, type } = samples;
  const data = readStrips(bytes, page, samples, width, height);
  const white = type.startsWith('float')
    ? 1
    : type.startsWith('int')
      ? 2 ** (depth - 1)
      : 2 ** depth - 1;
  if (colours === WHITE_IS_ZERO && type.startsWith('int'))
    throw unsupported('unsigned samples where white is zero', 'signed ones');
  if (colours === PALETTE && type !== 'uint8' && type !== 'uint16')
    throw damaged(TIFF, `a palette for samples of ${type}`);
  // Extra samples are further channels, unless they are marked as alpha.
  const channels = perPixel - page.all('extraSamples').filter((meaning) => meaning > 0).length;
  if (channels < 1) throw damaged(TIFF, 'only alpha');
  const orientation = page.one('orientation', 1);
  if (colours !== PALETTE) {
    const stored = { width, height, channels: colours === RGB ? 3 : channels, data };
    const image = fromSamples(stored, white, { inverted: colours === WHITE_IS_ZERO });
    return turnUpright(image, orientation);
  }
  const planes = page.all('palette');
  if (planes.length % 3 !== 0) throw damaged(TIFF, 'its palette is cut short');
  const palette = transpose(planes, 3, planes.length / 3);
  const full = palette.every((level) => level % 256 === 0) ? 0xff00 : 0xffff;
  return turnUpright(fromPalette(TIFF, { width, height, data }, depth, palette, full), orientation);
}

/** For each picture of the file, a function that decodes it. */
export function tiffPages(contents: Bytes): (() => Required<Raster>)[] {
  const bytes = checkBytes(contents);
  // The lowest bit of the subfile type marks a thumbnail.
  const pages = [...readDirectories(bytes)].filter(({ one }) => !(one('subfileType', 0) & 1));
  if (pages.length === 0) throw damaged(TIFF, 'no picture');
  return pages.map((page) => () => decodePage(bytes, page));
}

/**
 * Reads a grey, RGB or palette TIFF file. Unsigned samples are scaled to lie from 0 to 1, signed
 * ones from -1 to 1, and floats keep their values. Alpha is left out.
 */
export function decodeTiff(contents: Bytes, options: TiffOptions = {}): Required<Raster> {
  const { page } = checkOptions(options, ['page']);
  const pages = tiffPages(contents);
  if (page === undefined && pages.length > 1) {
    throw new FormatError(
      TIFF,
      'one picture',
      `${pages.length} pages`,
      'Choose one with `page`, from 0.',
    );
  }
  return pages[checkInteger('page', page ?? 0, { min: 0, below: pages.length })]();
}
