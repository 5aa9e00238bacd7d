import { omp, ompAsync } from '../../src/index.js';
import { solverContract } from './contract.js';

solverContract('omp', { solve: omp, solveAsync: ompAsync, tolerance: 1e-5 });
solverContract('omp with several atoms a step', {
  solve: omp,
  solveAsync: ompAsync,
  options: () => ({ atomsPerStep: 2 }),
  tolerance: 1e-5,
});
