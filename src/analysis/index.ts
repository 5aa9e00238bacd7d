export { errorBound, type ErrorBound } from './error-bound.js';
export { modulationErrorRatio } from './error-ratio.js';
export {
  estimateRate,
  estimateRateAsync,
  type RateEstimate,
  type RateOptions,
} from './estimate-rate.js';
export {
  compressibilityMap,
  compressibilityMapAsync,
  noiseSensitivity,
  noiseSensitivityAsync,
  phaseTransition,
  phaseTransitionAsync,
  type Compressibility,
  type CompressibilityOptions,
  type NoiseSensitivity,
  type PhaseTransition,
  type SparseCell,
  type TransitionOptions,
} from './maps.js';
export {
  SOLVER_NAMES,
  type SolverName,
  type TrialHints,
  type TrialSolver,
} from './named-solvers.js';
export { randomProblem, stableSignal, type ProblemOptions, type RandomProblem } from './signals.js';
export type { Cell, SweepOptions } from './sweep.js';
export { bayesianCramerRao, type CramerRaoOptions } from './cramer-rao.js';
export { donohoTanner, noiseSensitivityBound } from './theory.js';
