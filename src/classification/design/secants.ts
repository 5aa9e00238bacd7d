// Masks by secant projections. A secant is the unit vector between two pictures of different
// classes. Orthonormal masks should shorten the worst of them as little as they can: so take the
// secants' principal components, and again and again give more weight to those that fared badly.
import { firstIndices } from '../../core/indices.js';
import type { Steps } from '../../core/iteration.js';
import type { Random } from '../../linalg/random.js';
import { meanOf } from '../../core/statistics.js';
import type { Matrix } from '../../core/types.js';
import { copyMatrix, diagonalOf, peakColumns, rowOf } from '../../linalg/block.js';
import { gramOfRows, productOf } from '../../linalg/product.js';
import { orthonormaliseRows } from '../../linalg/qr.js';
import { makeUnit } from '../../linalg/vector.js';
import type { Pixels } from '../../wasm/array.js';
import { combine, dot } from '../../wasm/kernels.js';
import { stepsWithScope, withScope, type Scope } from '../../wasm/scope.js';
import { sampleOf, type Examples } from '../inputs/examples.js';
import { principalAxes } from '../inputs/principal.js';
import { allocateRows, centre, planesOf, readRows, scaleRows, type Rows } from '../inputs/rows.js';
import type { Journal } from '../training/journal.js';
import { completeMasks } from './masks.js';

const PICTURES = 2000;
const ROUNDS = 8;

/** How much a round favours a secant that kept the mean share of its length less than another. */
const REWEIGHTING = 0.25;

/** The masks are sought among this many of the secants' unweighted principal axes. */
const axesFor = (count: number): number => 4 * count + 16;

/** For each row of `sample`, the nearest one of another class. */
function nearestStrangers(sample: Rows, labels: Int32Array): Int32Array {
  return withScope((scope) => {
    // The nearest b to a has the largest a·b − |b|²/2.
    const scores = allocateRows(scope, sample.rows, sample.rows);
    gramOfRows(scores, sample);
    const squares = diagonalOf(scores);
    const penalties = new Map<number, Pixels>();
    labels.forEach((label, i) => {
      const penalty =
        penalties.get(label) ??
        scope.copy(
          'f32',
          squares.map((square, j) => (labels[j] === label ? Infinity : square / 2)),
        );
      penalties.set(label, penalty);
      combine(rowOf(scores, i), 1, rowOf(scores, i), -1, penalty);
    });
    return peakColumns(scores);
  });
}

/** For each sampled picture, the secants to the nearest and to a random one of another class. */
function findSecants(scope: Scope, examples: Examples, random: Random): Rows {
  const sample = sampleOf(
    scope,
    examples,
    Math.min(PICTURES, Math.ceil(2 ** 25 / examples.pictures.cols)),
  );
  const { rows, cols } = sample;
  const labels = examples.training.subarray(0, rows).map((row) => examples.labels[row]);
  centre(scope, sample);
  const secants = allocateRows(scope, 2 * rows, cols);
  const nearest = nearestStrangers(sample, labels);
  /** For each class, the pictures of the others. */
  const strangers = new Map<number, Int32Array>();
  const everyone = firstIndices(rows);
  for (let i = 0; i < rows; i++) {
    const others = strangers.get(labels[i]) ?? everyone.filter((j) => labels[j] !== labels[i]);
    strangers.set(labels[i], others);
    const any = others.at(random.below(others.length)) ?? i;
    [nearest[i], any].forEach((j, which) => {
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
    const whole = planesOf(secants, channels);
    const { axes } = principalAxes(scope, whole, axesFor(count), 'f32');
    orthonormaliseRows(scope, axes);
    // From here on, secants and masks are coordinates along those axes.
    const planes = productOf(scope, whole, axes, { transposeB: true });
    const weights = scope.allocate('f32', secants.rows).fill(1);
    const masks = allocateRows(scope, Math.min(count, axes.rows), axes.rows);

    /** Fits the masks to the weighted secants. Gives the squared length that each one keeps. */
    function project(): Float32Array {
      return withScope((scratch) => {
        const weighted = copyMatrix(scratch, 'f32', planes);
        const bySecant = { ...weighted, rows: secants.rows, cols: channels * axes.rows };
        scaleRows(bySecant, weights.read().map(Math.sqrt));
        masks.data.set(principalAxes(scratch, weighted, masks.rows, 'f32').axes.data);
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
    return readRows(completeMasks(scope, productOf(scope, masks, axes), count, journal.random()));
  });
}
