import { checkFinite, checkRaster } from '../core/check-arrays.js';
import type { Numbers, Raster } from '../core/types.js';
import type { Range } from './pixels.js';

/** The share of the values that is given up at each end. */
const CLIPPED = 0.005;

/** More values than this add nothing to the estimate of a quantile. */
const SAMPLES = 2 ** 16;

/**
 * The values to show as black and white when a picture's units are arbitrary, as those of a real
 * capture are. A few outlying pixels do not change it, and all channels share it.
 *
 * @example
 * const png = encodePng(image, { range: visibleRange(image) });
 */
export function visibleRange(image: Raster<Numbers>): Range {
  const { data } = checkRaster('image', image);
  checkFinite('image.data', data);
  // Steps of the golden ratio fall in with no period of the picture.
  const sample =
    data.length <= SAMPLES
      ? new Float64Array(data)
      : new Float64Array(SAMPLES).map(
          (_, i) => data[Math.floor(((i * 0.6180339887498949) % 1) * data.length)],
        );
  sample.sort();
  const skip = Math.floor(CLIPPED * sample.length);
  let [low, high] = [sample[skip], sample[sample.length - 1 - skip]];
  if (low < high) return [low, high];

  // All that there is to see is in the outliers. A flat picture becomes mid-grey.
  for (const value of data) [low, high] = [Math.min(low, value), Math.max(high, value)];
  const margin = low < high ? 0 : Math.abs(low) || 1;
  return [low - margin, high + margin];
}
