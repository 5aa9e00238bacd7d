// Whitens any matrix of masks E with a Cholesky factor L of its smaller Gram matrix plus a ridge ε.
//
//   fewer masks than pixels:  L·Lᵀ = E·Eᵀ + εI,   A = L⁻¹·E,           y = L⁻¹·b
//   otherwise:                L·Lᵀ = Eᵀ·E + εI,   A = I − ε·(L·Lᵀ)⁻¹,  y = (L·Lᵀ)⁻¹·Eᵀ·b
//
// The ridge lets masks repeat, and keeps directions that they barely see from amplifying noise.
import { Random } from '../../linalg/random.js';
import { meanOf } from '../../core/statistics.js';
import type { Matrix } from '../../core/types.js';
import { allocateMatrix, diagonalOf, fillDiagonal, rowOf } from '../../linalg/block.js';
import { factorCholesky, solveFactored } from '../../linalg/cholesky.js';
import { conjugateGradients } from '../../linalg/conjugate-gradients.js';
import { gramOfColumns, gramOfRows } from '../../linalg/product.js';
import { solveLower, solveLowerMany, solveLowerTransposed } from '../../linalg/triangular.js';
import { fillNormal, norm, normalise } from '../../linalg/vector.js';
import { bindMatrix } from '../../operators/dense.js';
import { estimateNorm } from '../../operators/norm.js';
import type { BoundMaps } from '../../operators/operator.js';
import type { Floats, Pixels } from '../../wasm/array.js';
import { affine, combine } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import type { Whitening, WhiteningRequest } from '../patterns.js';
import { scaled } from './scaled.js';
import { bindTwoLevels } from './two-level.js';

/** The ridge is the noise's variance over the prior's, whose error is about this share of the picture's. */
const PRIOR_ERROR_SHARE = 0.02;

/** Assumed where the noise is not stated. */
const USUAL_NOISE_SHARE = 1e-3;

/** Bounds on the ridge, against the mean eigenvalue. The least is what Float32 can still factor. */
const [LEAST_RIDGE, MOST_RIDGE] = [2 ** -14, 2 ** -2];

/**
 * In a direction that no mask sees, A and y hold nothing but the Gram matrix's rounding over the
 * ridge. With fewer masks than pixels, a ridge of this share of the largest eigenvalue keeps the norm
 * of A at 1. With more, an exact fit divides by A, so the ridge must be this many times the rounding.
 */
const [WIDE_MARGIN, TALL_MARGIN] = [2 ** -15, 2 ** 15];

/** Masks beyond the number of pixels measure the noise, if there are this many, and an eighth more. */
const LEAST_SPARE = 16;

/** A smaller share of the coefficients than this is what Float32 leaves unexplained. */
const ROUNDING = 1e-4;

/** With fewer masks, filling the tables of `bindTwoLevels` costs more than it saves. */
const LEAST_ROWS_AS_BITS = 200;

type DenseRequest = Omit<WhiteningRequest, 'light'>;

export interface DenseWhitening extends Whitening {
  /** A as a matrix, for products with many pictures at once. */
  entries: () => Matrix<Floats>;
}

interface System {
  /** The kept masks, centred if asked, over `unit`. */
  E: Matrix<Floats>;
  /** With E and its transpose. */
  products: BoundMaps;
  unit: number;
  gram: Matrix<Floats>;
  trace: number;
  largestEigenvalue: number;
  /** The least ridge that outweighs the rounding of `gram`. */
  safeRidge: number;
}

/** How far `gram` is from EᵀE, in a random direction. */
function roundingOf(gram: Matrix<Floats>, E: Matrix<Floats>): number {
  return withScope((scope) => {
    const x = fillNormal(scope.allocate('f32', E.cols), new Random(0));
    const [b, direct, error] = [E.rows, E.cols, E.cols].map((n) => scope.allocate('f32', n));
    bindMatrix(E).apply(b, x);
    bindMatrix(E).adjoint(direct, b);
    bindMatrix(gram).apply(error, x);
    combine(error, 1, error, -1, direct);
    return norm(error) / norm(x);
  });
}

/** Summed in Float64. What rounding left of it in the masks would pass for a reading of zero. */
function meanRowOf(owner: Scope, E: Matrix<Floats>): Pixels {
  return withScope((scope) => {
    const [mean, row] = [0, 1].map(() => scope.zeros('f64', E.cols));
    for (let i = 0; i < E.rows; i++) combine(mean, 1, mean, 1 / E.rows, row.set(rowOf(E, i)));
    return owner.copy('f32', mean);
  });
}

function buildSystem(owner: Scope, masks: Matrix<Floats>, { kept, shifted }: DenseRequest): System {
  const E = allocateMatrix(owner, 'f32', kept?.length ?? masks.rows, masks.cols);
  for (let row = 0; row < E.rows; row++) rowOf(E, row).set(rowOf(masks, kept?.[row] ?? row));
  const unit = normalise(E.data);
  const meanMask = shifted ? meanRowOf(owner, E) : undefined;
  const size = Math.min(E.rows, E.cols);
  const gram = allocateMatrix(owner, 'f32', size, size);
  const wide = E.rows <= E.cols;
  const asBits = wide && size >= LEAST_ROWS_AS_BITS && bindTwoLevels(owner, E, meanMask, gram);
  for (let row = 0; meanMask && row < E.rows; row++)
    combine(rowOf(E, row), 1, rowOf(E, row), -1, meanMask);
  if (!asBits) (wide ? gramOfRows : gramOfColumns)(gram, E);
  const products = asBits || bindMatrix(E);
  const largestEigenvalue = estimateNorm(bindMatrix(gram), 'f32', { maxIterations: 6 });
  const safeRidge = wide ? WIDE_MARGIN * largestEigenvalue : TALL_MARGIN * roundingOf(gram, E);
  return { E, products, unit, gram, trace: norm(E.data) ** 2, largestEigenvalue, safeRidge };
}

