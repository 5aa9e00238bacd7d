// Chooses the share of each proposed step to take. It needs no cost function, so it serves any prior
// and channel. Linearised, the iteration overshoots along a direction that A stretches too much, and
// then changes sign at every step: both are measured here.
import type { Doubles, Floats } from '../../wasm/array.js';
import { dot, measureStep, multiply } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';

const LEAST_SHARE = 0.01;

/** Factors on the share after a step that swung back, and after any other. */
const CUT = 0.8;
const RECOVERY = 1.05;

/** A step longer than the last also cuts the share, but only above this: circling dies fastest near ½. */
const CIRCLING_SHARE = 0.6;

/** After this many steps with none shorter than before, the greatest share falls, down to a limit. */
const PATIENCE = 20;
const CEILING_CUT = 0.7;
const LEAST_CEILING = 0.2;

/**
 * The bound on share²·stretch. Small steps are stable below about 4/3. Full ones are up to 4, and
 * their stretch is overstated while the variances fall.
 */
function stableBound(share: number): number {
  return 1.5 + 3.5 * share * share;
}

/** A proposed step, with the variances that weigh it. */
export interface Proposal {
  xStep: Floats;
  /** A times `xStep`. */
  zStep: Floats;
  /** The variances of x before and after the step, and of r. */
  variances: readonly [Floats, Floats, Floats];
  curvature: Floats;
}

export class Damping {
  /** The share for the readings' side of the next iteration. */
  share = 1;
  private ceiling = 1;
  private shortest = Infinity;
  private waited = 0;
  private lastLength = 0;
  private readonly lastStep: Floats;
  private readonly sums: Doubles;
  private readonly rowWork: Floats;

  constructor(
    scope: Scope,
    private readonly columnEnergy: Floats,
    rows: number,
  ) {
    const { kind, length } = columnEnergy;
    this.lastStep = scope.zeros(kind, length);
    this.sums = scope.allocate('f64', 3);
    this.rowWork = scope.allocate(kind, rows);
  }

  private lowerCeilingIfStalled(): void {
    this.waited = this.lastLength < this.shortest ? 0 : this.waited + 1;
    this.shortest = Math.min(this.shortest, this.lastLength);
    if (this.waited < PATIENCE) return;
    this.ceiling = Math.max(LEAST_CEILING, this.ceiling * CEILING_CUT);
    [this.waited, this.shortest] = [0, Infinity];
  }

  /** The share of this step in x. */
  accept({ xStep, zStep, variances, curvature }: Proposal): number {
    const { share, lastLength, rowWork } = this;
    measureStep(xStep, this.lastStep, this.columnEnergy, ...variances, this.sums);
    const sums = this.sums.view();
    const length = (this.lastLength = Math.sqrt(sums[0]));
    // Whether the step turns back on the last one without being much shorter.
    const swung = sums[1] < -0.5 * length * lastLength && length > 0.7 * lastLength;
    const circling = length > (lastLength || Infinity) && share > CIRCLING_SHARE;
    // The step's Rayleigh quotient under A, with both sides scaled by their variances.
    multiply(rowWork, curvature, zStep);
    const stretch = dot(rowWork, zStep) / sums[2] || 0;
    const factor = swung || circling ? CUT : RECOVERY;
    this.lowerCeilingIfStalled();
    const wanted = Math.min(this.ceiling, share * factor);
    const taken = Math.min(wanted, stableBound(share) / (share * stretch));
    this.share = Math.max(LEAST_SHARE, Math.sqrt(wanted * taken));
    return taken;
  }
}
