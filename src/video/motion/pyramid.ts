// Two pictures at falling sizes, so that a large motion is a small one at some level.
import { mean, normalise, rescale, rms } from '../../linalg/vector.js';
import type { Size } from '../../transforms/shape.js';
import type { Pixels } from '../../wasm/array.js';
import { affine, filterPlane, resizePlane } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';

export interface PicturePair extends Size {
  first: Pixels;
  second: Pixels;
}

/** The coarsest level's shorter side has at least this many pixels. */
const LEAST_SIDE = 12;

/** A Gaussian blur of planes of one size. Its `out` may be its input. */
export function bindBlur(
  scope: Scope,
  { width, height }: Size,
  sigma: number,
): (out: Pixels, x: Pixels) => void {
  const radius = Math.ceil(2 * sigma);
  const bell = Array.from({ length: 2 * radius + 1 }, (_, k) =>
    Math.exp(-(((k - radius) / sigma) ** 2) / 2),
  );
  const total = bell.reduce((a, b) => a + b);
  const taps = scope.copy(
    'f32',
    bell.map((value) => value / total),
  );
  const between = scope.allocate('f32', width * height);
  return (out, x) => {
    filterPlane(between, x, taps, radius, width, false);
    filterPlane(out, between, taps, radius, width, true);
  };
}

/** A copy of the pair, with a joint mean of 0 and a joint rms of 1 (or 0). */
function standardised(scope: Scope, pair: PicturePair): PicturePair {
  const pixels = pair.first.length;
  const both = scope
    .allocate('f32', 2 * pixels)
    .set(pair.first)
    .set(pair.second, pixels);
  normalise(both);
  affine(both, 1, both, -mean(both));
  rescale(both, 1 / (rms(both) || 1), both);
  return { ...pair, first: both.part(0, pixels), second: both.part(1, pixels) };
}

/** Standardised levels, coarsest first. */
export function pyramidOf(scope: Scope, pair: PicturePair): PicturePair[] {
  const levels = [standardised(scope, pair)];
  for (;;) {
    const [finer] = levels;
    const [width, height] = [finer.width, finer.height].map((side) => Math.ceil(side / 2));
    if (Math.min(width, height) < LEAST_SIDE) return levels;
    const blur = bindBlur(scope, finer, 0.9);
    const smooth = scope.allocate('f32', finer.first.length);
    const [first, second] = [finer.first, finer.second].map((plane) => {
      const coarse = scope.allocate('f32', width * height);
      blur(smooth, plane);
      resizePlane(coarse, width, smooth, finer.width, finer.height);
      return coarse;
    });
    levels.unshift({ width, height, first, second });
  }
}
