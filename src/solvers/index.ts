export type { SolutionFor, SolverResult } from './solve.js';
export * from './message-passing/index.js';
export { cosamp, cosampAsync, type CosampOptions } from './greedy/cosamp.js';
export { omp, ompAsync, type OmpOptions } from './greedy/omp.js';
export { ompBatch, ompBatchAsync, type OmpBatchResult } from './greedy/omp-batch.js';
