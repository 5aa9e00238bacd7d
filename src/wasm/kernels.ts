// The kernel table: a typed function for every kernel in assembly/. `npm run build` generates it.
export * from './generated/kernels.js';
