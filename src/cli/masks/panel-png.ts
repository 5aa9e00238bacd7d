// The PNG of a mask on its panel. Most rows repeat the one above, which PNG can say in one byte and
// a row of zeros. So the panel is never drawn, and is many times quicker than any picture to write.
import type { Raster } from '../../core/types.js';
import { bytesOf } from '../../io/bytes.js';
import { packRows } from '../../io/pictures/bits.js';
import { toSamples, type Range } from '../../io/pictures/pixels.js';
import { pngOfRows } from '../../io/pictures/png-writer.js';
import { enlargeRow, type Panel } from './panel.js';

export interface PngLevels {
  range: Range;
  depth: 1 | 8 | 16;
}

/** The filter that stores a row's difference from the row above. */
const UP = 2;

/** Gives a function from a mask to its PNG. All masks must have this size and these channels. */
export function panelEncoder(
  { width, height, channels = 1 }: Omit<Raster, 'data'>,
  panel: Panel,
  { range, depth }: PngLevels,
): (data: Float32Array) => Uint8Array {
  const Samples = depth === 16 ? Uint16Array : Uint8Array;
  // Each row follows the byte that names its filter. A row of zeros is black.
  const stride = 1 + Math.ceil((panel.width * channels * depth) / 8);
  const rows = new Uint8Array(stride * panel.height);
  for (let row = 0; row < height * panel.scale; row++)
    if (row % panel.scale > 0) rows[(panel.y + row) * stride] = UP;
  const line = new Samples(panel.width * channels);
  const [bytes, length] = [bytesOf(line), width * channels];
  // Only where a pixel is one byte are its repeats runs of bytes.
  const runsOnly = depth * channels === 8;

  return (data) => {
    const mask = { width, height, channels, data };
    const samples = toSamples<Uint8Array | Uint16Array>(mask, range, Samples, depth).data;
    if (depth === 16) Buffer.from(samples.buffer).swap16();
    for (let row = 0; row < height; row++) {
      const values = samples.subarray(row * length, (row + 1) * length);
      enlargeRow(line, panel.x * channels, values, panel.scale, channels);
      const start = (panel.y + panel.scale * row) * stride;
      rows.set(depth === 1 ? packRows(bytes, panel.width) : bytes, start + 1);
    }
    return pngOfRows({ width: panel.width, height: panel.height, channels }, depth, rows, runsOnly);
  };
}
