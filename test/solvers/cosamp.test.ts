import { cosamp, cosampAsync } from '../../src/index.js';
import { solverContract } from './contract.js';

solverContract('cosamp', {
  solve: cosamp,
  solveAsync: cosampAsync,
  options: ({ sparsity }) => ({ sparsity }),
  tolerance: 1e-5,
});
