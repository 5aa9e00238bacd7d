export * from './core/index.js';
export * from './linalg/index.js';
export * from './transforms/index.js';
export * from './operators/index.js';
export * from './solvers/index.js';
export * from './camera/index.js';
export * from './imaging/index.js';
export * from './analysis/index.js';
