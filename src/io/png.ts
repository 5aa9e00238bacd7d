// fast-png inflates without a bound, pads missing rows with black, and scrambles interlaced
// pictures of under 8 bits. So the rows are unpacked here, and it gets them a plain pass at a time.
import { decode } from 'fast-png';
import { zlibSync } from 'fflate';
import type { Raster } from '../core/types.js';
import { checkBytes, damaged, parsing, type Bytes } from './bytes.js';
import { unzlib } from './inflate.js';
import { zerosLike, type TypedNumbers } from './nd-array.js';
import { applyPalette, checkClaimedSize, fromSamples, unpackBits } from './pixels.js';
import { COLOUR, joinPng, PNG, splitPng, type PngParts } from './png-chunks.js';

const LAYOUTS = {
  [COLOUR.grey]: { samples: 1, depths: [1, 2, 4, 8, 16] },
  [COLOUR.palette]: { samples: 1, depths: [1, 2, 4, 8] },
  [COLOUR.greyAlpha]: { samples: 2, depths: [8, 16] },
  [COLOUR.rgb]: { samples: 3, depths: [8, 16] },
  [COLOUR.rgbAlpha]: { samples: 4, depths: [8, 16] },
};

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

function readSamples(png: PngParts, perPixel: number): TypedNumbers {
  const passes = (png.interlaced ? ADAM7 : ONE_PASS)
    .map(([left, top, across, down]) => {
      const width = Math.ceil((png.width - left) / across);
      const height = Math.ceil((png.height - top) / down);
      const length = height * (1 + Math.ceil((width * perPixel * png.depth) / 8));
      return { left, top, across, down, width, height, length };
    })
    .filter(({ width, height }) => width > 0 && height > 0);
  let rows = unzlib(
    PNG,
    png.packed,
    passes.reduce((total, { length }) => total + length, 0),
  );

  let whole: TypedNumbers | undefined;
  for (const { left, top, across, down, width, height, length } of passes) {
    const plain = joinPng(
      { ...png, width, height },
      zlibSync(rows.subarray(0, length), { level: 0 }),
    );
    rows = rows.subarray(length);
    const data = parsing(PNG, () => decode(plain).data as Uint8Array | Uint16Array);
    const samples = png.depth < 8 ? unpackBits(data, png.depth, width, height) : data;
    if (!png.interlaced) return samples;
    whole ??= zerosLike(samples, png.width * png.height * perPixel);
    for (let y = 0, from = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        const to = ((top + y * down) * png.width + left + x * across) * perPixel;
        for (let sample = 0; sample < perPixel; sample++) whole[to + sample] = samples[from++];
      }
    }
  }
  return whole as TypedNumbers;
}

/** Reads a PNG file of any depth as a grey or RGB picture from 0 to 1. Alpha is left out. */
export function decodePng(bytes: Bytes): Required<Raster> {
  const png = splitPng(checkBytes(bytes));
  const { width, height, depth, colour } = png;
  checkClaimedSize(PNG, width, height);
  if (!LAYOUTS[colour]?.depths.includes(depth))
    throw damaged(PNG, `${depth} bits with colour type ${colour}`);
  const perPixel = LAYOUTS[colour].samples;
  const data = readSamples(png, perPixel);
  return colour === COLOUR.palette
    ? fromSamples({ width, height, channels: 3, data: applyPalette(PNG, data, png.palette) }, 255)
    : fromSamples({ width, height, channels: perPixel < 3 ? 1 : 3, data }, 2 ** depth - 1);
}
