import type { Floats } from '../wasm/array.js';
import { combine, dot } from '../wasm/kernels.js';
import { withScope } from '../wasm/scope.js';
import { norm, normalise, rescale } from './vector.js';

/** out = M·x. It overwrites all of `out`, and leaves x alone. */
export type SymmetricMap = (out: Floats, x: Floats) => void;

export interface ConjugateGradientOptions {
  /** Stop once |b − M·x| ≤ tolerance·|b|. */
  tolerance: number;
  maxIterations: number;
  /** Start from the values in x, at the cost of one product, and not from zero. */
  warmStart?: boolean;
  /** A positive definite map that is near M⁻¹. */
  precondition?: SymmetricMap;
}

export interface ConjugateGradientResult {
  iterations: number;
  converged: boolean;
  /** |b − M·x| */
  residualNorm: number;
}

/** Solves M·x = b, into x, for a symmetric positive semidefinite M. b may have any scale. */
export function conjugateGradients(
  x: Floats,
  map: SymmetricMap,
  b: Floats,
  { tolerance, maxIterations, warmStart = false, precondition }: ConjugateGradientOptions,
): ConjugateGradientResult {
  return withScope((scope) => {
    const residual = scope.copy(b.kind, b);
    const direction = scope.zeros(b.kind, b.length);
    const mapped = scope.allocate(b.kind, b.length);
    const unit = normalise(residual);
    const goal = tolerance * norm(residual);
    if (warmStart && dot(residual, residual) > 0) {
      rescale(x, 1 / unit, x);
      map(mapped, x);
      combine(residual, 1, residual, -1, mapped);
    } else {
      x.fill(0);
    }
    let squared = dot(residual, residual);
    let previous = Infinity;
    let iterations = 0;
    for (; iterations < maxIterations && Math.sqrt(squared) > goal; iterations++) {
      precondition?.(mapped, residual);
      const energy = precondition ? dot(mapped, residual) : squared;
      combine(direction, 1, precondition ? mapped : residual, energy / previous, direction);
      map(mapped, direction);
      const curvature = dot(direction, mapped);
      if (!(curvature > 0 && energy > 0)) break;
      combine(x, 1, x, energy / curvature, direction);
      combine(residual, 1, residual, -energy / curvature, mapped);
      squared = dot(residual, residual);
      previous = energy;
    }
    rescale(x, unit, x);
    const residualNorm = Math.sqrt(squared);
    return { iterations, converged: residualNorm <= goal, residualNorm: unit * residualNorm };
  });
}
