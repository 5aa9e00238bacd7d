// Each value of a factor is Gaussian, with variance (its component's size)·(its node's size). EM learns
// both. The nodes' sizes let rows and columns differ in scale, as the columns of a real table do.
import type { Floats } from '../../wasm/array.js';
import { learnFactorPrior, proposeFactor } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';

/** A node's size starts from this many values of size 1, so the prior is Student's t with this many degrees. */
const DEGREES = 3;

/** The rows of U, or those of V, in each table of an iteration: see `proposeFactor`. */
type Tables = Record<'mean' | 'variance' | 'pull' | 'precision' | 'echo', Floats>;

/** The prior of U or of V. */
export class FactorPrior {
  /** The inverses of the sizes. */
  private readonly ofNodes: Floats;
  private readonly ofComponents: Floats;

  constructor(
    scope: Scope,
    private readonly rows: number,
    private readonly tables: Tables,
  ) {
    const { kind, length } = tables.mean;
    this.ofNodes = scope.allocate(kind, rows).fill(1);
    this.ofComponents = scope.allocate(kind, length / rows);
  }

  learn(): void {
    const { ofNodes, ofComponents, rows, tables } = this;
    const { mean, variance } = tables;
    learnFactorPrior(ofNodes, ofComponents, DEGREES, mean, variance, rows, ofComponents.length);
  }

  /** Turns the evidence into the next belief. */
  propose(): void {
    const { ofNodes, ofComponents, rows } = this;
    const { pull, precision, echo, mean } = this.tables;
    proposeFactor(pull, precision, echo, mean, ofNodes, ofComponents, rows, ofComponents.length);
  }
}
