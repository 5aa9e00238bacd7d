export { loadPicture } from '../../bench/data.js';
