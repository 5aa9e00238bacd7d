// What pictures of the training set's kind look like, as a Gaussian: mean + z·components for
// standard normal z, plus white detail.
import type { Random } from '../../linalg/random.js';
import type { Matrix } from '../../core/types.js';
import { rms } from '../../linalg/vector.js';
import { withScope } from '../../wasm/scope.js';
import { bindAugment } from '../inputs/augment.js';
import type { Examples } from '../inputs/examples.js';
import { principalAxes } from '../inputs/principal.js';
import { allocateRows, centre, pickRows, readRows, scaleRows } from '../inputs/rows.js';

/** The statistics of the training pictures, after they were divided by the model's `unit`. */
export interface PicturePrior {
  /** The mean picture. */
  mean: Float32Array;
  /** A principal component in each row, as long as its standard deviation. */
  components: Matrix<Float32Array>;
  /** A pixel's standard deviation about the mean. */
  spread: number;
  /** The part of `spread` that the components leave out. */
  rest: number;
}

const MOST_COMPONENTS = 256;

/** Bounds on the sample: its pictures, its values, and the distorted copies of one picture. */
const [SAMPLE, SAMPLE_VALUES, COPIES] = [4096, 2 ** 24, 8];

/** At least this share of the spread counts as detail, which keeps unstated noise in bounds. */
const LEAST_REST = 0.05;

export function learnPrior(examples: Examples, augment: number, random: Random): PicturePrior {
  const { pictures, training } = examples;
  return withScope((scope) => {
    // Distorted copies let a few pictures stand for those that are yet to come.
    const distort = bindAugment(scope, examples, augment);
    const available = training.length * (distort ? COPIES : 1);
    const rows = Math.min(available, SAMPLE, Math.ceil(SAMPLE_VALUES / pictures.cols));
    const list = new Int32Array(rows).map((_, i) => training[i % training.length]);
    const sample = pickRows(allocateRows(scope, rows, pictures.cols), pictures, list);
    distort?.(sample, list, Math.max(0.5, 1 - training.length / rows), random);

    const mean = centre(scope, sample).read();
    const spread = rms(sample.data) || 1;
    // Components too faint for Float32 to tell apart are far below the least rest.
    const { axes: components, spreads: lengths } = principalAxes(
      scope,
      sample,
      MOST_COMPONENTS,
      'f32',
    );
    scaleRows(components, lengths);
    const explained = Math.hypot(...lengths) ** 2 / sample.cols;
    const rest = Math.sqrt(Math.max(spread ** 2 - explained, (LEAST_REST * spread) ** 2));
    return { mean, components: readRows(components), spread, rest };
  });
}
