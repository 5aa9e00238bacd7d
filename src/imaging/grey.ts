import { checkRaster, checkSameSize } from '../core/check-arrays.js';
import type { Numbers, Precision, Raster, Size } from '../core/types.js';
import type { Floats, Pixels, ViewOf } from '../wasm/array.js';
import { combine } from '../wasm/kernels.js';
import { withScope, type Scope } from '../wasm/scope.js';

/** Puts the mean of two or more planes in `out`, which may be the first of them. */
function averagePlanes(out: Floats, planes: Floats): void {
  for (let seen = 1; seen * out.length < planes.length; seen++) {
    const mean = seen === 1 ? planes.part(0, out.length) : out;
    combine(out, seen / (seen + 1), mean, 1 / (seen + 1), planes.part(seen, out.length));
  }
}

/** The mean of the channels that `values` holds one after another. */
export function meanOfChannels<P extends Precision>(
  precision: P,
  values: Numbers,
  channels: number,
): ViewOf<P> {
  return withScope((scope) => {
    const planes = scope.copy(precision, values);
    const grey = planes.part(0, values.length / channels);
    averagePlanes(grey, planes);
    return grey.read();
  });
}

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
  const grey = out ?? planes.part(0, width * height);
  averagePlanes(grey, planes);
  return grey;
}
