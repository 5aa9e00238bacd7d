// What the calls that share a model have in common.
import { READING_OPTIONS } from '../../camera/readings.js';
import { checkChoice } from '../../core/check.js';
import { asPart, type Steps } from '../../core/iteration.js';
import type { Scope } from '../../wasm/scope.js';
import { solveByDenoising } from './denoising.js';
import { surveyFrame, type Exposed } from '../frame.js';
import type { Model } from './model.js';
import { solveWaveletL1 } from './wavelet-l1.js';

const SOLVERS = { denoising: solveByDenoising, l1: solveWaveletL1 };

export type ModelMethod = keyof typeof SOLVERS;

export const MODEL_OPTIONS = [...READING_OPTIONS, 'method'] as const;

export function checkMethod(method: unknown = 'denoising'): ModelMethod {
  return checkChoice('method', method, Object.keys(SOLVERS) as ModelMethod[]);
}

export interface Report {
  /** Reasons to doubt the result, in words. */
  warnings: string[];
  /** Whether `onProgress` ended it early. */
  stopped: boolean;
}

/** Solves into `model.x`. The noise, in the units of y, and the warnings come from one frame alone. */
export function* solveModel(
  scope: Scope,
  model: Model,
  sample: Exposed,
  method: ModelMethod,
): Steps<Report & { noise: number }> {
  const { clip } = model;
  if (clip.unit === 0) return { warnings: [], stopped: false, noise: 0 };
  const share = 0.3 / (clip.count + 1);
  const { frame } = yield* asPart(surveyFrame(sample, false), 0, share);
  const noise = (frame.findings.noise[0] * frame.unit) / clip.unit;
  const stopped = yield* asPart(SOLVERS[method](scope, model, noise), share, 1);
  return { warnings: frame.warnings, stopped, noise };
}
