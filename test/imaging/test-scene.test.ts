import { expect, test } from 'vitest';
import { testScene } from '../../src/index.js';
import { range } from '../support/arrays.js';

const stripes = (position, period) => Math.cos((2 * Math.PI * position) / period);
const distance = (across, down) => Math.sqrt(across * across + down * down);

/** The scene at one point, from the front to the back. */
function brightness(x, y) {
  const within = (left, top, right, bottom) => x >= left && x < right && y >= top && y < bottom;
  if (within(0.2, 0.55, 0.29, 0.64))
    return Math.min(Math.abs(x - 0.245), Math.abs(y - 0.595)) < 0.005 ? 0.9 : 0.15;
  if (within(0.36, 0.58, 0.44, 0.76)) return 0.25;
  if (within(0.15, 0.5, 0.5, 0.76)) return 0.88 - 0.4 * (x - 0.15);
  if (y < 0.5 && y > 0.33 + 0.8 * Math.abs(x - 0.325)) return 0.24 + 0.08 * stripes(y, 0.03);
  if (within(0.56, 0.67, 0.96, 0.78) && (stripes(x, 0.04) > 0.3 || Math.abs(y - 0.71) < 0.008))
    return 0.92;
  if (distance(x - 0.78, 0.8 * (y - 0.48)) < 0.09)
    return 0.16 + 0.08 * stripes(x + y, 0.05) * stripes(x - y, 0.05);
  if (within(0.77, 0.55, 0.795, 0.72)) return 0.1;
  if (y > 0.74 + 0.02 * Math.sin(7 * x)) return 0.45 + 0.12 * stripes((x - 0.5) / (y - 0.45), 0.16);
  if (y > 0.56 + 0.06 * Math.sin(5 * x + 1)) return 0.3 + 0.5 * (y - 0.5);
  const fromSun = distance(x - 0.66, y - 0.18);
  return fromSun < 0.07 ? 1 : 0.5 + 0.45 * y + 0.25 * Math.exp(-14 * (fromSun - 0.07));
}

// At 125x25, samples fall exactly on outlines.
test.each([...range(9).map((i) => [i + 1, 9 - i]), [125, 25], [50, 75], [128, 128]])(
  'each pixel of %dx%d is the mean of four samples of the formulas',
  (width, height) => {
    const errors = testScene({ width, height }).data.map((value, i) => {
      const samples = [0.25, 0.75].flatMap((down) =>
        [0.25, 0.75].map((across) =>
          brightness(((i % width) + across) / width, (Math.floor(i / width) + down) / height),
        ),
      );
      return Math.abs(value - samples.reduce((a, b) => a + b) / 4);
    });
    expect(Math.max(...errors)).toBeLessThan(1e-6);
  },
);
