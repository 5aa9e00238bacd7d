export type { SolutionFor, SolverResult } from './solve.js';
export * from './message-passing/index.js';
