// An orthogonal, block-diagonal basis, and the step that fits it to readings with known codes.
import type { Random } from '../../linalg/random.js';
import { meanOf } from '../../core/statistics.js';
import type { FloatArray, Matrix } from '../../core/types.js';
import {
  blockOf,
  diagonalOf,
  fillDiagonal,
  identityMatrix,
  rowOf,
  someRows,
  transposeInto,
  zeroMatrix,
} from '../../linalg/block.js';
import { factorCholesky, solveFactoredMany } from '../../linalg/cholesky.js';
import { matrixProduct } from '../../linalg/product.js';
import { polarFactorInto } from '../../linalg/svd.js';
import { fillNormal } from '../../linalg/vector.js';
import type { Floats } from '../../wasm/array.js';
import { combine } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import type { BlockCodes } from './block-codes.js';

/** The old atoms join the fit with this weight, so that it has one answer and unused ones stay put. */
const INERTIA = 1e-3;

export class BlockBasis {
  /** Each block, transposed: a basis vector in each row. */
  readonly blocks: Matrix<Floats>[];
  /** (A·Ψ)ᵀ: the readings of each basis vector. */
  readonly atoms: Matrix<Floats>;

  /** Starts as the identity. `columns` is Aᵀ. */
  constructor(
    scope: Scope,
    private readonly columns: Matrix<Floats>,
    readonly size: number,
  ) {
    const { rows, cols, data } = columns;
    this.atoms = { rows, cols, data: scope.copy(data.kind, data) };
    this.blocks = Array.from({ length: rows / size }, () => identityMatrix(scope, data.kind, size));
  }

  private rowsOf(A: Matrix<Floats>, b: number): Matrix<Floats> {
    return someRows(A, this.size, b * this.size);
  }

  private setNearest(b: number, target: Matrix<Floats>): void {
    polarFactorInto(this.blocks[b], target);
    matrixProduct(this.rowsOf(this.atoms, b), this.blocks[b], this.rowsOf(this.columns, b));
  }

  randomise(b: number, random: Random): void {
    fillNormal(this.blocks[b].data, random);
    this.setNearest(b, this.blocks[b]);
  }

  save(): FloatArray[] {
    return [this.atoms, ...this.blocks].map(({ data }) => data.read());
  }

  restore(saved: FloatArray[]): void {
    [this.atoms, ...this.blocks].forEach(({ data }, i) => data.set(saved[i]));
  }

  /**
   * Fits free atoms to Y = codes·atoms by least squares, then gives each block the orthogonal matrix whose
   * atoms are nearest to those. That is a Procrustes problem for any A, since ‖A_b·W‖ is fixed.
   * OMP fails on a few signals even in the true basis, so those with residuals above `knee` count for less.
   */
  fit(codes: BlockCodes, knee: number): void {
    const { atoms, columns, size } = this;
    withScope((scope) => {
      const [gram, free, target] = [
        [atoms.rows, atoms.rows],
        [atoms.rows, atoms.cols],
        [size, size],
      ].map(([rows, cols]) => zeroMatrix(scope, atoms.data.kind, rows, cols));
      codes.addMoments(gram, free, knee);
      const uses = diagonalOf(gram);
      const inertia = INERTIA * (meanOf(uses) || 1);
      fillDiagonal(gram, (i) => (1 + INERTIA) * uses[i] + inertia);
      factorCholesky(gram);
      uses.forEach((use, i) => {
        const row = rowOf(free, i);
        combine(row, 1, row, INERTIA * use + inertia, rowOf(atoms, i));
      });
      solveFactoredMany(gram, free);
      for (const b of this.blocks.keys()) {
        matrixProduct(target, this.rowsOf(free, b), this.rowsOf(columns, b), { transposeB: true });
        this.setNearest(b, target);
      }
    });
  }

  /** Ψ, with a basis vector in each column. */
  whole(scope: Scope): Matrix<Floats> {
    const { size, atoms } = this;
    const whole = zeroMatrix(scope, atoms.data.kind, atoms.rows, atoms.rows);
    this.blocks.forEach((block, b) =>
      transposeInto(blockOf(whole, b * size, b * size, size, size), block),
    );
    return whole;
  }
}
