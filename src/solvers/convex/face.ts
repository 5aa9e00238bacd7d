// A support S with a sign for each entry: a face of the ℓ1 ball. On it the penalty is linear, bᵀx,
// so the penalised problem is a linear system, and its solution is a straight line in λ.
import { matrixProduct } from '../../linalg/product.js';
import { norm } from '../../linalg/vector.js';
import type { Doubles, Floats } from '../../wasm/array.js';
import { combine, dot, matrixTimesVector } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import { StoredColumns } from '../columns.js';
import type { Problem } from '../problem.js';
import { SupportFactor } from '../support-factor.js';
import type { Primal } from './certificate.js';
import type { Penalty } from './penalty.js';

/** How the solution on a face changes with λ: ‖r‖² = rest + λ²·slope, and bᵀx falls by slope·λ. */
export interface Line {
  rest: number;
  slope: number;
  /** The penalty at λ of the entries that would have changed sign by then. */
  flippedAt: (lambda: number) => number;
}

interface Entry {
  sign: number;
  weight: number;
  columnNorm: number;
  value: number;
  /** Minus the objective's derivative, while `solve` runs. */
  pull: number;
}

interface Candidate {
  index: number;
  column: Doubles;
  overlaps: Doubles;
  /** The column's squared norm. */
  energy: number;
}

/** An entry must gain more than rounding could explain, or twin columns would swap for ever. */
const SLACK = { relative: 1e-10, absolute: 2 ** -46 };

/** An entry that adds less than this share of ‖y‖ is rounding error. It is below that slack. */
const NEGLIGIBLE = 2 ** -48;

/** So many candidates share a pass over the face's columns. */
const GROUP = 6;

/** The step at which an entry that moves at this rate reaches zero. */
function reach({ sign, value }: Entry, rate: number): number {
  return sign * rate < 0 ? Math.abs(value / rate) : Infinity;
}

export class Face {
  private readonly entries: Entry[] = [];
  readonly columns: StoredColumns;
  private readonly factor: SupportFactor;
  private readonly y: Doubles;
  private readonly yNorm: number;
  private readonly residual: Doubles;
  private readonly change: Doubles;
  private readonly work: Doubles;
  /** A row for each candidate of a group: its column, and its products with the face's. */
  private readonly group: Doubles;
  private readonly overlaps: Doubles;

  constructor(
    scope: Scope,
    { A, y }: Problem,
    private readonly penalty: Penalty,
    capacity: number,
  ) {
    this.columns = new StoredColumns(scope, A, y.kind, capacity);
    this.factor = new SupportFactor(scope, this.columns);
    [this.y, this.residual, this.change] = [0, 1, 2].map(() => scope.copy('f64', y));
    this.yNorm = norm(this.y);
    this.work = scope.allocate('f64', capacity);
    [this.group, this.overlaps] = [A.rows, capacity].map((length) =>
      scope.allocate('f64', GROUP * length),
    );
  }

  get size(): number {
    return this.entries.length;
  }

  get misfit(): number {
    return dot(this.residual, this.residual);
  }

  /** The figures of x, if it is the face's solution at λ. */
  primalAt(lambda: number): Primal {
    const size = this.entries.reduce((sum, { weight, value }) => sum + weight * Math.abs(value), 0);
    return { size, misfit: this.misfit, overlap: lambda * size };
  }

  /** Puts x's values on the support in the work array. */
  private loadValues(): Doubles {
    const { entries, work } = this;
    const values = work.view();
    for (let i = 0; i < entries.length; i++) values[i] = entries[i].value;
    return work;
  }

  private updateResidual(): void {
    this.columns.residual(this.residual, this.y, this.loadValues());
  }

  /** Reads the candidates' columns in turn, each with its products with those of the face. */
  private *read(indices: Int32Array): Generator<Candidate> {
    const { columns, group } = this;
    const { capacity, A } = columns;
    for (let first = 0; first < indices.length; first += GROUP) {
      const [count, known] = [Math.min(GROUP, indices.length - first), this.size];
      for (let i = 0; i < count; i++) columns.read(group.part(i, A.rows), indices[first + i]);
      matrixProduct(
        { rows: count, cols: known, stride: capacity, data: this.overlaps },
        { rows: count, cols: A.rows, data: group },
        { rows: known, cols: A.rows, data: columns.atoms },
        { transposeB: true },
      );
      for (let i = 0; i < count; i++) {
        const [column, overlaps] = [group.part(i, A.rows), this.overlaps.part(i, capacity)];
        const newest = columns.atoms.subarray(known * A.rows);
        matrixTimesVector(overlaps.subarray(known), newest, this.size - known, A.rows, column);
        yield { index: indices[first + i], column, overlaps, energy: dot(column, column) };
      }
    }
  }

