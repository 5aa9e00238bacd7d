// A support S with a sign for each entry: a face of the ℓ1 ball. On it the penalty is linear, bᵀx,
// so the penalised problem is a linear system, and its solution is a straight line in λ.
import { norm } from '../../linalg/vector.js';
import type { Floats } from '../../wasm/array.js';
import { combine, dot } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import { StoredColumns, type Doubles } from '../columns.js';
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
  index: number;
  sign: number;
  weight: number;
  columnNorm: number;
  value: number;
}

/** An entry must gain more than rounding could explain, or twin columns would swap for ever. */
const SLACK = { relative: 1e-10, absolute: 2 ** -46 };

/** An entry that adds less than this share of ‖y‖ is rounding error. It is below that slack. */
const NEGLIGIBLE = 2 ** -48;

export class Face {
  private entries: Entry[] = [];
  readonly columns: StoredColumns;
  private readonly factor: SupportFactor;
  private readonly y: Doubles;
  private readonly yNorm: number;
  private readonly residual: Doubles;
  private readonly column: Doubles;
  private readonly work: Doubles;

  constructor(
    scope: Scope,
    { A, y }: Problem,
    private readonly penalty: Penalty,
    capacity: number,
  ) {
    this.columns = new StoredColumns(scope, A, y.kind, capacity);
    this.factor = new SupportFactor(scope, this.columns);
    [this.y, this.residual, this.column] = [0, 1, 2].map(() => scope.copy('f64', y));
    this.yNorm = norm(this.y);
    this.work = scope.allocate('f64', capacity);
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

  /** Puts a figure of each entry in the work array. */
  private load(figure: (entry: Entry, position: number) => number): Doubles {
    const values = this.work.view();
    this.entries.forEach((entry, position) => (values[position] = figure(entry, position)));
    return this.work;
  }

  private updateResidual(): void {
    const values = this.load(({ value }) => value);
    this.columns.residual(this.residual, this.y, values);
  }

  /** Appends the column that was read last. Returns false if it depends on the others. */
  private push(index: number, sign: number, value: number): boolean {
    const weight = this.penalty.weights.view()[index];
    this.entries.push({ index, sign, weight, value, columnNorm: norm(this.column) });
    return this.factor.push(index, this.column);
  }

  private dropWhere(unwanted: (entry: Entry, position: number) => boolean): void {
    for (let position = this.size - 1; position >= 0; position--) {
      if (!unwanted(this.entries[position], position)) continue;
      this.factor.remove(position);
      this.entries.splice(position, 1);
    }
  }

  /** Starts from those of these entries of x whose columns are independent. */
  adopt(x: Floats, indices: Int32Array): void {
    for (const index of indices) {
      const value = x.view()[index];
      this.columns.read(this.column, index);
      if (norm(this.column) > 0 && !this.push(index, Math.sign(value), value)) {
        this.dropWhere((entry) => entry.index === index);
      }
    }
    this.updateResidual();
  }

  write(x: Floats): void {
    this.columns.expand(
      x,
      this.load(({ value }) => value),
    );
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
  admit(candidates: Iterable<number>, lambda: number, solved: boolean): number {
    const before = this.size;
    for (const index of candidates) {
      if (this.size === this.columns.capacity) break;
      this.columns.read(this.column, index);
      const correlation = dot(this.column, this.residual);
      const sign = this.penalty.nonNegative ? 1 : Math.sign(correlation);
      const price = lambda * this.penalty.weights.view()[index] * (1 + SLACK.relative);
      const rounding = SLACK.absolute * norm(this.column) * this.yNorm;
      if (sign * correlation <= price + rounding || this.push(index, sign, 0)) continue;
      if (solved && this.size === before + 1) break;
      this.dropWhere((entry) => entry.index === index);
      if (this.size >= this.y.length) break;
    }
    return this.size - before;
  }

  /** Minimises the penalised objective on the face. An entry that reaches zero on the way leaves. */
  solve(lambda: number): void {
    this.columns.adjoint(this.work, this.residual);
    const correlations = this.work.view();
    let gradient = this.entries.map(
      ({ sign, weight }, i) => correlations[i] - lambda * sign * weight,
    );
    while (this.size > 0) {
      this.work.set(gradient);
      this.factor.solve(this.work);
      const direction = this.work.view();
      const reaches = this.entries.map(({ sign, value }, i) =>
        sign * direction[i] < 0 ? Math.abs(value / direction[i]) : Infinity,
      );
      const step = Math.min(1, ...reaches);
      this.entries.forEach((entry, i) => (entry.value += step * direction[i]));
      this.dropWhere((_, i) => reaches[i] <= step);
      if (!(step < 1)) break;
      gradient = gradient.filter((_, i) => reaches[i] > step).map((slope) => (1 - step) * slope);
    }
    this.dropBelow(NEGLIGIBLE * this.yNorm);
  }

  /** Drops each entry that adds no more than `limit` to A·x. */
  dropBelow(limit: number): void {
    this.dropWhere(({ value, columnNorm }) => Math.abs(value) * columnNorm <= limit);
    this.updateResidual();
  }

  /** The line through the current x, which must be the face's solution at λ. */
  line(lambda: number): Line {
    const { column: change, entries } = this;
    this.factor.solve(this.load(({ sign, weight }) => sign * weight));
    const direction = this.work.subarray(0, this.size).read();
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
