import { lasso, lassoAsync } from '../../src/index.js';
import { slowProduct, transposed } from '../support/arrays.js';
import { solverContract } from './contract.js';

const oneNorm = (x) => x.reduce((sum, value) => sum + Math.abs(value), 0);
const largestLambda = ({ A, y }) => Math.max(...slowProduct(transposed(A), y).map(Math.abs));
const forms = { solve: lasso, solveAsync: lassoAsync };

solverContract('lasso', { ...forms, options: (problem) => ({ lambda: 1e-6 * largestLambda(problem) }) });
solverContract('lasso with a radius', { ...forms, options: ({ x }) => ({ radius: oneNorm(x) }) });
solverContract('lasso by gradient steps', { ...forms, options: ({ x }) => ({ radius: oneNorm(x), method: 'gradient' }) });
