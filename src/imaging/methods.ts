import { checkChoice } from '../core/check.js';
import { ArgumentTypeError } from '../core/errors.js';
import type { Method } from './job.js';
import { qualityMethod, RECIPES, type Quality } from './qualities.js';
import { totalVariation, TV_COST } from './total-variation.js';

export type MethodName = 'denoising' | 'tv';

export interface MethodOptions {
  /** `'denoising'`, the default, is the most accurate on natural scenes. `'tv'` is total variation. */
  method?: MethodName;
  /** How much time the default method takes. `'balanced'` if left out. */
  quality?: Quality;
}

export const METHOD_OPTIONS = ['method', 'quality'] as const;

/** The method that the options ask for, and its time in steps of the survey. */
export function chooseMethod({ method = 'denoising', quality }: MethodOptions): {
  method: Method;
  cost: number;
} {
  checkChoice('method', method, ['denoising', 'tv']);
  if (method === 'denoising') {
    const chosen = checkChoice('quality', quality ?? 'balanced', ['fast', 'balanced', 'best']);
    return { method: qualityMethod(chosen), cost: RECIPES[chosen].cost };
  }
  if (quality !== undefined)
    throw new ArgumentTypeError('quality', `none with method '${method}'`, `'${quality}'`);
  return { method: totalVariation, cost: TV_COST };
}
