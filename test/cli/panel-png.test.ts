import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { panelEncoder } from '../../src/cli/masks/panel-png.js';
import { fitPanel } from '../../src/cli/masks/panel.js';
import { Random } from '../../src/linalg/random.js';
import { encodePng } from '../../src/io/index.js';

test.each([
  [1, 1],
  [8, 1],
  [16, 1],
  [8, 3],
])('%i bits in %i channels hold what the drawn panel holds', (depth, channels) => {
  const random = new Random(depth + channels);
  const levels = { range: [-1, 1], depth };
  for (let round = 0; round < 20; round++) {
    const [width, height, scale] = [9, 5, 4].map((most) => 1 + random.below(most));
    const data = new Float32Array(width * height * channels).map(() => 2 * random.uniform() - 1);
    const size = {
      width: scale * width + random.below(5),
      height: scale * height + random.below(5),
    };
    const panel = fitPanel({ width, height }, size, scale);
    const drawn = new Float32Array(size.width * size.height * channels).map((_, i) => {
      const x = Math.floor(((i % size.width) - panel.x) / scale);
      const y = Math.floor(((Math.floor(i / size.width) % size.height) - panel.y) / scale);
      const channel = Math.floor(i / (size.width * size.height));
      const inside = x >= 0 && x < width && y >= 0 && y < height;
      return inside ? data[(channel * height + y) * width + x] : -1;
    });
    const encode = panelEncoder({ width, height, channels }, panel, levels);
    encode(data.map((value) => -value)); // An earlier mask must leave no trace.
    expect(decode(encode(data), { checkCrc: true })).toEqual(
      decode(encodePng({ ...size, channels, data: drawn }, levels)),
    );
  }
});
