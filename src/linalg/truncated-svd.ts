// A few leading singular triplets, by a locally optimal block iteration (Knyazev's LOBPCG). Each
// step takes the best right vectors within the span of the current ones, their residuals, and the
// ones before.
import { DEFAULT_SEED, Random } from './random.js';
import type { Matrix } from '../core/types.js';
import type { Floats } from '../wasm/array.js';
import { affine, combine } from '../wasm/kernels.js';
import { withScope, type Scope } from '../wasm/scope.js';
import { allocateMatrix, blockOf, rowOf, someRows, type Block } from './block.js';
import { matrixProduct } from './product.js';
import { orthonormaliseRows } from './qr.js';
import { decomposeSingular, nearOne, type SingularRows } from './svd.js';
import { fillUniform, norm } from './vector.js';

export interface TruncationOptions {
  /** Each triplet has |Aᵀ·u − σ·v| ≤ tolerance·σ₁. Default 1e-5 in Float32 and 1e-12 in Float64. */
  tolerance?: number;
  /** Chooses the vectors from which the iteration starts. */
  seed?: number;
}

interface Truncation extends TruncationOptions {
  /** After this many steps the triplets are taken as they are. */
  roughAfter?: number;
}

const DEFAULT_TOLERANCE = { f32: 1e-5, f64: 1e-12 };

/** Its own stream, so that the start is unrelated to a matrix drawn from the same seed. */
const START_STREAM = 0x737664;

/** Where spare values are this small beside wanted ones, the cheaper step v ← Aᵀ·u is enough. */
const WIDE_GAP = 0.25;

/** How many steps on `width` vectors cost as much as the whole decomposition. */
function affordableSteps({ rows, cols }: Block, width: number): number {
  return Math.floor(Math.min(rows, cols) / (1.5 * width)) - 2;
}

/** Improves `left` and `right` from a random start. Gives σ, or nothing if the steps run out. */
function iterate(
  scope: Scope,
  A: Matrix<Floats>,
  left: Matrix<Floats>,
  right: Matrix<Floats>,
  rank: number,
  { tolerance = DEFAULT_TOLERANCE[A.data.kind], seed = DEFAULT_SEED, roughAfter }: Truncation,
): Float64Array | undefined {
  const width = left.rows;
  const basis = allocateMatrix(scope, A.data.kind, 3 * width, A.cols);
  const images = allocateMatrix(scope, A.data.kind, 3 * width, A.rows);
  const [current, residuals, before] = [0, 1, 2].map((i) => ({
    ...right,
    data: basis.data.part(i, right.data.length),
  }));
  fillUniform(left.data, new Random(seed, START_STREAM));
  matrixProduct(current, left, A);
  for (let step = 0, size = width; step < (roughAfter ?? affordableSteps(A, width)); step++) {
    // Beside residuals, the current vectors are already orthonormal, and their images are known.
    const known = size === width ? 0 : width;
    const values = withScope((scratch) => {
      orthonormaliseRows(scratch, someRows(basis, size));
      matrixProduct(
        blockOf(images, known, 0, size - known, A.rows),
        blockOf(basis, known, 0, size - known, A.cols),
        A,
        { transposeB: true },
      );
      const best = decomposeSingular(scratch, someRows(images, size), width);
      matrixProduct(right, best.left, someRows(basis, size));
      left.data.set(best.right.data);
      return best.values;
    });
    const wanted = values.subarray(0, rank);
    if (step + 1 === roughAfter) return wanted;
    matrixProduct(residuals, left, A);
    values.forEach((value, i) =>
      combine(rowOf(residuals, i), 1, rowOf(residuals, i), -value, rowOf(right, i)),
    );
    if (wanted.every((_, i) => norm(rowOf(residuals, i)) <= tolerance * values[0])) return wanted;

    if (values[width - 1] < WIDE_GAP * values[rank - 1]) {
      values.forEach((value, i) =>
        combine(rowOf(current, i), 1, rowOf(residuals, i), value, rowOf(right, i)),
      );
      size = width;
    } else {
      before.data.set(current.data);
      current.data.set(right.data);
      values.forEach((value, i) => affine(rowOf(images, i), value, rowOf(left, i), 0));
      size = Math.min(size + width, basis.rows);
    }
  }
  return undefined;
}

/**
 * The `rank` leading singular triplets of A, which may have any scale and is left alone. Where
 * iteration would be the slower way, it takes them from the whole decomposition.
 */
export function leadingSingular(
  scope: Scope,
  A: Matrix<Floats>,
  rank: number,
  options: Truncation = {},
): SingularRows {
  // Spare vectors widen the gap on which the speed of convergence depends.
  const width = 4 * Math.ceil((1.1 * rank + 4) / 4);
  if (affordableSteps(A, width) < 1) return decomposeSingular(scope, A, rank);
  const [left, right] = [A.rows, A.cols].map((cols) =>
    allocateMatrix(scope, A.data.kind, width, cols),
  );
  const values = withScope((scratch) => {
    const { scaled, unit } = nearOne(scratch, A);
    return iterate(scratch, scaled, left, right, rank, options)?.map((value) => unit * value);
  });
  return values
    ? { values, left: someRows(left, rank), right: someRows(right, rank) }
    : decomposeSingular(scope, A, rank);
}
