// Basis pursuit as a linear programme. With x = u − v, z = (u, v) and E = [Q, −Q],
//
//   minimise cᵀz with E·z = b and z ≥ 0;   maximise bᵀλ with Eᵀλ + s = c and s ≥ 0.
//
// Mehrotra's predictor-corrector steps (1992) keep z and s positive and drive each z[i]·s[i] to 0.
// For x ≥ 0 there is no v. A step's cost is all in forming and factoring Q·D·Qᵀ.
import type { Matrix } from '../../core/types.js';
import { allocateMatrix, diagonalOf, fillDiagonal, rowOf } from '../../linalg/block.js';
import { factorCholesky, solveFactored } from '../../linalg/cholesky.js';
import { matrixProduct } from '../../linalg/product.js';
import { rms } from '../../linalg/vector.js';
import type { Doubles, Floats } from '../../wasm/array.js';
import { combine, multiply } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import type { Equations } from './equations.js';
import type { Penalty } from './penalty.js';

/** A step goes this share of the way to the boundary. */
const REACH = 0.995;

/**
 * Near a sparse solution D runs from μ to 1/μ, with μ the mean of z[i]·s[i], and a factor would lose
 * its small end. A pull towards the current z keeps it within this range.
 */
const SPAN = 1e15;

/** If rounding still spoils the factor, its diagonal is raised by the first of these shares that helps. */
const RIDGES = [0, 1e-13, 1e-10];

/** The largest multiple of `change`, up to 1, that takes no value further than `reach` towards 0. */
function lengthOf(values: Float64Array, change: Float64Array, reach: number): number {
  let steepest = reach;
  for (let i = 0; i < values.length; i++) steepest = Math.max(steepest, -change[i] / values[i]);
  return reach / steepest;
}

export class CentralPath {
  readonly multipliers: Doubles;
  /** 1 or −1 where x seems to be heading for a value of that sign, and 0 where for zero. */
  readonly signs: Int8Array;
  private z: Float64Array;
  private s: Float64Array;
  private readonly costs: Float64Array;
  private readonly wide: Doubles;
  private readonly change: Doubles;
  private readonly scaled: Matrix<Floats>;
  private readonly factor: Matrix<Floats>;

  constructor(
    scope: Scope,
    private readonly equations: Equations,
    { weights, nonNegative }: Penalty,
  ) {
    const { Q, b } = equations;
    [this.multipliers, this.change] = [0, 1].map(() => scope.zeros('f64', Q.rows));
    this.wide = scope.allocate('f64', Q.cols);
    this.scaled = allocateMatrix(scope, 'f64', Q.rows, Q.cols);
    this.factor = allocateMatrix(scope, 'f64', Q.rows, Q.rows);
    this.signs = new Int8Array(Q.cols);
    const each = weights.view();
    this.costs = new Float64Array((nonNegative ? 1 : 2) * Q.cols).map((_, i) => each[i % Q.cols]);
    // The start is the solution of least length, moved well inside.
    const shortest = this.adjoint(b);
    const margin = rms(this.wide);
    this.z = shortest.map((value) => Math.max(0, value) + margin);
    this.s = this.costs.map((cost) => Math.max(cost, 0.1));
  }

  /** zᵀs, which is the duality gap once the equations hold. */
  get gap(): number {
    return this.z.reduce((sum, value, i) => sum + value * this.s[i], 0);
  }

  /** out = u + sign·v, which is x if nothing else is given. */
  fold(out: Doubles, values = this.z, sign = -1): Doubles {
    const target = out.set(values.subarray(0, out.length)).view();
    for (let i = target.length; i < values.length; i++)
      target[i - target.length] += sign * values[i];
    return out;
  }

  /** Eᵀλ */
  private adjoint(multipliers: Doubles): Float64Array {
    this.equations.Q.adjoint(this.wide, multipliers);
    const half = this.wide.view();
    return this.costs.map((_, i) => (i < half.length ? half[i] : -half[i - half.length]));
  }

  /** Factors E·diag(ratios)·Eᵀ. */
  private refactor(ratios: Float64Array): boolean {
    const { equations, wide, scaled, factor } = this;
    wide.set(this.fold(wide, ratios, 1).view().map(Math.sqrt));
    for (let row = 0; row < scaled.rows; row++)
      multiply(rowOf(scaled, row), rowOf(equations.Q, row), wide);
    return RIDGES.some((ridge) => {
      matrixProduct(factor, scaled, scaled, { transposeB: true, lowerOnly: true });
      const diagonal = diagonalOf(factor);
      fillDiagonal(factor, (i) => (1 + ridge) * diagonal[i]);
      return factorCholesky(factor);
    });
  }

  /** Takes one step. Returns false, and stays, if rounding has left none to take. */
  step(): boolean {
    const { z, s, costs, wide, change, multipliers, signs, gap } = this;
    const { Q, b } = this.equations;
    const pull = z.length / (SPAN * gap);
    const ratios = z.map((value, i) => 1 / (s[i] / value + pull));
    if (!this.refactor(ratios)) return false;
    const slack = this.adjoint(multipliers).map((value, i) => costs[i] - value - s[i]);

    // Newton's step towards z[i]·s[i] = targets[i]. That of λ is left in `change`.
    const towards = (targets: Float64Array): [dz: Float64Array, ds: Float64Array] => {
      const aim = targets.map((target, i) => z[i] + ratios[i] * (target / z[i] - s[i] - slack[i]));
      Q.apply(change, this.fold(wide, aim));
      combine(change, 1, b, -1, change);
      solveFactored(this.factor, change);
      const image = this.adjoint(change);
      const dz = image.map((value, i) => aim[i] - z[i] + ratios[i] * value);
      return [dz, image.map((value, i) => slack[i] - value + pull * dz[i])];
    };

    // The less that a step straight to the solution would gain, the nearer the centre this one stays.
    const [boldZ, boldS] = towards(new Float64Array(z.length));
    const [p, d] = [lengthOf(z, boldZ, 1), lengthOf(s, boldS, 1)];
    const left = z.reduce(
      (sum, value, i) => sum + (value + p * boldZ[i]) * (s[i] + d * boldS[i]),
      0,
    );
    const centre = ((left / gap) ** 3 * gap) / z.length;
    const [dz, ds] = towards(boldZ.map((value, i) => centre - value * boldS[i]));
    const [primal, dual] = [lengthOf(z, dz, REACH), lengthOf(s, ds, REACH)];
    if (!(primal > 0 && dual > 0)) return false;

    this.z = z.map((value, i) => value + primal * dz[i]);
    this.s = s.map((value, i) => value + dual * ds[i]);
    combine(multipliers, 1, multipliers, dual, change);
    // Of each pair z[i] and s[i], the one that shrinks faster is the one that ends at 0.
    signs.fill(0);
    boldZ.forEach((value, i) => {
      if (value / z[i] > boldS[i] / s[i]) signs[i % Q.cols] = i < Q.cols ? 1 : -1;
    });
    return true;
  }
}
