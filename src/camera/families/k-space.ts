// Complex samples of the picture's spectrum, as in MRI. Each gives two readings: its real part, and
// then its imaginary part.
import { ArgumentRangeError } from '../../core/errors.js';
import { checkSeed } from '../../core/random.js';
import type { Family } from '../patterns.js';
import { sampleSpectrum, SAMPLINGS } from './k-space-sampling.js';
import { resolveOrder } from './order.js';
import { wavePatterns } from './wave-patterns.js';

export const kSpace: Family = {
  options: ['order', 'seed'],

  resolve(options, pixels) {
    const { readout = 'signed' } = options;
    if (readout !== 'signed') {
      throw new ArgumentRangeError(
        'readout',
        "'signed' for k-space",
        `'${readout}'`,
        "For masks of light, use patterns: 'fourier'.",
      );
    }
    return resolveOrder(options, pixels, Object.keys(SAMPLINGS));
  },

  patterns(spec) {
    const { count, order, seed } = spec;
    const indices =
      typeof order === 'string'
        ? sampleSpectrum(spec, order, count, checkSeed(seed))
        : (order as Int32Array);
    return wavePatterns(spec, indices, [
      { bias: 0, gains: [1, 0] },
      { bias: 0, gains: [0, 1] },
    ]);
  },
};
