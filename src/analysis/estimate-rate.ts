// How many readings an example needs: by the error bound, and by trying.
import { createCamera } from '../camera/index.js';
import { checkEither, checkNumber } from '../core/check.js';
import { ArgumentTypeError } from '../core/errors.js';
import {
  runMethod,
  runMethodAsync,
  runSteps,
  type AsyncRunOptions,
  type RunOptions,
  type Steps,
} from '../core/iteration.js';
import { checkSeed, Random } from '../linalg/random.js';
import type { Numbers, Raster } from '../core/types.js';
import { reconstruct, type PeakOptions, type ReconstructOptions } from '../imaging/index.js';
import { compose, dctOperator, selectionOperator } from '../operators/index.js';
import { basisPursuit } from '../solvers/index.js';
import { boundAt, decayOf, isPicture, type Decay, type Example } from './error-bound.js';
import { modulationErrorRatio } from './error-ratio.js';

/** Give `error` or `psnr`. `quality` is that of a picture's trial reconstructions. */
export interface RateOptions extends PeakOptions, Pick<ReconstructOptions, 'quality'> {
  /** The most that ‖estimate − example‖/‖example‖ may be. */
  error?: number;
  /** The least PSNR, in dB. */
  psnr?: number;
  /** Chooses the masks of the trials. */
  seed?: number;
}

/** How many readings a scene like the example needs, from {@link estimateRate}. */
export interface RateEstimate {
  /** The least rate at which a trial on the example met the goal; 1 if none did. */
  rate: number;
  /** The same as a number of patterns. */
  count: number;
  /** The relative error of that trial. */
  error: number;
  /** The rate from which `errorBound` meets the goal, for any signal that is as compressible. */
  safeRate: number;
}

const OPTIONS = ['error', 'psnr', 'peak', 'quality', 'seed'] as const;

/** A search ends once its two counts are within this ratio. */
const RESOLUTION = 1.02;

/** Senses the example with so many patterns, and returns the relative error of its recovery. */
type Trial = (count: number) => number;

function relativeError(truth: Numbers, estimate: Numbers): number {
  return 10 ** (-modulationErrorRatio(truth, estimate) / 20);
}

function pictureTrial(picture: Raster<Numbers>, { quality, seed }: RateOptions): Trial {
  const { width, height, channels } = picture;
  return (count) => {
    const camera = createCamera({ width, height, count, seed });
    const { image } = reconstruct(camera, camera.measure(picture), { quality, channels, noise: 0 });
    return relativeError(picture.data, image.data);
  };
}

/** Random rows of a DCT of the shuffled values act as a random matrix does, and need no memory. */
function signalTrial(values: Numbers, { quality, seed }: RateOptions): Trial {
  if (quality !== undefined)
    throw new ArgumentTypeError('quality', 'a picture beside it', 'an array of coefficients');
  const { length } = values;
  const random = new Random(checkSeed(seed));
  const x = Float64Array.from(random.sample(length), (index) => random.sign() * values[index]);
  const order = random.sample(length);
  return (count) => {
    const rows = selectionOperator(order.subarray(0, count), { length });
    const A = compose([rows, dctOperator({ length })]);
    return relativeError(x, basisPursuit(A, A.apply(x)).x);
  };
}

/** The goal as a relative error. */
function goalOf({ error, psnr, peak }: RateOptions, { rms }: Decay): number {
  checkEither({ error, psnr });
  if (psnr !== undefined) {
    const white = checkNumber('peak', peak ?? 1, { above: 0 });
    return (white / rms) * 10 ** (-checkNumber('psnr', psnr, { above: 0 }) / 20);
  }
  if (peak !== undefined) throw new ArgumentTypeError('peak', 'psnr beside it', 'error');
  return checkNumber('error', error, { above: 0, below: 1 });
}

/** The least count, up to `most`, whose error meets the goal, by bisection of its logarithm. */
function* leastCount(errorAt: Trial, goal: number, most: number): Steps<[number, number]> {
  let [low, high, reached] = [0, most, NaN];
  const expected = Math.log2(2 + Math.log(most) / Math.log(RESOLUTION));
  for (let step = 1; high > Math.max(low + 1, RESOLUTION * low); step++) {
    const count = Math.max(low + 1, Math.floor(Math.sqrt((low || 1) * high)));
    const error = errorAt(count);
    if (error <= goal) [high, reached] = [count, error];
    else low = count;
    if (yield { stage: 'trials', fraction: step / expected, residual: error }) break;
  }
  return [high, Number.isNaN(reached) ? errorAt(high) : reached];
}

function* rateSteps(given: Example, options: RateOptions): Steps<RateEstimate> {
  const decay = decayOf(given);
  const length = decay.tails.length - 1;
  const goal = goalOf(options, decay);
  // A picture is copied, since an asynchronous caller may change it between the trials.
  const trial = isPicture(given)
    ? pictureTrial({ ...given, data: Float64Array.from(given.data) }, options)
    : signalTrial(given, options);
  const [safeCount] = runSteps(leastCount((count) => boundAt(decay, count).error, goal, length));
  const [count, error] = yield* leastCount(trial, goal, length);
  return { rate: count / length, count, error, safeRate: safeCount / length };
}

/**
 * The rate that a camera needs for scenes like the example, from about ten noiseless trials: of
 * the default camera and `reconstruct` for a picture, and of basis pursuit for coefficients.
 *
 * @example
 * const { rate, safeRate } = estimateRate(picture, { psnr: 30 });
 */
export function estimateRate(example: Example, options: RateOptions & RunOptions): RateEstimate {
  return runMethod(options, OPTIONS, () => rateSteps(example, options));
}

/** {@link estimateRate}, pausing between its trials. It takes a `signal`. */
export async function estimateRateAsync(
  example: Example,
  options: RateOptions & AsyncRunOptions,
): Promise<RateEstimate> {
  return runMethodAsync(options, OPTIONS, () => rateSteps(example, options));
}
