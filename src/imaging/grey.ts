import { checkRaster, checkSameSize } from '../core/check-arrays.js';
import type { Numbers, Raster, Size } from '../core/types.js';
import type { Pixels } from '../wasm/array.js';
import { combine } from '../wasm/kernels.js';
import type { Scope } from '../wasm/scope.js';

/** The mean of the channels of the argument `name`, a picture that must have this `size`. */
export function inputGrey(
  scope: Scope,
  name: string,
  image: Raster<Numbers>,
  size: Size,
  out?: Pixels,
): Pixels {
  const { width, height, channels, data } = checkRaster(name, image);
  checkSameSize(name, image, size);
  const planes = scope.input(`${name}.data`, 'f32', data, channels === 1 ? out : undefined);
  const first = planes.part(0, width * height);
  const grey = out ?? first;
  for (let seen = 1; seen < channels; seen++) {
    const [mean, next] = [seen === 1 ? first : grey, planes.part(seen, grey.length)];
    combine(grey, seen / (seen + 1), mean, 1 / (seen + 1), next);
  }
  return grey;
}
