// Fringes (1 + cos(θ + 2πj/steps))/2, shown at each of 3 or 4 phases j.
import { checkChoice } from '../../core/check.js';
import { ArgumentRangeError } from '../../core/errors.js';
import type { Family } from '../patterns.js';
import type { CameraSpec } from '../spec.js';
import { resolveOrder, sortFrequencies, squaredFrequency } from './order.js';
import { signedFrequency, wavePatterns } from './wave-patterns.js';

const SIN_THIRD = Math.sqrt(3) / 2;

/** cos and sin of each phase, written out so that they cancel exactly. */
const PHASES = {
  3: [
    [1, 0],
    [-0.5, SIN_THIRD],
    [-0.5, -SIN_THIRD],
  ],
  4: [
    [1, 0],
    [0, 1],
    [-1, 0],
    [0, -1],
  ],
};

/** Half the spectrum determines a real picture, so the opposite half comes after it. */
function frequencies(spec: CameraSpec): Int32Array {
  const { width, height } = spec;
  return sortFrequencies(spec, {
    down: (u) => squaredFrequency(2 * signedFrequency(u, height), height, width),
    along: (v) => squaredFrequency(2 * signedFrequency(v, width), width, height),
    drawn: spec.order !== 'low-first',
    // Some rows are their own opposites.
    lengthOf: (u) => ((2 * u) % height === 0 ? (width >> 1) + 1 : 2 * u < height ? width : 0),
  });
}

export const fourier: Family = {
  options: ['order', 'steps', 'seed'],

  resolve(options, pixels) {
    if (options.readout === 'paired') {
      throw new ArgumentRangeError(
        'readout',
        "'signed' or 'binary' for Fourier patterns",
        "'paired'",
        'With steps: 4, the complement of each mask is already shown.',
      );
    }
    const steps = checkChoice('steps', options.steps ?? 4, [3, 4] as const);
    return { ...resolveOrder(options, pixels, ['variable-density', 'low-first']), steps };
  },

  exposures: ({ steps = 4 }) =>
    PHASES[steps].map(([cos, sin]) => ({ bias: 0.5, gains: [cos / 2, sin / 2] })),

  patterns: (spec) =>
    wavePatterns(
      spec,
      typeof spec.order === 'string' ? frequencies(spec) : (spec.order as Int32Array),
    ),
};
