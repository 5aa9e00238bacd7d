export type { SolutionFor, SolverResult } from './solve.js';
