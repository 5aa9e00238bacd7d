import type { Raster } from '../../index.js';
import type { MotRow } from '../../io/mot.js';
import type { Range } from '../../io/pixels.js';

/** Red, green and blue for each id in turn. */
const COLOURS = [
  [1, 0.15, 0.15],
  [0.1, 1, 0.2],
  [1, 0.9, 0],
  [0, 0.8, 1],
  [1, 0.3, 1],
  [1, 0.55, 0],
];

/** A colour copy of a frame, from 0 to 1, with the outline of each box. */
export function drawBoxes(frame: Raster, [black, white]: Range, rows: MotRow[]): Required<Raster> {
  const { width, height, channels = 1 } = frame;
  const pixels = width * height;
  const data = new Float32Array(3 * pixels).map(
    (_, i) => (frame.data[channels === 3 ? i : i % pixels] - black) / (white - black || 1),
  );
  const thickness = Math.ceil(Math.max(width, height) / 400);
  for (const { id, box } of rows) {
    const [left, top] = [box.x, box.y].map((edge) => Math.max(0, Math.round(edge)));
    const right = Math.min(width, Math.round(box.x + box.width));
    const bottom = Math.min(height, Math.round(box.y + box.height));
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) {
        if (Math.min(x - left, right - 1 - x, y - top, bottom - 1 - y) >= thickness) continue;
        COLOURS[(id - 1) % COLOURS.length].forEach((level, channel) => {
          data[channel * pixels + y * width + x] = level;
        });
      }
    }
  }
  return { width, height, channels: 3, data };
}
