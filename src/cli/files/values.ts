// Passes over a picture's values.
import type { Numbers, Raster } from '../../core/types.js';
import type { Range } from '../../io/pictures/pixels.js';
import { affine, surveyLevels } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';

export interface Survey {
  /** The lowest and the highest value, 0 being counted among them. */
  low: number;
  high: number;
  /** The least magnitude above 0. */
  least: number;
  hasZero: boolean;
  allWhole: boolean;
}

export function survey(values: Numbers): Survey {
  return withScope((scope) => {
    const found = scope.allocate('f32', 5);
    surveyLevels(scope.copy('f32', values), found);
    const [low, high, least, zeros, fraction] = found.view();
    return { low, high, least, hasZero: zeros > 0, allWhole: fraction === 0 };
  });
}

/** Black and white in a picture that was read: 0 and 1, unless it is an array with other values. */
export function levelRange({ data }: Raster<Numbers>): Range {
  const { low, high, allWhole } = survey(data);
  const bytes = low === 0 && high > 1 && high <= 255 && allWhole;
  return [low, bytes ? 255 : Math.max(1, high)];
}

export function mapped(image: Raster, gain: number, offset: number): Raster {
  return withScope((scope) => {
    const values = scope.copy('f32', image.data);
    affine(values, gain, values, offset);
    return { ...image, data: values.read() };
  });
}

export function fromZeroToOne(image: Raster, [low, high]: Range): Raster {
  const span = high - low || 1;
  return mapped(image, 1 / span, -low / span);
}

/** A colour file with no colour in it is read as grey. This gives it back its channels. */
export function inColour<Data extends Numbers>(
  image: Required<Raster<Data>>,
): Required<Raster<Data | Float32Array>> {
  return image.channels === 1 ? { ...image, channels: 3, data: repeated(image.data, 3) } : image;
}

export function repeated(values: Numbers, times: number): Float32Array {
  const copies = new Float32Array(times * values.length);
  for (let copy = 0; copy < times; copy++) copies.set(values, copy * values.length);
  return copies;
}
