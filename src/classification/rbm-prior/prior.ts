// What is known of a kind of picture: which pixels are lit together, and how bright they then are.
import { checkSize } from '../../core/check-arrays.js';
import { checkChoice, checkList, checkNumber, checkObject } from '../../core/check.js';
import { ArgumentRangeError } from '../../core/errors.js';
import { evenSampleOf, meanOf, varianceOf } from '../../core/statistics.js';
import type { Numbers, Raster } from '../../core/types.js';
import { rescale } from '../../linalg/vector.js';
import {
  checkComponents,
  type MixturePrior,
} from '../../solvers/message-passing/priors/mixture-prior.js';
import { maxAbs } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';
import type { BoltzmannMachine } from '../boltzmann/machine.js';
import { trainRbm, type RbmOptions } from '../boltzmann/train.js';
import { checkMachine } from '../boltzmann/use.js';
import { checkKind } from '../check-model.js';
import { loadPictures } from '../inputs/examples.js';

/** A trained prior, as plain data. */
export interface RbmPrior {
  /** Tells it from other models. */
  kind: 'rbm-prior';
  /** Of its pictures, in pixels. */
  width: number;
  /** Of its pictures, in pixels. */
  height: number;
  /** It has a binary visible unit for each pixel, which is on if the pixel is lit. */
  machine: BoltzmannMachine;
  /** The values of pixels, as shares of the largest: the first component is dark, the others lit. */
  components: Required<MixturePrior['components'][number]>[];
}

/** The options of `trainRbmPrior`. */
export type RbmPriorOptions = Omit<RbmOptions, 'visible'>;

/** The least value is the pictures' background if this share of the pixels has it. */
const BACKGROUND_SHARE = 0.25;

/** The lit values are cut into this many equal parts, with a Gaussian for each. */
const LIT_COMPONENTS = 3;

/** About so many pixels are sorted to find those. */
const SAMPLE = 2 ** 18;

/** A lit component is at least this wide, so that it can follow a scene of another brightness. */
const LEAST_STD = 0.1;

/** The value above which a pixel is lit, and the components on either side of it. */
function fitValues(pixels: Float32Array): { threshold: number } & Pick<RbmPrior, 'components'> {
  // Steps of the golden ratio fall in with no period of the pictures.
  const sorted = (
    pixels.length <= SAMPLE ? new Float64Array(pixels) : evenSampleOf(pixels, SAMPLE)
  ).sort();
  const { length } = sorted;
  if (sorted[0] === sorted[length - 1])
    throw new ArgumentRangeError('images', 'pictures with some detail', 'one value throughout');
  const onBackground = sorted[Math.floor(BACKGROUND_SHARE * length)] === sorted[0];
  const threshold = onBackground ? sorted[0] : meanOf(sorted);
  const dark = sorted.findIndex((value) => value > threshold);
  const parts = Math.min(LIT_COMPONENTS, length - dark);
  const edges = Array.from(
    { length: parts + 1 },
    (_, k) => dark + Math.floor((k * (length - dark)) / parts),
  );
  const components = edges.map((end, k) => {
    const values = sorted.subarray(k === 0 ? 0 : edges[k - 1], end);
    const std = Math.max(Math.sqrt(varianceOf(values)), k === 0 ? 0 : LEAST_STD);
    return { weight: values.length / length, mean: meanOf(values), std };
  });
  return { threshold, components };
}

/**
 * Learns a prior for `reconstructWithRbm` from grey pictures of one kind and size. It suits objects
 * on a plain dark background. The options are those of `trainRbm`.
 */
export function trainRbmPrior(
  images: readonly Raster<Numbers>[],
  options: RbmPriorOptions = {},
): RbmPrior {
  checkChoice('visible', (checkObject('options', options) as RbmOptions).visible ?? 'binary', [
    'binary',
  ]);
  const { width, height, data } = withScope((scope) => {
    const { pictures, ...shape } = loadPictures(scope, images, { channels: 1 });
    rescale(pictures.data, 1 / (maxAbs(pictures.data) || 1), pictures.data);
    return { ...shape, data: pictures.data.read() };
  });
  const { threshold, components } = fitValues(data);
  for (let i = 0; i < data.length; i++) data[i] = Number(data[i] > threshold);
  const machine = trainRbm({ rows: images.length, cols: width * height, data }, options);
  return { kind: 'rbm-prior', width, height, machine, components };
}

/** A checked copy of a prior. */
export function checkRbmPrior(prior: RbmPrior): RbmPrior {
  const { width, height } = checkKind('prior', prior, 'rbm-prior');
  const machine = checkMachine('prior.machine', prior.machine);
  checkChoice('prior.machine.visible', machine.visible, ['binary']);
  checkList('prior.machine.weights', machine.weights, { length: 1 });
  checkChoice('prior.machine.weights[0].rows', machine.weights[0].rows, [
    checkSize(width, height, 'prior.'),
  ]);
  const components = checkComponents('prior.components', prior.components);
  checkNumber('prior.components[0].weight', prior.components[0].weight, { above: 0 });
  checkNumber('prior.components.length', components.length, { min: 2 });
  return { kind: 'rbm-prior', width, height, machine, components };
}
