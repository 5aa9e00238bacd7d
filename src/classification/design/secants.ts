// Masks by secant projections. A secant is the unit vector between two pictures of different
// classes. Orthonormal masks should shorten the worst of them as little as they can: so take the
// secants' principal components, and again and again give more weight to those that fared badly.
import { firstIndices } from '../../core/indices.js';
import type { Steps } from '../../core/iteration.js';
import type { Random } from '../../core/random.js';
import { meanOf } from '../../core/statistics.js';
import type { Matrix } from '../../core/types.js';
import { copyMatrix } from '../../linalg/block.js';
import { productOf } from '../../linalg/product.js';
import { leadingSingular } from '../../linalg/truncated-svd.js';
import { makeUnit } from '../../linalg/vector.js';
import { combine, dot } from '../../wasm/kernels.js';
import { stepsWithScope, withScope, type Scope } from '../../wasm/scope.js';
import { sampleOf, type Examples } from '../inputs/examples.js';
import { allocateRows, centre, planesOf, readRows, scaleRows, type Rows } from '../inputs/rows.js';
import type { Journal } from '../training/journal.js';
import { completeMasks } from './masks.js';

const PICTURES = 2000;
const ROUNDS = 8;

/** How much a round favours a secant that kept the mean share of its length less than another. */
const REWEIGHTING = 0.25;

/** For each sampled picture, the secants to the nearest and to a random one of another class. */
function findSecants(scope: Scope, examples: Examples, random: Random): Rows {
  const sample = sampleOf(
    scope,
    examples,
    Math.min(PICTURES, Math.ceil(2 ** 25 / examples.pictures.cols)),
  );
  const { rows, cols } = sample;
  const labels = examples.training.subarray(0, rows).map((row) => examples.labels[row]);
  const gram = withScope((scratch) => {
    centre(scratch, sample);
    return productOf(scratch, sample, sample, { transposeB: true }).data.read();
  });
  const everyone = firstIndices(rows);
  const squares = Float32Array.from(everyone, (j) => gram[j * (rows + 1)]);
  /** For each class, the pictures of the others. */
  const strangers = new Map<number, Int32Array>();
  const secants = allocateRows(scope, 2 * rows, cols);
  for (let i = 0; i < rows; i++) {
    const others = strangers.get(labels[i]) ?? everyone.filter((j) => labels[j] !== labels[i]);
    strangers.set(labels[i], others);
    const any = others.at(random.below(others.length)) ?? i;
    let [nearest, least] = [any, squares[any] - 2 * gram[i * rows + any]];
    for (let k = 0; k < others.length; k++) {
      const distance = squares[others[k]] - 2 * gram[i * rows + others[k]];
      if (distance < least) [nearest, least] = [others[k], distance];
    }
    [nearest, any].forEach((j, which) => {
      const secant = secants.data.part(2 * i + which, cols);
      combine(secant, 1, sample.data.part(i, cols), -1, sample.data.part(j, cols));
      makeUnit(secant);
    });
  }
  return secants;
}

export function secantMasks(
  journal: Journal,
  examples: Examples,
  count: number,
): Steps<Matrix<Float32Array>> {
  const { channels } = examples;
  return stepsWithScope(function* (scope) {
    const secants = findSecants(scope, examples, journal.random());
    const planes = planesOf(secants, channels);
    const weights = scope.allocate('f32', secants.rows).fill(1);
    const masks = allocateRows(scope, Math.min(count, planes.rows), planes.cols);

    /** Fits the masks to the weighted secants. Gives the squared length that each one keeps. */
    function project(): Float32Array {
      return withScope((scratch) => {
        const weighted = copyMatrix(scratch, 'f32', secants);
        scaleRows(weighted, weights.read().map(Math.sqrt));
        masks.data.set(
          leadingSingular(scratch, planesOf(weighted, channels), masks.rows, { tolerance: 1e-2 })
            .right.data,
        );
        const { data } = productOf(scratch, planes, masks, { transposeB: true });
        const size = channels * masks.rows;
        return new Float32Array(secants.rows).map((_, i) =>
          dot(data.part(i, size), data.part(i, size)),
        );
      });
    }

    function* run(): Iterable<{ fraction: number; residual: number }> {
      const kept = project();
      const usual = meanOf(kept) || 1;
      weights.set(
        weights.read().map((weight, i) => weight * Math.exp(REWEIGHTING * (1 - kept[i] / usual))),
      );
      yield { fraction: 1, residual: 1 - Math.min(...kept) };
    }

    masks.data.fill(0);
    yield* journal.epochs({
      stage: 'secant projections',
      epochs: ROUNDS,
      arrays: [weights, masks.data],
      run,
    });
    return readRows(completeMasks(scope, masks, count, journal.random()));
  });
}
