// A_S, the columns of A on a changing support S. This is where a stored matrix and a matrix-free
// operator part ways. Everything on the support is Float64, since Gram matrices lose twice the
// digits that A does.
import { epsilonOf } from '../linalg/vector.js';
import type { BoundOperator } from '../operators/operator.js';
import type { Precision } from '../core/types.js';
import type { Doubles, Floats } from '../wasm/array.js';
import {
  affine,
  combine,
  gather,
  matrixTimesVector,
  readColumn,
  readColumns,
  scatterAdd,
  transposeTimesVector,
} from '../wasm/kernels.js';
import { withScope, type Scope } from '../wasm/scope.js';

export abstract class Columns {
  readonly indices: number[] = [];
  /** The relative rounding error of the products. */
  abstract readonly epsilon: number;
  protected readonly wide: Floats;
  protected readonly tall: Floats;
  private readonly products: Doubles;

  constructor(
    protected readonly scope: Scope,
    readonly A: BoundOperator,
    precision: Precision,
    readonly capacity: number,
  ) {
    this.wide = scope.allocate(precision, A.cols);
    this.tall = scope.allocate(precision, A.rows);
    this.products = scope.allocate('f64', capacity);
  }

  get size(): number {
    return this.indices.length;
  }

  /** out = any column of A. */
  read(out: Doubles, index: number): void {
    const { A, wide, tall } = this;
    if (A.entries) return readColumn(out, A.entries, A.cols, index);
    wide.fill(0).view()[index] = 1;
    A.apply(tall, wide);
    out.set(tall);
  }

  /** Appends a column. Pass its values if they have been read already. */
  abstract push(index: number, column?: Doubles): void;

  remove(position: number): void {
    this.indices.splice(position, 1);
  }

  append(indices: Int32Array): void {
    for (const index of indices) this.push(index);
  }

  assign(indices: Int32Array): void {
    // A stored column of a matrix-free operator costs a product, so those in place stay.
    let same = 0;
    while (same < indices.length && indices[same] === this.indices[same]) same++;
    this.indices.length = same;
    this.append(indices.subarray(same));
  }

  /** Writes the first `size` values to their places in x. */
  private place(x: Floats, values: Doubles): void {
    const { indices } = this;
    const [target, source] = [x.view(), values.view()];
    for (let i = 0; i < indices.length; i++) target[indices[i]] = source[i];
  }

  /** The same, with zeros elsewhere. */
  expand(x: Floats, values: Doubles): void {
    this.place(x.fill(0), values);
  }

  /** Sets the entries of x on the support to zero. */
  mask(x: Floats): void {
    const target = x.view();
    for (const index of this.indices) target[index] = 0;
  }

  /** out = y − A_S·values */
  residual(out: Doubles, y: Doubles, values: Doubles): void {
    this.apply(out, values);
    combine(out, 1, y, -1, out);
  }

  /** out = Aᵀ·r, for all of A's columns. */
  correlate(out: Floats, r: Doubles): void {
    this.A.adjoint(out, this.tall.set(r));
  }

  /** The same, with Float64's accuracy on the support, where the terms may all but cancel. */
  correlateClosely(out: Floats, r: Doubles): void {
    this.correlate(out, r);
    if (out.kind === 'f64') return;
    this.adjoint(this.products, r);
    this.place(out, this.products);
  }

  /** out = A_S·values, for the first `size` values. */
  abstract apply(out: Doubles, values: Doubles): void;

  /** The first `size` values of out = A_Sᵀ·y. */
  abstract adjoint(out: Doubles, y: Doubles): void;
}

/** Keeps a copy of each column, so that a product costs rows x size. */
export class StoredColumns extends Columns {
  readonly epsilon = 2 ** -52;
  /** Each column of the support as a row, with spare rows after them. */
  atoms = this.scope.allocate('f64', this.A.rows * Math.min(this.capacity, 32));

  /** The rows of `atoms` for `count` more columns. */
  private reserve(count: number): Doubles {
    const { A, size, atoms } = this;
    if ((size + count) * A.rows > atoms.length) {
      const room = Math.min(this.capacity, 2 * (size + count));
      this.atoms = this.scope.allocate('f64', A.rows * room).set(atoms.subarray(0, size * A.rows));
    }
    return this.atoms.subarray(size * A.rows, (size + count) * A.rows);
  }

  override append(indices: Int32Array): void {
    const { rows, cols, entries } = this.A;
    if (!entries) return super.append(indices);
    const atoms = this.reserve(indices.length);
    withScope((scope) => readColumns(scope.copy('i32', indices), atoms, entries, rows, cols));
    for (const index of indices) this.indices.push(index);
  }

  push(index: number, column?: Doubles): void {
    const atom = this.reserve(1);
    if (column) affine(atom, 1, column, 0);
    else this.read(atom, index);
    this.indices.push(index);
  }

  override remove(position: number): void {
    const { rows } = this.A;
    this.atoms.view().copyWithin(position * rows, (position + 1) * rows, this.size * rows);
    super.remove(position);
  }

  apply(out: Doubles, values: Doubles): void {
    transposeTimesVector(out, this.atoms, this.size, this.A.rows, values);
  }

  adjoint(out: Doubles, y: Doubles): void {
    matrixTimesVector(out, this.atoms, this.size, this.A.rows, y);
  }
}

/** Keeps only indices, so that a product costs one product with A. */
export class ImplicitColumns extends Columns {
  readonly epsilon = epsilonOf(this.wide);
  private readonly narrow = this.scope.allocate(this.wide.kind, this.capacity);

  /** The indices again, for the kernels. */
  private readonly list = this.scope.allocate('i32', this.capacity);

  push(index: number): void {
    this.append(Int32Array.of(index));
  }

  override append(indices: Int32Array): void {
    this.list.set(indices, this.size);
    for (const index of indices) this.indices.push(index);
  }

  override remove(position: number): void {
    super.remove(position);
    this.list.set(this.indices);
  }

  apply(out: Doubles, values: Doubles): void {
    const { wide, tall, size } = this;
    scatterAdd(
      this.narrow.subarray(0, size).set(values.subarray(0, size)),
      this.list,
      wide.fill(0),
    );
    this.A.apply(tall, wide);
    out.set(tall);
  }

  adjoint(out: Doubles, y: Doubles): void {
    const narrow = this.narrow.subarray(0, this.size);
    this.correlate(this.wide, y);
    gather(narrow, this.wide, this.list);
    out.set(narrow);
  }
}

/** Stored columns of a matrix-free operator pay while they hold no more values than this. */
export const STORED_VALUES = 2 ** 20;

/** The quicker kind for a support of up to `capacity` columns. */
export function columnsOf(
  scope: Scope,
  A: BoundOperator,
  precision: Precision,
  capacity: number,
): Columns {
  const stored = A.rows * capacity <= (A.entries ? 2 ** 26 : STORED_VALUES);
  return new (stored ? StoredColumns : ImplicitColumns)(scope, A, precision, capacity);
}
