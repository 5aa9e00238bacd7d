// The orthonormal discrete cosine transform of type II, as SciPy's with norm='ortho'.
import { checkOptions } from '../core/check.js';
import type { FloatsFor, Numbers, Raster } from '../core/types.js';
import {
  rasterPlanes,
  shapeOf,
  signalPlanes,
  transformReal,
  type Planes,
  type RasterOptions,
  type SignalOptions,
} from './planes.js';
import { planDct2, type Direction } from './plans.js';

function transform<Input>(
  direction: Direction,
  input: Planes,
  options: { out?: unknown },
): FloatsFor<Input> {
  return transformReal<Input>(planDct2, direction, input, checkOptions(options, ['out']).out);
}

/** C[k] = √(2/n)·Σⱼ x[j]·cos(πk(2j + 1)/2n), with √(1/n) for k = 0. Any length will do. */
export function dct<Input extends Numbers>(
  signal: Input,
  options: SignalOptions<FloatsFor<Input>> = {},
): FloatsFor<Input> {
  return transform<Input>('forward', signalPlanes('signal', signal), options);
}

/** The inverse of `dct`, which is also its transpose. */
export function idct<Input extends Numbers>(
  coefficients: Input,
  options: SignalOptions<FloatsFor<Input>> = {},
): FloatsFor<Input> {
  return transform<Input>('inverse', signalPlanes('coefficients', coefficients), options);
}

/** `dct` along the rows and the columns of each channel. */
export function dct2<Input extends Numbers>(
  image: Raster<Input>,
  options: RasterOptions<FloatsFor<Input>> = {},
): Raster<FloatsFor<Input>> {
  const input = rasterPlanes('image', image);
  return { ...shapeOf(input), data: transform<Input>('forward', input, options) };
}

/** The inverse of `dct2`. */
export function idct2<Input extends Numbers>(
  coefficients: Raster<Input>,
  options: RasterOptions<FloatsFor<Input>> = {},
): Raster<FloatsFor<Input>> {
  const input = rasterPlanes('coefficients', coefficients);
  return { ...shapeOf(input), data: transform<Input>('inverse', input, options) };
}
