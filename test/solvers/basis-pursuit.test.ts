import { basisPursuit, basisPursuitAsync } from '../../src/index.js';
import { solverContract } from './contract.js';

const forms = { solve: basisPursuit, solveAsync: basisPursuitAsync };

solverContract('basisPursuit', { ...forms, tolerance: 1e-5 });
solverContract('basisPursuit by gradient steps', { ...forms, options: () => ({ method: 'gradient' }) });
