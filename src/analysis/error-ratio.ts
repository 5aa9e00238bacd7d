import { checkNumbers } from '../core/check-arrays.js';
import type { Numbers } from '../core/types.js';
import { errorLevels } from '../imaging/error-levels.js';

/** The modulation error ratio ‖truth‖²/‖truth − estimate‖², in dB. Infinity if they are equal. */
export function modulationErrorRatio(truth: Numbers, estimate: Numbers): number {
  checkNumbers('estimate', estimate, checkNumbers('truth', truth).length);
  return errorLevels(estimate, truth, ['estimate', 'truth']).ratio;
}
