// The sizes of an array's error and of its reference, from which PSNR and SNR follow.
import { precisionOf, type Numbers } from '../core/types.js';
import { norm, normalise } from '../linalg/vector.js';
import { lanesOf } from '../wasm/array.js';
import { addEnergies, combine } from '../wasm/kernels.js';
import { withScope, type Scope } from '../wasm/scope.js';

/** SIMD vectors at a time, so that they are read from the cache, and their sums stay accurate. */
const CHUNK = 1024;

/** The squared norms of the error and of the reference, with no guard against overflow or NaN. */
function energiesOf(scope: Scope, estimate: Numbers, reference: Numbers): Float64Array {
  const precision = precisionOf(estimate, reference);
  const { length } = reference;
  const chunk = Math.min(length, CHUNK * lanesOf(precision));
  const [first, second] = [estimate, reference].map((data) =>
    ArrayBuffer.isView(data) ? data : new Float64Array(data),
  );
  const [x, y] = [scope.allocate(precision, chunk), scope.allocate(precision, chunk)];
  const sums = scope.zeros('f64', 2);
  const [xs, ys] = [x.view(), y.view()];
  for (let start = 0; start < length; start += chunk) {
    xs.set(first.subarray(start, start + chunk));
    ys.set(second.subarray(start, start + chunk));
    addEnergies(x.subarray(0, Math.min(chunk, length - start)), y, sums);
  }
  return sums.view();
}

/** ‖estimate − reference‖, and ‖reference‖ over that, in dB, for arrays of one length and of any scale, called `names`. */
export function errorLevels(
  estimate: Numbers,
  reference: Numbers,
  names: readonly [string, string],
): { error: number; ratio: number } {
  const [error, signal] = withScope((scope) => {
    const energies = energiesOf(scope, estimate, reference);
    if (energies.every((energy) => energy > 1e-20 && energy < Infinity))
      return [10 * Math.log10(energies[0]), 10 * Math.log10(energies[1])];
    // Squares left the type's range, or a value is not finite. Half the difference cannot overflow.
    const [half, truth] = [estimate, reference].map((data, i) =>
      scope.input(names[i], 'f64', data),
    );
    combine(half, 0.5, half, -0.5, truth);
    const [ofHalf, ofTruth] = [half, truth].map(
      (values) => Math.log10(normalise(values)) + Math.log10(norm(values)),
    );
    return [20 * (ofHalf + Math.log10(2)), 20 * ofTruth];
  });
  return { error, ratio: error === -Infinity ? Infinity : signal - error };
}
