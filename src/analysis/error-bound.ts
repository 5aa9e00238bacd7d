// The error bound for compressible signals, (2.54) to (2.60) of Braun's dissertation (2016).
//
// Split θ into its k largest values θₖ and a tail of energy T. Through M random masks of unit columns
// the tail acts as noise of variance T/M, so the best-tuned lasso has ‖θ̂ − θₖ‖² ≤ g·T·N/M, with g the
// noise sensitivity at k. Then ‖θ̂ − θ‖ ≤ √T·(1 + √(g·N/M)), and the best k gives the bound.
import { checkNumbers, checkRaster } from '../core/check-arrays.js';
import { checkNumber, checkOptions } from '../core/check.js';
import { ArgumentRangeError } from '../core/errors.js';
import { typeName, type Numbers, type Raster } from '../core/types.js';
import { norm, normalise } from '../linalg/vector.js';
import { planDwt2 } from '../transforms/wavelet-plan.js';
import { addTails, affine, multiply, sortByByte } from '../wasm/kernels.js';
import { withScope } from '../wasm/scope.js';
import { noiseSensitivityBound } from './theory.js';

/**
 * A picture, or the coefficients of a signal in the basis in which it is compressible.
 * @inline
 */
export type Example = Numbers | Raster<Numbers>;

/** What {@link errorBound} promises for a signal like the example. */
export interface ErrorBound {
  /** The bound on ‖estimate − example‖/‖example‖. At 1 it says nothing. */
  error: number;
  /** How many of the largest coefficients it counts as signal. */
  sparsity: number;
  /** The norm of the others, over ‖example‖. */
  tail: number;
}

/** How an example's energy falls off. */
export interface Decay {
  /** tails[k] is the share of the energy outside the k largest coefficients of each channel. */
  tails: Float64Array;
  /** The rms of the example's values. */
  rms: number;
}

/** Each sparsity that is tried is this many times the one before. */
const SPARSITY_STEP = 1.02;

/**
 * The theory is for N → ∞. At a finite size the readings that a signal needs vary by up to √(2M)
 * (Amelunxen, Lotz, McCoy and Tropp, 2014), so this many times √M of them are not counted on.
 */
const RESERVE = 3;

export function isPicture(example: Example): example is Raster<Numbers> {
  return typeName(example) === 'Object';
}

/** Checks an example. A picture's coefficients are those of db4 wavelets. */
export function decayOf(example: Example): Decay {
  const picture = isPicture(example) ? checkRaster('example', example) : undefined;
  const given = picture?.data ?? checkNumbers('example', example);
  const length = given.length / (picture?.channels ?? 1);
  return withScope((scope) => {
    const values = scope.input(picture ? 'example.data' : 'example', 'f64', given);
    const unit = normalise(values);
    const size = norm(values);
    if (size === 0) throw new ArgumentRangeError('example', 'a value other than 0', 'none');
    const wavelets = picture && planDwt2(scope, 'f64', picture.width, picture.height);
    const tails = scope.zeros('f64', length + 1);
    const [spare, counts] = [scope.allocate('f64', length), scope.allocate('i32', 256)];
    for (let start = 0; start < given.length; start += length) {
      const plane = values.subarray(start, start + length);
      wavelets?.forward(plane, plane);
      multiply(plane, plane, plane);
      // Values of one sign sort as their bytes do. The lowest two lie beyond the tenth digit.
      for (const byte of [2, 4, 6]) {
        sortByByte(spare, plane, byte, counts);
        sortByByte(plane, spare, byte + 1, counts);
      }
      addTails(plane, tails);
    }
    affine(tails, 1 / size ** 2, tails, 0);
    return { tails: tails.read(), rms: unit * (size / Math.sqrt(given.length)) };
  });
}

/** The bound for `count` readings. */
export function boundAt({ tails }: Decay, count: number): ErrorBound {
  const length = tails.length - 1;
  if (count >= length) return { error: 0, sparsity: length, tail: 0 };
  const sure = count - RESERVE * Math.sqrt(count);
  let best = { error: 1, sparsity: 0, tail: 1 };
  for (let sparsity = 1; sparsity < sure; sparsity = Math.ceil(SPARSITY_STEP * sparsity)) {
    const sensitivity = noiseSensitivityBound(sure / length, sparsity / sure);
    if (sensitivity === Infinity) break;
    const tail = Math.sqrt(tails[sparsity]);
    const error = tail * (1 + Math.sqrt((sensitivity * length) / sure));
    if (error < best.error) best = { error, sparsity, tail };
  }
  return best;
}

/**
 * The most error that the best-tuned lasso leaves on signals as compressible as the example, from
 * noiseless readings through random masks at this `rate`. It fails only by rare chance.
 *
 * @example
 * const { error } = errorBound(stableSignal(1000, { alpha: 0.5 }), { rate: 0.3 });
 */
export function errorBound(example: Example, options: { rate: number }): ErrorBound {
  const rate = checkNumber('rate', checkOptions(options, ['rate']).rate, { above: 0, max: 1 });
  const decay = decayOf(example);
  return boundAt(decay, Math.round(rate * (decay.tails.length - 1)));
}
