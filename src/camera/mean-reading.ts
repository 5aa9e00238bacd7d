// The mean reading is one more measurement, ⟨q, picture⟩ with q the mean mask, but it is the one
// that a wrong offset spoils. So it is used only after reconstruction, and only where it does no harm.
import { meanOf } from '../core/statistics.js';
import { norm, normalise, standardDeviation } from '../linalg/vector.js';
import { bindOperator } from '../operators/bind.js';
import type { BoundOperator } from '../operators/operator.js';
import type { Floats } from '../wasm/array.js';
import { combine, dot, maxAbs, sum } from '../wasm/kernels.js';
import { withScope, type Scope } from '../wasm/scope.js';
import type { Camera } from './camera.js';
import { fitExactly } from './least-change.js';
import type { Readings } from './readings.js';

/** A mean mask that sees less of the level than this would pass off detail, magnified, as level. */
const LEAST_SIGHT = 0.01;

/** A complete capture of this few pixels says too little of its scene to cast doubt on the offset. */
const FEW_PIXELS = 16;

/** What rounding leaves of a mean mask, of values near 1, that A sees whole. */
const ROUNDING = 1e-4;

export interface MeanReading {
  /** The squared response of the mean mask, at unit norm, to a picture of ones. */
  sight: number;
  /** The level at which level + unit·x has the right mean reading, if the mean mask sees any. */
  levelFor(channel: number, x?: Floats, unit?: number): number | undefined;
  /**
   * Moves x, unseen by A, to the right mean reading, unless the step is so large as to be an offset.
   * It returns whether it did.
   */
  restore(channel: number, x: Floats, unit: number, level: number, exactly: boolean): boolean;
}

/** `q` is scratch for one picture, which this keeps. */
export function bindMeanReading(
  scope: Scope,
  camera: Camera,
  { channels, kept }: Readings,
  A: BoundOperator,
  q: Floats,
): MeanReading {
  const { count, readingCount } = camera;
  const shown = readingCount / count;
  const weights = new Float32Array(readingCount).fill(kept ? 0 : 1);
  for (const k of kept ?? []) for (let j = 0; j < shown; j++) weights[k * shown + j] = 1;
  withScope((inner) =>
    bindOperator(inner, 'f32', camera.operator).adjoint(q, inner.copy('f32', weights)),
  );
  const qUnit = normalise(q);
  // Lost readings are 0, so these are the sums over the kept ones, as q is.
  const targets = channels.map((values) => (meanOf(values) * readingCount) / qUnit);
  const flat = sum(q);
  const sight = (flat / (norm(q) || 1)) ** 2;
  const seen = scope.allocate('f32', A.rows);

  return {
    sight,

    levelFor(channel, x, unit = 0) {
      if (sight <= LEAST_SIGHT) return undefined;
      return (targets[channel] - (x ? unit * dot(q, x) : 0)) / flat;
    },

    restore: (channel, x, unit, level, exactly) =>
      withScope((inner) => {
        const [direction, visible] = [inner.copy('f32', q), inner.allocate('f32', A.cols)];
        for (let pass = 0; pass < 2; pass++) {
          A.apply(seen, direction);
          A.adjoint(visible, seen);
          combine(direction, 1, direction, -1, visible);
        }
        if (exactly) fitExactly(direction, A, seen.fill(0));
        const length = norm(direction);
        if (!(norm(seen) < 0.1 * length && length > ROUNDING)) return false;

        const step = ((targets[channel] - level * flat) / unit - dot(q, x)) / dot(q, direction);
        // A step of one standard deviation of the picture is lost among a reconstruction's errors.
        // A complete capture should come out exactly, and may need as much as its whole range.
        const deviation = standardDeviation(x);
        const complete = A.rows >= A.cols;
        const tolerance = complete ? Math.max(2 * maxAbs(x), 5 * deviation) : deviation;
        // An exact fit leaves the level to this step, so only its change of the detail counts.
        const change = exactly ? standardDeviation(direction) * Math.sqrt(A.cols) : length;
        const plausible =
          Math.abs(step) * change <= tolerance || (complete && A.cols <= FEW_PIXELS);
        if (plausible) combine(x, 1, x, step, direction);
        return plausible;
      }),
  };
}
