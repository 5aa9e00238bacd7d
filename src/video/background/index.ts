export {
  separateBackground,
  separateBackgroundAsync,
  type Separation,
  type SeparationOptions,
} from './separate.js';
export {
  subtractBackground,
  subtractBackgroundAsync,
  type Subtraction,
  type SubtractionOptions,
} from './subtract.js';
