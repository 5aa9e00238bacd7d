import type { Family } from '../patterns.js';
import type { PatternFamily } from '../spec.js';
import { custom } from './custom.js';
import { scrambledHadamard } from './scrambled-hadamard.js';
import { stone } from './stone.js';

export const FAMILIES: Record<PatternFamily, Family> = {
  'scrambled-hadamard': scrambledHadamard,
  stone,
  custom,
};
