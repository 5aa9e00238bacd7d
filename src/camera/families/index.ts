import type { Family } from '../patterns.js';
import type { PatternFamily } from '../spec.js';
import { custom } from './custom.js';
import { fourier } from './fourier.js';
import { haar } from './haar.js';
import { kSpace } from './k-space.js';
import { orthoprojector } from './orthoprojector.js';
import { bernoulli, gaussian } from './random-matrix.js';
import { scrambledHadamard } from './scrambled-hadamard.js';
import { stone } from './stone.js';
import { walsh } from './walsh.js';

export const FAMILIES: Record<PatternFamily, Family> = {
  'scrambled-hadamard': scrambledHadamard,
  walsh,
  stone,
  fourier,
  haar,
  'k-space': kSpace,
  gaussian,
  bernoulli,
  orthoprojector,
  custom,
};
