// The faults of a real detector, for simulation.
import { checkNumber, checkOptions } from '../core/check.js';
import { ArgumentTypeError } from '../core/errors.js';
import { checkSeed, Random } from '../core/random.js';

export interface DetectorOptions {
  /** The standard deviation of Gaussian noise on each reading. */
  noise?: number;
  /** The same as a signal-to-noise ratio in dB, against the spread of the readings. */
  snr?: number;
  /** Added to every reading. */
  offset?: number;
  /** Chooses the noise. */
  seed?: number;
}

/** Keeps the noise apart from masks that were drawn from the same seed. */
const NOISE_STREAM = 100;

export function checkDetector(options: DetectorOptions): DetectorOptions {
  const {
    noise,
    snr,
    offset = 0,
    seed,
  } = checkOptions(options, ['noise', 'snr', 'offset', 'seed']);
  if (noise !== undefined && snr !== undefined)
    throw new ArgumentTypeError('options', 'noise or snr', 'both');
  if (noise !== undefined) checkNumber('noise', noise, { min: 0 });
  if (snr !== undefined) checkNumber('snr', snr);
  return { noise, snr, offset: checkNumber('offset', offset), seed: checkSeed(seed) };
}

/** Spoils ideal readings in place. `spread` gives the size of the signal that `snr` refers to. */
export function applyDetector(
  readings: Float32Array,
  options: DetectorOptions,
  spread: () => number,
): void {
  const { snr, offset = 0, seed } = options;
  const noise = options.noise ?? (snr === undefined ? 0 : spread() * 10 ** (-snr / 20));
  if (noise === 0 && offset === 0) return;
  const random = new Random(checkSeed(seed), NOISE_STREAM);
  for (let k = 0; k < readings.length; k++) readings[k] += offset + noise * random.normal();
}
