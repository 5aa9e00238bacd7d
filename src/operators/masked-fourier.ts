import { checkIndices, checkSize } from '../core/check-arrays.js';
import { checkInteger, checkOptions } from '../core/check.js';
import type { Numbers, Precision, Size } from '../core/types.js';
import { planRfft2 } from '../transforms/plans.js';
import { halfSpectrumLength } from '../transforms/strips/real.js';
import type { Floats, Ints } from '../wasm/array.js';
import { gather, multiply, scatterAdd } from '../wasm/kernels.js';
import type { Scope } from '../wasm/scope.js';
import { defineOperator, type BoundMaps, type Operator } from './operator.js';

/** The index of the opposite frequency, at which a real picture has the conjugate coefficient. */
export function oppositeFrequency(index: number, { width, height }: Size): number {
  const [row, column] = [Math.floor(index / width), index % width];
  return ((height - row) % height) * width + ((width - column) % width);
}

/** The real and then the imaginary part of each frequency, as picks for `bindFourierParts`. */
export function bothParts(indices: Int32Array): Int32Array {
  const picks = new Int32Array(2 * indices.length);
  for (let i = 0; i < indices.length; i++) picks[2 * i + 1] = (picks[2 * i] = 2 * indices[i]) + 1;
  return picks;
}

/** Where each pick lies in the half spectrum, and its weight on the way there and back. */
function pickTables(
  scope: Scope,
  precision: Precision,
  grid: Size,
  picks: Int32Array,
  scales?: Float64Array,
): { table: Ints; there: Floats; back: Floats } {
  const { width, height } = grid;
  const half = halfSpectrumLength(width);
  const places = new Int32Array(picks.length);
  const [forward, backward] = [0, 1].map(() => new Float64Array(picks.length));
  picks.forEach((pick, i) => {
    const mirrored = (pick >> 1) % width >= half;
    const index = mirrored ? oppositeFrequency(pick >> 1, grid) : pick >> 1;
    const column = index % width;
    places[i] = ((pick & 1) * height + Math.floor(index / width)) * half + column;
    forward[i] = (mirrored && pick & 1 ? -1 : 1) * (scales?.[i] ?? 1);
    // The inverse transform divides by the pixels, and counts twice each column that has a mirror.
    backward[i] = (forward[i] * width * height) / ((2 * column) % width === 0 ? 1 : 2);
  });
  const [there, back] = [forward, backward].map((weights) => scope.copy(precision, weights));
  return { table: scope.copy('i32', places), there, back };
}

/**
 * Parts of a real picture's spectrum, each times its scale. Pick 2·i is the real part at index i,
 * and pick 2·i + 1 the imaginary part. Neither array may change later.
 */
export function bindFourierParts(
  scope: Scope,
  precision: Precision,
  grid: Size,
  picks: Int32Array,
  scales?: Float64Array,
): BoundMaps {
  const { width, height } = grid;
  const half = halfSpectrumLength(width);
  const plan = planRfft2(scope, precision, width, height);
  const { table, there, back } = scope.resident(
    [picks, scales ?? 1, precision, width, height],
    (owner) => pickTables(owner, precision, grid, picks, scales),
  );
  const weighted = scope.allocate(precision, picks.length);
  const both = scope.allocate(precision, 2 * half * height);
  const spectrum = { re: both.part(0, half * height), im: both.part(1, half * height) };
  return {
    apply(out, x) {
      plan.forward(spectrum, x);
      gather(out, both, table);
      multiply(out, out, there);
    },
    adjoint(out, y) {
      multiply(weighted, y, back);
      scatterAdd(weighted, table, both.fill(0));
      plan.inverse(out, spectrum);
    },
  };
}

/**
 * Chosen Fourier coefficients of a real picture. `indices` are places in its flattened, unshifted
 * spectrum, as NumPy's `fft2` gives it. Rows 2k and 2k + 1 are the real and imaginary part of the kth.
 */
export function maskedFourierOperator(indices: Numbers, options: Size): Operator {
  const { width, height } = checkOptions(options, ['width', 'height']);
  const cols = checkSize(width, height);
  const picks = bothParts(checkIndices('indices', indices, cols));
  checkInteger('indices.length', indices.length, { min: 1 });
  return defineOperator({ rows: picks.length, cols }, (scope, precision) =>
    bindFourierParts(scope, precision, { width, height }, picks),
  );
}