/** A power of 4, so that captures with similar noise share one factor. */
function ridgeFor({ E, gram, trace, safeRidge }: System, noiseShare: number | undefined): number {
  const share = ((noiseShare ?? USUAL_NOISE_SHARE) / PRIOR_ERROR_SHARE) * (gram.rows / E.rows);
  const rounded = 4 ** Math.round(Math.log2(share) / 2);
  const bounded = Math.min(MOST_RIDGE, Math.max(LEAST_RIDGE, rounded));
  // The usual noise already asks for enough, since no exact fit follows it.
  return Math.max(noiseShare === undefined ? 0 : safeRidge, bounded * (trace / gram.rows || 1));
}

/** Where rounding has cost the matrix its definiteness, the ridge grows until it has it again. */
function factorWithRidge(
  owner: Scope,
  gram: Matrix<Floats>,
  wanted: number,
): { L: Matrix<Floats>; ridge: number } {
  const L = allocateMatrix(owner, 'f32', gram.rows, gram.rows);
  for (let ridge = wanted; ; ridge *= 4) {
    const values = L.data.set(gram.data).view();
    for (let i = 0; i < L.rows; i++) values[i * (L.rows + 1)] += ridge;
    if (factorCholesky(L, ridge / 2)) return { L, ridge };
  }
}

/** `masks` must be resident: the work on it is cached under its identity. */
export function whitenDense(
  scope: Scope,
  masks: Matrix<Floats>,
  request: DenseRequest,
): DenseWhitening {
  const system = scope.resident([masks, request.kept ?? 'all', Number(request.shifted)], (owner) =>
    buildSystem(owner, masks, request),
  );
  const wanted = ridgeFor(system, request.noiseShare);
  const { L, ridge } = scope.resident([system, wanted], (owner) =>
    factorWithRidge(owner, system.gram, wanted),
  );
  const E = { ...system.E, ...system.products };
  const wide = E.rows <= E.cols;
  // Restores the norm of 1 that the ridge took away.
  const gain = (1 + ridge / (system.largestEigenvalue || ridge)) ** (wide ? 0.5 : 1);
  const scratch = scope.allocate('f32', L.rows);

  function throughInverse(out: Floats, x: Floats): void {
    solveFactored(L, out.set(x));
    combine(out, gain, x, -gain * ridge, out);
  }
  function applyWide(out: Floats, x: Floats): void {
    E.apply(out, x);
    solveLower(L, out);
    affine(out, gain, out, 0);
  }
  function adjointWide(out: Floats, y: Floats): void {
    affine(scratch, gain, y, 0);
    solveLowerTransposed(L, scratch);
    E.adjoint(out, scratch);
  }
  function entriesOfA(owner: Scope): Matrix<Floats> {
    const A = allocateMatrix(owner, 'f32', L.rows, E.cols);
    if (wide) A.data.set(system.E.data);
    else fillDiagonal({ ...A, data: A.data.fill(0) }, () => -ridge);
    solveLowerMany(L, A);
    if (!wide) {
      solveLowerMany(L, A, true);
      const diagonal = diagonalOf(A);
      fillDiagonal(A, (i) => 1 + diagonal[i]);
    }
    affine(A.data, gain, A.data, 0);
    return A;
  }

  function centred(owner: Scope, coefficients: Float64Array): Floats {
    return owner.copy(
      'f32',
      request.shifted ? scaled(coefficients, 1, -meanOf(coefficients)) : coefficients,
    );
  }
  function unexplained(coefficients: Float64Array): number {
    return withScope((inner) => {
      const b = centred(inner, coefficients);
      const [x, fitted] = [E.cols, E.rows].map((length) => inner.allocate('f32', length));
      E.adjoint(scratch, b);
      conjugateGradients(x, bindMatrix(system.gram).apply, scratch, {
        tolerance: 1e-6,
        maxIterations: 60,
        precondition: (out, residual) => solveFactored(L, out.set(residual)),
      });
      E.apply(fitted, x);
      combine(fitted, 1, b, -1, fitted);
      return norm(fitted) < ROUNDING * norm(b) ? 0 : norm(fitted) / Math.sqrt(E.rows - E.cols);
    });
  }

  return {
    unexplained: E.rows >= E.cols + Math.max(LEAST_SPARE, E.cols / 8) ? unexplained : undefined,
    entries: () => scope.resident([L], entriesOfA),
    A: {
      rows: L.rows,
      cols: E.cols,
      norm: 1,
      apply: wide ? applyWide : throughInverse,
      adjoint: wide ? adjointWide : throughInverse,
    },
    convert: (coefficients) =>
      withScope((inner) => {
        const b = centred(inner, coefficients);
        if (wide) {
          solveLower(L, scratch.set(b));
        } else {
          E.adjoint(scratch, b);
          solveFactored(L, scratch);
        }
        return scaled(scratch, gain / system.unit);
      }),
  };
}
