export { WorkerError } from './errors.js';
export { createPool, type Pool, type PoolOptions } from './pool.js';
