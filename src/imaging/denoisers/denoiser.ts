import type { Pixels } from '../../wasm/array.js';

/**
 * A prior on pictures, in the form of what it removes: out = the noisy picture without the detail
 * that is weaker than about `threshold`. Each `step` uses another grid of patches.
 */
export type Denoiser = (out: Pixels, noisy: Pixels, threshold: number, step: number) => void;
