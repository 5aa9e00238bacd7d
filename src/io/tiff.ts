import { checkInteger, checkOptions } from '../core/check.js';
import { FormatError } from '../core/errors.js';
import { checkLimit, LIMITS } from '../core/limits.js';
import type { Raster } from '../core/types.js';
import { checkBytes, damaged, take, type Bytes } from './bytes.js';
import { isStoredType, readElements, type StoredType } from './elements.js';
import { zerosLike, type TypedNumbers } from './nd-array.js';
import { turnUpright } from './orientation.js';
import { applyPalette, checkClaimedSize, fromSamples, unpackBits } from './pixels.js';
import { accumulateRows, unpackBlock } from './tiff-compression.js';
import { readDirectories, TIFF, type Directory } from './tiff-tags.js';
import { transpose } from './transpose.js';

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

/** The samples of one strip or tile. */
function readBlock(
  page: Directory,
  packed: Uint8Array,
  { depth, type }: Samples,
  width: number,
  height: number,
  stride: number,
): TypedNumbers {
  const perRow = width * stride;
  const rowBytes = Math.ceil((perRow * depth) / 8);
  const compression = page.one('compression', 1);
  const bytes = unpackBlock(compression, packed, rowBytes * height);
  if (depth < 8) return unpackBits(bytes, depth, perRow, height);
  const predictor = compression === 1 || compression === 32773 ? 1 : page.one('predictor', 1);
  if (predictor === 3) {
    // A row holds the highest byte of every float, then the next byte of each, and so on.
    accumulateRows(bytes, rowBytes, stride);
    return readElements(transpose(bytes, depth / 8, perRow), type, false);
  }
  if (predictor !== 1 && (predictor !== 2 || type.startsWith('float'))) {
    throw new FormatError(TIFF, 'a usual predictor', `number ${predictor} for ${type}`);
  }
  const samples = readElements(bytes, type, page.little);
  if (predictor === 2) accumulateRows(samples, perRow, stride);
  return samples;
}

/** Joins the strips or tiles, of all channels together or of one at a time, as interleaved samples. */
function readSamples(
  bytes: Uint8Array,
  page: Directory,
  samples: Samples,
  width: number,
  height: number,
): TypedNumbers {
  const tiled = page.all('tileWidth').length > 0;
  const blockWidth = page.one('tileWidth', width);
  const blockHeight = tiled
    ? page.one('tileHeight', 0)
    : Math.min(page.one('rowsPerStrip', height), height);
  const [offsets, sizes] = [
    page.all(tiled ? 'tileOffsets' : 'stripOffsets'),
    page.all(tiled ? 'tileBytes' : 'stripBytes'),
  ];
  const perPixel = page.one('samples', 1);
  const [planes, stride] = page.one('planar', 1) === 2 ? [perPixel, 1] : [1, perPixel];
  const blocks = planes * Math.ceil(width / blockWidth) * Math.ceil(height / blockHeight);
  if (perPixel < 1 || offsets.length !== blocks || sizes.length !== blocks)
    throw damaged(TIFF, 'its strips do not cover the picture');
  const covered = tiled ? blocks * blockWidth * blockHeight * stride : width * height * perPixel;
  checkLimit(TIFF, covered, LIMITS.values, 'values');

  let whole: TypedNumbers | undefined;
  for (let plane = 0, block = 0; plane < planes; plane++) {
    for (let top = 0; top < height; top += blockHeight) {
      const rows = Math.min(blockHeight, height - top);
      for (let left = 0; left < width; left += blockWidth, block++) {
        const packed = take(TIFF, bytes, offsets[block], sizes[block]);
        const part = readBlock(
          page,
          packed,
          samples,
          blockWidth,
          tiled ? blockHeight : rows,
          stride,
        );
        whole ??= zerosLike(part, width * height * perPixel);
        const count = Math.min(blockWidth, width - left) * stride;
        for (let y = 0; y < rows; y++) {
          const [from, to] = [
            y * blockWidth * stride,
            ((top + y) * width + left) * perPixel + plane,
          ];
          for (let i = 0; i < count; i++) whole[to + i * planes] = part[from + i];
        }
      }
    }
  }
  return whole as TypedNumbers;
}

function choosePage(bytes: Uint8Array, page?: number): Directory {
  // The lowest bit of the subfile type marks a thumbnail.
  const pages = [...readDirectories(bytes)].filter(({ one }) => !(one('subfileType', 0) & 1));
  if (pages.length === 0) throw damaged(TIFF, 'no picture');
  if (page === undefined && pages.length > 1) {
    throw new FormatError(
      TIFF,
      'one picture',
      `${pages.length} pages`,
      'Choose one with `page`, from 0.',
    );
  }
  return pages[checkInteger('page', page ?? 0, { min: 0, below: pages.length })];
}

/**
 * Reads a grey, RGB or palette TIFF file. Unsigned samples are scaled to lie from 0 to 1, signed
 * ones from -1 to 1, and floats keep their values. Alpha is left out.
 */
export function decodeTiff(contents: Bytes, options: TiffOptions = {}): Required<Raster> {
  const bytes = checkBytes(contents);
  const page = choosePage(bytes, checkOptions(options, ['page']).page);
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
  if (page.one('fillOrder', 1) !== 1)
    throw new FormatError(TIFF, 'the highest bit first', 'the lowest');

  const samples = sampleType(page);
  const { depth, type } = samples;
  const data = readSamples(bytes, page, samples, width, height);
  const white = type.startsWith('float')
    ? 1
    : type.startsWith('int')
      ? 2 ** (depth - 1)
      : 2 ** depth - 1;
  if (colours === WHITE_IS_ZERO) for (let i = 0; i < data.length; i++) data[i] = white - data[i];
  // Extra samples are further channels, unless they are marked as alpha.
  const channels = perPixel - page.all('extraSamples').filter((meaning) => meaning > 0).length;
  if (channels < 1) throw damaged(TIFF, 'only alpha');
  const palette = page.all('palette');
  const image =
    colours === PALETTE
      ? fromSamples(
          {
            width,
            height,
            channels: 3,
            data: applyPalette(TIFF, data, transpose(palette, 3, Math.floor(palette.length / 3))),
          },
          palette.every((level) => level % 256 === 0) ? 0xff00 : 0xffff,
        )
      : fromSamples({ width, height, channels: colours === RGB ? 3 : channels, data }, white);
  return turnUpright(image, page.one('orientation', 1));
}
