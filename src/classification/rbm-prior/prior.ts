// What is known of a kind of picture: which pixels are lit together, and how bright they then are.
import { checkSize } from '../../core/check-arrays.js';
import { checkChoice, checkList, checkNumber, checkObject } from '../../core/check.js';
import { ArgumentRangeError } from '../../core/errors.js';
import { evenSampleOf, meanOf, varianceOf } from '../../core/statistics.js';
import type { Numbers, Raster } from '../../core/types.js';
import { mean, rescale, standardDeviation } from '../../linalg/vector.js';
import {
  checkComponents,
  type MixturePrior,
} from '../../solvers/message-passing/priors/mixture-prior.js';
import type { Pixels } from '../../wasm/array.js';
import { affine, maxAbs, splitAbove } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { checkMachine } from '../boltzmann/check.js';
import type { BoltzmannMachine } from '../boltzmann/machine.js';
import { trainRbm, type RbmOptions } from '../boltzmann/train.js';
import { checkKind } from '../inputs/check-parts.js';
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

/** The most values that are sorted to find the background, or those parts. */
const SAMPLE = 4096;

/** A lit component is at least this wide, so that it can follow a scene of another brightness. */
const LEAST_STD = 0.1;

function sortedSample(values: Pixels): Float64Array {
  const view = values.view();
  return (view.length <= SAMPLE ? new Float64Array(view) : evenSampleOf(view, SAMPLE)).sort();
}

/** Turns pixels into 1 if they are lit and otherwise 0, and gives the components of their values. */
function markLit(scope: Scope, pixels: Pixels): RbmPrior['components'] {
  const sample = sortedSample(pixels);
  const [least, low, most] = [
    0,
    Math.floor(BACKGROUND_SHARE * sample.length),
    sample.length - 1,
  ].map((at) => sample[at]);
  const values = scope.allocate('f32', pixels.length);
  const count = splitAbove(pixels, low === least && most > least ? least : mean(pixels), values);
  if (count === 0 || count === pixels.length)
    throw new ArgumentRangeError('images', 'pictures with some detail', 'one value throughout');

  const [lit, dark] = [sortedSample(values.subarray(0, count)), values.subarray(count)];
  // Measured from one of its values, a plain background has no spread even in rounding.
  const base = dark.view()[0];
  affine(dark, 1, dark, -base);
  const share = count / pixels.length;
  const parts = Math.min(LIT_COMPONENTS, lit.length);
  const edge = (k: number): number => Math.floor((k * lit.length) / parts);
  return [
    { weight: 1 - share, mean: base + mean(dark), std: standardDeviation(dark) },
    ...Array.from({ length: parts }, (_, k) => {
      const part = lit.subarray(edge(k), edge(k + 1));
      const std = Math.max(Math.sqrt(varianceOf(part)), LEAST_STD);
      return { weight: (share * part.length) / lit.length, mean: meanOf(part), std };
    }),
  ];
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
  const { width, height, components, data } = withScope((scope) => {
    const { pictures, ...shape } = loadPictures(scope, images, { channels: 1 });
    rescale(pictures.data, 1 / (maxAbs(pictures.data) || 1), pictures.data);
    return { ...shape, components: markLit(scope, pictures.data), data: pictures.data.read() };
  });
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
