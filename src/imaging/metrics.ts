// How near a picture is to a reference. Nothing is clipped or aligned first.
import { checkRaster } from '../core/check-arrays.js';
import { checkNumber, checkOptions } from '../core/check.js';
import { ArgumentRangeError, NumericalError } from '../core/errors.js';
import type { Numbers, Raster } from '../core/types.js';
import { rescale } from '../linalg/vector.js';
import { combine, multiply, similarityOfWindows, weightedWindows } from '../wasm/kernels.js';
import { withScope } from '../wasm/scope.js';
import { errorLevels } from './error-levels.js';
import { gaussianTaps } from './gaussian-taps.js';

/** The options of {@link psnr} and {@link ssim}. */
export interface PeakOptions {
  /** The value of white: 1 if left out, 255 for 8-bit grey levels. */
  peak?: number;
}

function checkPeak(options: PeakOptions): number {
  return checkNumber('peak', checkOptions(options, ['peak']).peak ?? 1, { above: 0 });
}

function checkPair(image: Raster<Numbers>, reference: Raster<Numbers>): void {
  const [shape, expected] = [checkRaster('image', image), checkRaster('reference', reference)].map(
    ({ width, height, channels }) =>
      `${width}x${height} with ${channels} channel${channels === 1 ? '' : 's'}`,
  );
  if (shape !== expected)
    throw new ArgumentRangeError('image', `the reference's shape, ${expected}`, shape);
}

const NAMES = ['image.data', 'reference.data'] as const;

/** Peak signal-to-noise ratio in dB; Infinity for equal pictures. */
export function psnr(
  image: Raster<Numbers>,
  reference: Raster<Numbers>,
  options: PeakOptions = {},
): number {
  checkPair(image, reference);
  const { error } = errorLevels(image.data, reference.data, NAMES);
  return 20 * Math.log10(checkPeak(options)) + 10 * Math.log10(image.data.length) - error;
}

/** 20·log₁₀(|reference| / |image − reference|) in dB; Infinity for equal pictures. */
export function snr(image: Raster<Numbers>, reference: Raster<Numbers>): number {
  checkPair(image, reference);
  return errorLevels(image.data, reference.data, NAMES).ratio;
}

/** A Gaussian of standard deviation 1.5 on 11 taps, or on as many as fit. */
function windowFor(length: number): number[] {
  return gaussianTaps(Math.min(11, length), 1.5);
}

/** The mean structural similarity of Wang and others (2004), over every window inside the picture. */
export function ssim(
  image: Raster<Numbers>,
  reference: Raster<Numbers>,
  options: PeakOptions = {},
): number {
  const peak = checkPeak(options);
  checkPair(image, reference);
  return withScope((scope) => {
    const [first, second] = [image, reference].map(({ data }, i) =>
      scope.input(NAMES[i], 'f64', data),
    );
    for (const values of [first, second]) rescale(values, 1 / peak, values);
    const { width, height, channels = 1 } = image;
    const [across, down] = [width, height].map((length) => scope.copy('f64', windowFor(length)));
    const [columns, rows] = [width - across.length + 1, height - down.length + 1];
    const pixels = width * height;
    const [product, square, line] = [pixels, pixels, width].map((n) => scope.allocate('f64', n));
    const moments = [0, 1, 2, 3].map(() => scope.allocate('f64', columns));

    let total = 0;
    for (let channel = 0; channel < channels; channel++) {
      const [a, b] = [first, second].map((values) => values.part(channel, pixels));
      multiply(square, a, a);
      multiply(product, b, b);
      combine(square, 1, square, 1, product);
      multiply(product, a, b);
      for (let top = 0; top < rows; top++) {
        [a, b, square, product].forEach((plane, moment) => {
          weightedWindows(line, plane.subarray(top * width), width, down, down.length);
          weightedWindows(moments[moment], line, 1, across, across.length);
        });
        total += similarityOfWindows(moments[0], moments[1], moments[2], moments[3]);
      }
    }
    if (!Number.isFinite(total))
      throw new NumericalError('peak', "a value near the pictures' white", String(peak));
    return total / (channels * rows * columns);
  });
}
