// The empty scene, learned and kept as readings. It is never a picture.
import { norm } from '../linalg/vector.js';
import { combine } from '../wasm/kernels.js';
import { withScope, type Scope } from '../wasm/scope.js';
import type { Observation } from './observer.js';

const MEDIAN_ROUNDS = 8;

/** A new frame counts as one of at most this many. */
const MEMORY = 300;

/** A misfit counts as at most this many times the usual one, which follows it at this rate. */
const [OUTLIER, MISFIT_RATE] = [2, 0.03];

/** A frame that fits this many times worse than that may be a glitch. */
const WILD = 10;

/**
 * The point whose distances from the frames add up to the least, by Weiszfeld's method. A target
 * touches every reading, so a median of each reading would not remove it; this one favours the
 * emptiest frames.
 */
function geometricMedian(frames: Float64Array[]): Float64Array {
  return withScope((scope) => {
    const [centre, next, gap] = [0, 1, 2].map(() => scope.zeros('f64', frames[0].length));
    for (let round = 0; round < MEDIAN_ROUNDS; round++) {
      const least = 1e-9 * norm(centre) || 1;
      let total = 0;
      next.fill(0);
      for (const frame of frames) {
        combine(gap, 1, gap.set(frame), -1, centre);
        const weight = round === 0 ? 1 : 1 / Math.max(least, norm(gap));
        combine(next, 1, next, weight, gap);
        total += weight;
      }
      combine(centre, 1, centre, 1 / total, next);
    }
    return centre.read();
  });
}

export class Background {
  readonly values: Float64Array;
  private frames: number;
  private usualMisfit = 0;

  constructor(frames: Float64Array[]) {
    this.values = geometricMedian(frames);
    this.frames = frames.length;
    if (frames.length < 2) return;
    withScope((scope) => {
      const [centre, gap] = [0, 1].map(() => scope.copy('f64', this.values));
      const misfits = Float64Array.from(frames, (frame) => {
        combine(gap, 1, gap.set(frame), -1, centre);
        return norm(gap);
      });
      this.usualMisfit = Math.max(misfits.sort()[frames.length >> 1], 1e-6 * norm(centre));
    });
  }

  /** Takes in what neither it nor a tracked target explained of a frame. */
  learn(scope: Scope, { residual, misfit }: Observation): void {
    if (misfit === 0) return;
    const counted = Math.min(misfit, OUTLIER * (this.usualMisfit || misfit));
    this.usualMisfit += (counted - this.usualMisfit) * (this.usualMisfit ? MISFIT_RATE : 1);
    this.frames = Math.min(MEMORY, this.frames + 1);
    const values = scope.copy('f64', this.values);
    // A frame that fits badly counts for less, but a lasting change is still learned in the end.
    const share = counted / misfit;
    const rate = Math.max(share ** 2 / this.frames, Math.min(1, WILD * share) / MEMORY);
    combine(values, 1, values, rate, residual);
    values.read(this.values);
  }
}
