import { checkInteger, checkNumber } from '../../core/check.js';

export interface StoppingOptions {
  /** Stop when a whole step would change x by less than this share of its norm. Default 1e-6. */
  tolerance?: number;
  /** Default 1,000. */
  maxIterations?: number;
}

export type Stopping = Required<StoppingOptions>;

export const STOPPING_OPTIONS = ['tolerance', 'maxIterations'] as const;

export function checkStopping({
  tolerance = 1e-6,
  maxIterations = 1000,
}: StoppingOptions): Stopping {
  return {
    tolerance: checkNumber('tolerance', tolerance, { min: 0, below: 1 }),
    maxIterations: checkInteger('maxIterations', maxIterations, { min: 1 }),
  };
}

/**
 * The squared length below which a step is negligible: beside the vector's own squared norm, or,
 * where there is noise, beside its total variance. At the default tolerance that is 0.3% of the error.
 */
export function negligibleStep(tolerance: number, squaredNorm: number, variance: number): number {
  return Math.max(
    tolerance ** 2 * squaredNorm,
    Math.min(1e7 * tolerance ** 2, 1e-5) * variance,
    Number.MIN_VALUE,
  );
}
