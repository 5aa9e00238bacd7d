// Sums of an operator's squared entries: exact for a matrix, and from random probes otherwise.
import { Random } from '../../core/random.js';
import { mean } from '../../linalg/vector.js';
import type { BoundMaps, BoundOperator } from '../../operators/operator.js';
import type { Floats } from '../../wasm/array.js';
import {
  affine,
  centredSquares,
  clamp,
  combine,
  dot,
  logarithm,
  multiply,
} from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';

/** The matrix left·rightᵀ, where `left` has norm 1 and right = Aᵀ·left. */
export interface RankOne {
  left: Floats;
  right: Floats;
}

/** Columns `start` to `end`, the last excluded. */
export interface Span {
  start: number;
  end: number;
}

export interface Squares {
  /** out[j] = Σᵢ weights[i]·B[i, j]² */
  ofColumns: (out: Floats, weights: Floats) => void;
  /** out[i] = Σⱼ weights[j]·B[i, j]² over a span. `parts` spans share the effort. */
  ofRows: (out: Floats, weights: Floats, span: Span, parts: number) => void;
}

const FIRST_PROBES = 16;
const MOST_PROBES = 256;

// After the first probes, equal sums scatter as χ²₁₆/16. These are the variance of its logarithm,
// and bounds that it passes less than once in 10⁹ times.
const LOG_VARIANCE = 0.133;
const LOWEST = 0.03;
const HIGHEST = 5;

/** B = A − part. */
export function without(A: BoundMaps, { left, right }: RankOne): BoundMaps {
  return {
    apply(out, x) {
      A.apply(out, x);
      combine(out, 1, out, -dot(right, x), left);
    },
    adjoint(out, y) {
      A.adjoint(out, y);
      combine(out, 1, out, -dot(left, y), right);
    },
  };
}

/** If chance explains the scatter of all but a few estimates, sets the rest to their mean. */
function poolIfEqual(estimates: Floats, scratch: Floats): boolean {
  const level = mean(estimates);
  clamp(scratch, estimates, LOWEST * level, HIGHEST * level);
  const typical = mean(scratch);
  logarithm(scratch, scratch);
  affine(scratch, 1, scratch, -mean(scratch));
  const { length } = estimates;
  const allowed = LOG_VARIANCE * (1.2 + 5 / Math.sqrt(length));
  if (dot(scratch, scratch) > allowed * length || typical < 0.8 * level) return false;
  const values = estimates.view();
  for (let i = 0; i < length; i++) {
    if (values[i] > LOWEST * typical && values[i] < HIGHEST * typical) values[i] = typical;
  }
  return true;
}

/** out[i] = Σⱼ weights[j]·B[i, j]² over a span, as the mean square of B times random signs. */
function probe(
  out: Floats,
  map: BoundMaps['apply'],
  weights: ArrayLike<number>,
  { start, end }: Span,
  budget: number,
): void {
  withScope((scope) => {
    const random = new Random(0, start);
    const width = end - start;
    const input = scope.zeros(out.kind, weights.length);
    const inside = input.subarray(start, end);
    const product = scope.allocate(out.kind, out.length);
    // Fixed signs times a sliding window of others make new signs without new random numbers.
    const amplitudes = scope.allocate(out.kind, width);
    const signs = scope.allocate(out.kind, width + budget);
    const [amplitudeValues, signValues] = [amplitudes.view(), signs.view()];
    for (let j = 0; j < width; j++)
      amplitudeValues[j] = random.sign() * Math.sqrt(weights[start + j]);
    for (let j = 0; j < width + budget; j++) signValues[j] = random.sign();

    const addSquare = (kept: number, added: number): void => {
      map(product, input);
      multiply(product, product, product);
      combine(out, kept, out, added, product);
    };
    out.fill(0);
    for (let k = 0; k < budget && width > FIRST_PROBES; k++) {
      multiply(inside, amplitudes, signs.subarray(k, k + width));
      addSquare(k / (k + 1), 1 / (k + 1));
      if (k + 1 !== FIRST_PROBES) continue;
      if (width > 4 * FIRST_PROBES && poolIfEqual(out, product)) return;
      if (width <= budget) break;
    }
    if (width > budget) return;
    // So few columns can be taken one at a time.
    out.fill(0);
    for (let j = 0; j < width; j++) {
      inside.fill(0).set(amplitudes.subarray(j, j + 1), j);
      addSquare(1, 1);
    }
  });
}

/** The squares of B = A − part. */
export function squaresOf(A: BoundOperator, part?: RankOne): Squares {
  const { rows, cols, entries } = A;
  const everyRow = { start: 0, end: rows };
  if (!entries) {
    const B = part ? without(A, part) : A;
    return {
      ofColumns: (out, weights) => probe(out, B.adjoint, weights.read(), everyRow, MOST_PROBES),
      ofRows: (out, weights, span, parts) =>
        probe(
          out,
          B.apply,
          weights.read(),
          span,
          Math.max(FIRST_PROBES, Math.floor(MOST_PROBES / parts)),
        ),
    };
  }
  const sumSquares = (out: Floats, weights: Floats, span?: Span): void =>
    withScope((scope) => {
      const [noRows, rowSums] = [0, 1].map(() => scope.zeros(out.kind, rows));
      const [noCols, colSums, masked] = [0, 1, 2].map(() => scope.zeros(out.kind, cols));
      if (span) masked.set(weights.subarray(span.start, span.end), span.start);
      const { left = noRows, right = noCols } = part ?? {};
      centredSquares(rowSums, colSums, entries, cols, left, right, span ? noRows : weights, masked);
      out.set(span ? rowSums : colSums);
    });
  return { ofColumns: sumSquares, ofRows: sumSquares };
}
