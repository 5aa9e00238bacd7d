import type { Family } from '../patterns.js';
import type { PatternFamily } from '../spec.js';
import { custom } from './custom.js';
import { orthoprojector } from './orthoprojector.js';
import { bernoulli, gaussian } from './random-matrix.js';
import { scrambledHadamard } from './scrambled-hadamard.js';
import { stone } from './stone.js';
import { walsh } from './walsh.js';

export const FAMILIES: Record<PatternFamily, Family> = {
  'scrambled-hadamard': scrambledHadamard,
  walsh,
  stone,
  gaussian,
  bernoulli,
  orthoprojector,
  custom,
};
