import { checkFinite, checkRaster } from '../core/check-arrays.js';
import { checkChoice, checkOptions } from '../core/check.js';
import type { Numbers, Raster } from '../core/types.js';
import { bytesOf, concatenate, tagBytes } from './bytes.js';
import { checkRange, toUnitRange, type Range } from './pixels.js';
import { TAGS } from './tiff-tags.js';
import { transpose } from './transpose.js';

export interface TiffWriteOptions {
  /** Bits in a sample: 8, 16 (the default), or 32 for floats. */
  depth?: 8 | 16 | 32;
  /** The values that become black and white, [0, 1] by default. Only floats may lie past them. */
  range?: Range;
}

const [SHORT, LONG, RATIONAL] = [3, 4, 5];

/** Where the parts of the file lie: values too long for their entries, the directory, the pixels. */
const [DEPTHS_AT, FORMATS_AT, RESOLUTION_AT, DIRECTORY_AT, PIXELS_AT] = [8, 16, 24, 32, 208];

/** Writes a grey or RGB picture as an uncompressed TIFF file. */
export function encodeTiff(image: Raster<Numbers>, options: TiffWriteOptions = {}): Uint8Array {
  const { depth = 16, range = [0, 1] } = checkOptions(options, ['depth', 'range']);
  checkChoice('depth', depth, [8, 16, 32]);
  const { width, height, channels, data } = checkRaster('image', image);
  checkChoice('image.channels', channels, [1, 3]);
  const unit = transpose(
    toUnitRange(data, checkRange('range', range), depth < 32),
    channels,
    width * height,
  );
  checkFinite('image.data', unit);
  const Levels = depth === 8 ? Uint8Array : Uint16Array;
  const pixels = bytesOf(
    depth === 32 ? unit : new Levels(unit.map((value) => Math.round(value * (2 ** depth - 1)))),
  );

  const format = depth === 32 ? 3 : 1;
  const entries = [
    [TAGS.width, LONG, 1, width],
    [TAGS.height, LONG, 1, height],
    [TAGS.depth, SHORT, channels, channels === 1 ? depth : DEPTHS_AT],
    [TAGS.compression, SHORT, 1, 1],
    [TAGS.photometric, SHORT, 1, channels === 1 ? 1 : 2],
    [TAGS.stripOffsets, LONG, 1, PIXELS_AT],
    [TAGS.samples, SHORT, 1, channels],
    [TAGS.rowsPerStrip, LONG, 1, height],
    [TAGS.stripBytes, LONG, 1, pixels.length],
    [TAGS.xResolution, RATIONAL, 1, RESOLUTION_AT],
    [TAGS.yResolution, RATIONAL, 1, RESOLUTION_AT],
    [TAGS.sampleFormat, SHORT, channels, channels === 1 ? format : FORMATS_AT],
  ];
  const head = new Uint8Array(PIXELS_AT);
  const put = (at: number, values: ArrayBufferView): void => head.set(bytesOf(values), at);
  put(0, tagBytes('II*\0'));
  put(4, Uint32Array.of(DIRECTORY_AT));
  put(DEPTHS_AT, new Uint16Array(3).fill(depth));
  put(FORMATS_AT, new Uint16Array(3).fill(format));
  put(RESOLUTION_AT, Uint32Array.of(72, 1));
  put(DIRECTORY_AT, Uint16Array.of(entries.length));
  put(
    DIRECTORY_AT + 2,
    Uint32Array.from(
      entries.flatMap(([tag, type, count, value]) => [tag | (type << 16), count, value]),
    ),
  );
  return concatenate([head, pixels]);
}
