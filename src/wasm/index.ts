export { setWasmModule } from './module.js';
