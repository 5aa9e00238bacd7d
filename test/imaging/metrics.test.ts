import { expect, test } from 'vitest';
import { psnr, snr, ssim } from '../../src/index.js';
import peers from './fixtures/peers.json';

const raster = (value) => ({
  width: 23,
  height: 17,
  data: Float64Array.from({ length: 23 * 17 }, (_, i) => value(i)),
});
const reference = raster((i) => 0.5 + 0.4 * Math.sin(i / 7));
const image = raster((i) => 0.9 * reference.data[i] + 0.1 * Math.cos(i * i));

test.each([1, 255, 1e-200, 1e200])(
  'PSNR and SSIM agree with scikit-image at a peak of %d',
  (peak) => {
    const [a, b] = [image, reference].map(({ data }) => raster((i) => peak * data[i]));
    expect(psnr(a, b, { peak })).toBeCloseTo(peers.psnr, 9);
    expect(ssim(a, b, { peak })).toBeCloseTo(peers.ssim, 9);
  },
);

test('an error of a tenth of the signal is 20 dB', () => {
  expect(
    snr(
      raster((i) => 1.1 * reference.data[i]),
      reference,
    ),
  ).toBeCloseTo(20, 9);
});

test('equal pictures score perfectly, however small', () => {
  const black = { width: 2, height: 1, data: [0, 0] };
  for (const same of [image, black]) {
    expect([psnr(same, same), snr(same, same)]).toEqual([Infinity, Infinity]);
    expect(ssim(same, same)).toBeCloseTo(1, 12);
  }
});

test('SSIM is the mean over the channels', () => {
  const stack = (a, b) => ({ ...a, channels: 2, data: [...a.data, ...b.data] });
  expect(ssim(stack(image, reference), stack(reference, reference))).toBeCloseTo(
    (peers.ssim + 1) / 2,
    9,
  );
});

test('pictures of different shapes are refused', () => {
  expect(() => psnr({ ...image, width: 17, height: 23 }, reference)).toThrow(
    "image: expected the reference's shape, 23x17",
  );
  expect(() =>
    ssim(
      raster(() => NaN),
      reference,
    ),
  ).toThrow('image.data[0]');
});

test('SSIM refuses values whose squares overflow, and never gives NaN', () => {
  const huge = raster((i) => 1e200 * image.data[i]);
  expect(() => ssim(huge, reference)).toThrow(/peak: expected a value near/);
});
