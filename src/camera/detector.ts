// The faults of a real detector, for simulation: photon noise, then offset and Gaussian noise, then
// the converter's rounding.
import { checkFinite, checkNumbers } from '../core/check-arrays.js';
import { checkInteger, checkNotBoth, checkNumber, checkOptions } from '../core/check.js';
import { ArgumentRangeError, ArgumentTypeError } from '../core/errors.js';
import { checkSeed, Random } from '../linalg/random.js';
import { fillNormal, fillUniform } from '../linalg/vector.js';
import type { Doubles, Floats } from '../wasm/array.js';
import {
  affine,
  clamp,
  combine,
  countPoisson,
  exponential,
  maxAbs,
  scaleToGrid,
} from '../wasm/kernels.js';
import type { Scope } from '../wasm/scope.js';

/** What both a simulation and a reconstruction may be told of a detector. */
export interface DetectorFacts {
  /** The photons that make a reading of 1: those from one white pixel, or 1 if readings are counts. */
  photons?: number;
  /** Readings are rounded to 2^bits even levels. */
  bits?: number;
  /** The lowest and the highest of those levels. The readings' own extremes if left out. */
  range?: readonly [number, number];
}

export const DETECTOR_FACTS = ['photons', 'bits', 'range'] as const;

export interface DetectorOptions extends DetectorFacts {
  /** The standard deviation of Gaussian noise on each reading. */
  noise?: number;
  /** The same as a signal-to-noise ratio in dB, against the spread of the readings. */
  snr?: number;
  /** Added to every reading. */
  offset?: number;
  /** Chooses the noise. */
  seed?: number;
}

/** Keep the noise apart from masks that were drawn from the same seed. */
const [NOISE_STREAM, PHOTON_STREAM] = [100, 101];

/** A reading this little below zero, against the largest, is rounding error. */
const ROUND_OFF = 1e-5;

export function checkDetectorFacts({ photons, bits, range }: DetectorFacts): DetectorFacts {
  if (photons !== undefined) checkNumber('photons', photons, { above: 0 });
  if (bits !== undefined) checkInteger('bits', bits, { min: 1, max: 32 });
  if (range !== undefined) {
    if (bits === undefined)
      throw new ArgumentTypeError('options', 'bits with range', 'range alone');
    checkFinite('range', checkNumbers('range', range, 2));
    checkNumber('range[1]', range[1], { above: range[0] });
  }
  return { photons, bits, range };
}

export function checkDetector(options: DetectorOptions): DetectorOptions {
  const {
    noise,
    snr,
    offset = 0,
    seed,
  } = checkOptions(options, ['noise', 'snr', 'offset', 'seed', ...DETECTOR_FACTS]);
  checkNotBoth({ noise, snr });
  if (noise !== undefined) checkNumber('noise', noise, { min: 0 });
  if (snr !== undefined) checkNumber('snr', snr);
  return {
    ...checkDetectorFacts(options),
    noise,
    snr,
    offset: checkNumber('offset', offset),
    seed: checkSeed(seed),
  };
}

/** The distance between a converter's levels. */
export function stepOf(bits: number, [low, high]: readonly [number, number]): number {
  return (high - low) / (2 ** bits - 1);
}

/** The least and the greatest value, to within Float64's rounding of the largest magnitude. */
function rangeOf(scope: Scope, values: Floats): [number, number] {
  const [most, moved] = [maxAbs(values), scope.allocate('f64', values.length)];
  const [low, high] = [-1, 1].map((sign) => {
    affine(moved, sign, values, most);
    return sign * (maxAbs(moved) - most);
  });
  return [low, high];
}

function countPhotons(scope: Scope, values: Doubles, photons: number, random: Random): void {
  const [low, high] = rangeOf(scope, values);
  if (low < -ROUND_OFF * high)
    throw new ArgumentRangeError(
      'image',
      'no negative light, for photon noise',
      `a reading of ${low}`,
    );
  const [none, uniforms, normals] = [0, 1, 2].map(() => scope.allocate('f64', values.length));
  affine(values, photons, values, 0);
  clamp(values, values, 0, Infinity);
  affine(none, -1, values, 0);
  // Only small means need it, and large ones would give denormals.
  clamp(none, none, -100, 0);
  exponential(none, none);
  countPoisson(values, none, fillUniform(uniforms, random, 0), fillNormal(normals, random));
  affine(values, 1 / photons, values, 0);
}

function quantise(values: Doubles, bits: number, range: readonly [number, number]): void {
  const [low, high] = range;
  const step = stepOf(bits, range) || 1;
  clamp(values, values, low, high);
  affine(values, 1, values, -low);
  scaleToGrid(values, 1 / step, 1);
  affine(values, step, values, low);
}

/** Spoils ideal readings in place. `spread` gives the size of the signal that `snr` refers to. */
export function applyDetector(
  scope: Scope,
  readings: Floats,
  options: DetectorOptions,
  spread: () => number,
): void {
  const { snr, offset = 0, seed, photons, bits, range } = options;
  const noise = options.noise ?? (snr === undefined ? 0 : spread() * 10 ** (-snr / 20));
  if (noise === 0 && offset === 0 && (photons ?? bits) === undefined) return;
  const values = scope.copy('f64', readings);
  if (photons !== undefined)
    countPhotons(scope, values, photons, new Random(checkSeed(seed), PHOTON_STREAM));
  if (noise !== 0) {
    const random = new Random(checkSeed(seed), NOISE_STREAM);
    combine(values, 1, values, noise, fillNormal(scope.allocate('f64', values.length), random));
  }
  affine(values, 1, values, offset);
  if (bits !== undefined) quantise(values, bits, range ?? rangeOf(scope, values));
  readings.set(values);
}