  /** Appends a candidate. Returns false if it depends on the others. */
  private push(
    { index, column, overlaps, energy }: Candidate,
    sign: number,
    value: number,
  ): boolean {
    const weight = this.penalty.weightOf(index);
    this.entries.push({ sign, weight, value, columnNorm: Math.sqrt(energy), pull: 0 });
    return this.factor.push(index, column, energy, overlaps);
  }

  private drop(position: number): void {
    this.factor.remove(position);
    this.entries.splice(position, 1);
  }

  /** Starts from those of these entries of x whose columns are independent. */
  adopt(x: Floats, indices: Int32Array): void {
    for (const candidate of this.read(indices)) {
      const value = x.view()[candidate.index];
      if (candidate.energy > 0 && !this.push(candidate, Math.sign(value), value))
        this.drop(this.size - 1);
    }
    this.updateResidual();
  }

  write(x: Floats): void {
    this.columns.expand(x, this.loadValues());
  }

  /** c = Aᵀr */
  correlate(c: Floats): void {
    this.columns.correlateClosely(c, this.residual);
  }

  /**
   * Adds the candidates that would lower the objective at λ, and returns how many. One that depends
   * on the others is sure to help only if it comes alone, to a face that is `solved`: `solve` then
   * slides along the null direction until another leaves.
   */
  admit(candidates: Int32Array, lambda: number, solved: boolean): number {
    const before = this.size;
    for (const candidate of this.read(candidates)) {
      if (this.size === this.columns.capacity) break;
      const { index, column, energy } = candidate;
      const weight = this.penalty.weightOf(index);
      const correlation = dot(column, this.residual);
      const sign = this.penalty.nonNegative ? 1 : Math.sign(correlation);
      const price = lambda * weight * (1 + SLACK.relative);
      const rounding = SLACK.absolute * Math.sqrt(energy) * this.yNorm;
      if (sign * correlation <= price + rounding || this.push(candidate, sign, 0)) continue;
      if (solved && this.size === before + 1) break;
      this.drop(this.size - 1);
      if (this.size >= this.y.length) break;
    }
    return this.size - before;
  }

  /** Minimises the penalised objective on the face. An entry that reaches zero on the way leaves. */
  solve(lambda: number): void {
    const { entries, work } = this;
    this.columns.adjoint(work, this.residual);
    // Nothing here allocates, so the view stays valid.
    const direction = work.view();
    entries.forEach((entry, i) => (entry.pull = direction[i] - lambda * entry.sign * entry.weight));
    for (let step = 0; step < 1 && entries.length > 0;) {
      for (let i = 0; i < entries.length; i++) direction[i] = entries[i].pull;
      this.factor.solve(work);
      step = 1;
      for (let i = 0; i < entries.length; i++)
        step = Math.min(step, reach(entries[i], direction[i]));
      for (let i = entries.length - 1; i >= 0; i--) {
        const entry = entries[i];
        if (reach(entry, direction[i]) <= step) this.drop(i);
        entry.value += step * direction[i];
        entry.pull *= 1 - step;
      }
    }
    this.dropBelow(NEGLIGIBLE * this.yNorm);
  }

  /** Drops each entry that adds no more than `limit` to A·x. */
  dropBelow(limit: number): void {
    for (let i = this.size - 1; i >= 0; i--) {
      const { value, columnNorm } = this.entries[i];
      if (Math.abs(value) * columnNorm <= limit) this.drop(i);
    }
    this.updateResidual();
  }

  /** The line through the current x, which must be the face's solution at λ. */
  line(lambda: number): Line {
    const { change, entries } = this;
    const values = this.work.view();
    entries.forEach(({ sign, weight }, i) => (values[i] = sign * weight));
    this.factor.solve(this.work);
    const direction = entries.map((_, i) => values[i]);
    this.columns.apply(change, this.work);
    const slope = dot(change, change);
    combine(change, 1, this.residual, -lambda, change);
    return {
      rest: dot(change, change),
      slope,
      flippedAt: (other) =>
        direction.reduce((sum, rate, i) => {
          const { sign, weight, value } = entries[i];
          return sum + (weight || 1) * Math.max(0, -sign * (value + (lambda - other) * rate));
        }, 0),
    };
  }
}
