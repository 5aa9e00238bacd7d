// Plane waves e^(−iθ), with θ = 2π·(u·y/height + v·x/width) at index u·width + v. Each has two
// parts, cos θ and −sin θ, whose coefficients are those of the discrete Fourier transform.
import type { Size } from '../../core/types.js';
import { bindFourierParts, bothParts, oppositeFrequency } from '../../operators/masked-fourier.js';
import type { Pixels } from '../../wasm/array.js';
import { combine } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import type { Patterns, Whitening } from '../patterns.js';
import { mergeRepeats } from '../whitening/merge-repeats.js';
import { scaled } from '../whitening/scaled.js';
import { turn } from './turn.js';

/** The number of cycles, from −size/2 up, that a row or column of the spectrum stands for. */
export function signedFrequency(index: number, size: number): number {
  return 2 * index < size ? index : index - size;
}

function writeWave(out: Pixels, { width, height }: Size, pick: number): void {
  const [u, v] = [Math.floor((pick >> 1) / width), (pick >> 1) % width];
  withScope((scope) => {
    const [along, down] = [width, height].map((n) =>
      scope.resident(['turns', n], (owner) =>
        owner.charge(
          Array.from({ length: n }, (_, k) => turn(k, n)),
          64 * n,
        ),
      ),
    );
    const [cos, sin, values] = [width, width, out.length].map((n) => scope.allocate('f64', n));
    const [cosines, sines] = [cos.view(), sin.view()];
    for (let x = 0; x < width; x++) [cosines[x], sines[x]] = along[(v * x) % width];
    for (let y = 0; y < height; y++) {
      const [c, s] = down[(u * y) % height];
      combine(values.part(y, width), pick & 1 ? -s : c, cos, pick & 1 ? -c : -s, sin);
    }
    out.set(values);
  });
}

/** Opposite frequencies say the same of a real picture, and one that is its own opposite is real. */
function whitenWaves(scope: Scope, grid: Size, picks: Int32Array): Whitening {
  const cols = grid.width * grid.height;
  const [used, least] = [0, 1].map(() => new Int32Array(picks.length));
  const signs = new Int8Array(picks.length);
  let count = 0;
  for (let i = 0; i < picks.length; i++) {
    const pick = picks[i];
    const opposite = 2 * oppositeFrequency(pick >> 1, grid) + (pick & 1);
    if (pick & 1 && opposite === pick) continue;
    used[count] = i;
    least[count] = Math.min(pick, opposite);
    signs[count++] = pick & 1 && opposite < pick ? -1 : 1;
  }
  const { distinct, average } = mergeRepeats(least.subarray(0, count), 2 * cols);
  const scales = new Float64Array(distinct.length);
  for (let k = 0; k < scales.length; k++) {
    const index = distinct[k] >> 1;
    scales[k] = Math.sqrt((oppositeFrequency(index, grid) === index ? 1 : 2) / cols);
  }
  return {
    A: {
      rows: distinct.length,
      cols,
      orthonormalRows: true,
      norm: 1,
      ...bindFourierParts(scope, 'f32', grid, distinct, scales),
    },
    convert(coefficients) {
      const values = new Float64Array(count);
      for (let k = 0; k < count; k++) values[k] = signs[k] * coefficients[used[k]];
      return scaled(average(values), scales);
    },
  };
}

export function wavePatterns(grid: Size, indices: Int32Array): Patterns {
  const picks = bothParts(indices);
  return {
    exactStep: 0,
    // Its tables cost as much as a product. A product leaves nothing in the scratch that they share.
    bind: (scope, precision) =>
      scope.resident([picks, 'waves', precision], (owner) =>
        bindFourierParts(owner, precision, grid, picks),
      ),
    write: (out, row) => writeWave(out, grid, picks[row]),
    whiten: (scope, { kept }) =>
      whitenWaves(scope, grid, kept ? bothParts(kept.map((k) => indices[k])) : picks),
  };
}
