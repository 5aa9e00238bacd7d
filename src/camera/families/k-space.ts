// Complex samples of the picture's spectrum, as in MRI. Each gives two readings: its real part, and
// then its imaginary part.
import { ArgumentRangeError } from '../../core/errors.js';
import type { Family } from '../patterns.js';
import { SAMPLINGS } from './k-space-sampling.js';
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

  exposures: () => [
    { bias: 0, gains: [1, 0] },
    { bias: 0, gains: [0, 1] },
  ],

  patterns(spec) {
    const { order } = spec;
    return wavePatterns(
      spec,
      typeof order === 'string' ? SAMPLINGS[order](spec) : (order as Int32Array),
    );
  },
};
