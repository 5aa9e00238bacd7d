import type { Primal } from './certificate.js';

/** What one method may spend on an ℓ1 problem. */
export interface Budget {
  /** The most columns that it may store. */
  capacity: number;
  maxIterations: number;
}

/** Where it ended. Its estimate is in x. */
export interface Attempt {
  iterations: number;
  point: Primal;
  /** `gave-up`: the problem does not suit this method, and another should go on from x. */
  end: 'finished' | 'stopped' | 'gave-up';
}
