// Orthonormal, periodic wavelet transforms that keep the shape of any input.
import { checkOptions } from '../core/check.js';
import type { FloatsFor, Numbers, Raster } from '../core/types.js';
import {
  rasterPlanes,
  shapeOf,
  signalPlanes,
  transformReal,
  type Planes,
  type RasterOptions,
  type RealPlanner,
  type SignalOptions,
} from './planes.js';
import type { Direction } from './plans.js';
import { planDwt2, WAVELET_OPTIONS, type WaveletOptions } from './wavelet-plan.js';

function transform<Input>(
  direction: Direction,
  input: Planes,
  options: WaveletOptions & { out?: unknown },
): FloatsFor<Input> {
  const { out } = checkOptions(options, [...WAVELET_OPTIONS, 'out']);
  const planner: RealPlanner = (scope, precision, width, height) =>
    planDwt2(scope, precision, width, height, options);
  return transformReal<Input>(planner, direction, input, out);
}

/** The wavelet coefficients of a signal: the approximation, then the details from coarse to fine. */
export function dwt<Input extends Numbers>(
  signal: Input,
  options: WaveletOptions & SignalOptions<FloatsFor<Input>> = {},
): FloatsFor<Input> {
  return transform<Input>('forward', signalPlanes('signal', signal), options);
}

/** The inverse of `dwt` with the same options, which is also its transpose. */
export function idwt<Input extends Numbers>(
  coefficients: Input,
  options: WaveletOptions & SignalOptions<FloatsFor<Input>> = {},
): FloatsFor<Input> {
  return transform<Input>('inverse', signalPlanes('coefficients', coefficients), options);
}

/** The wavelet coefficients of each channel, in the nested boxes that `waveletSubbands` lists. */
export function dwt2<Input extends Numbers>(
  image: Raster<Input>,
  options: WaveletOptions & RasterOptions<FloatsFor<Input>> = {},
): Raster<FloatsFor<Input>> {
  const input = rasterPlanes('image', image);
  return { ...shapeOf(input), data: transform<Input>('forward', input, options) };
}

/** The inverse of `dwt2` with the same options. */
export function idwt2<Input extends Numbers>(
  coefficients: Raster<Input>,
  options: WaveletOptions & RasterOptions<FloatsFor<Input>> = {},
): Raster<FloatsFor<Input>> {
  const input = rasterPlanes('coefficients', coefficients);
  return { ...shapeOf(input), data: transform<Input>('inverse', input, options) };
}
