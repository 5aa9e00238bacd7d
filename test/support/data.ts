export { dataPath } from '../../bench/data.js';
