// The messages at the slots of entries.ts, whose number is a multiple of the lanes. A spare slot has
// a squared gain of 0, and so gets no precision. Sums are taken in blocks, and added to `totals`.
import { all, exp } from '../../wasm/math';
import { addLanesTo, bytes, maxLane, mulAdd, sumLanes } from '../../wasm/simd';
import { Length, Ptr } from '../../wasm/types';

const BLOCK_BYTES: usize = 2048;

/** out = x²/(x² + knee), which is 0 for x = 0 and 1 where x² is too large to hold. */
export function saturateSquares<T>(out: Ptr<T>, x: Ptr<T>, knee: T, length: Length): void {
  const one = all<T>(1);
  let at: usize = 0;
  do {
    const value = v128.load(x + at);
    const square = v128.mul<T>(value, value);
    // `pmin` gives its first argument if the other is NaN.
    const share = v128.pmin<T>(one, v128.div<T>(square, v128.add<T>(square, v128.splat<T>(knee))));
    v128.store(out + at, v128.and(share, v128.ne<T>(value, i32x4.splat(0))));
  } while ((at += 16) < bytes<T>(length));
}

/**
 * Moves the belief p a `share` of the way to the mean z − linear·score + lead·zStep and the variance
 * linear + cross, and adds `floor` to its variance.
 */
export function predictEntries<T>(
  mean: Ptr<T>,
  variance: Ptr<T>,
  z: Ptr<T>,
  linear: Ptr<T>,
  cross: Ptr<T>,
  score: Ptr<T>,
  zStep: Ptr<T>,
  share: T,
  lead: T,
  floor: T,
  length: Length,
): void {
  const taken = v128.splat<T>(share);
  const kept = v128.splat<T>(<T>(1 - share));
  let at: usize = 0;
  do {
    const spread = v128.load(linear + at);
    const plain = v128.sub<T>(v128.load(z + at), v128.mul<T>(spread, v128.load(score + at)));
    const target = mulAdd<T>(v128.splat<T>(lead), v128.load(zStep + at), plain);
    v128.store(mean + at, mulAdd<T>(kept, v128.load(mean + at), v128.mul<T>(taken, target)));
    const doubt = mulAdd<T>(
      taken,
      v128.add<T>(spread, v128.load(cross + at)),
      v128.splat<T>(floor),
    );
    v128.store(variance + at, mulAdd<T>(kept, v128.load(variance + at), doubt));
  } while ((at += 16) < bytes<T>(length));
}

/** out = 1/(variances + absolute·squaredGains + relative). Returns the largest. */
export function entryPrecisions<T>(
  out: Ptr<T>,
  variances: Ptr<T>,
  squaredGains: Ptr<T>,
  absolute: T,
  relative: T,
  length: Length,
): T {
  let most = i32x4.splat(0);
  let at: usize = 0;
  do {
    const gains = v128.load(squaredGains + at);
    const total = mulAdd<T>(v128.splat<T>(absolute), gains, v128.load(variances + at));
    const inverse = v128.div<T>(all<T>(1), v128.add<T>(total, v128.splat<T>(relative)));
    const precision = v128.and(inverse, v128.gt<T>(gains, i32x4.splat(0)));
    v128.store(out + at, precision);
    most = v128.pmax<T>(most, precision);
  } while ((at += 16) < bytes<T>(length));
  return maxLane<T>(most);
}

/**
 * With w = (scale·precisions)², g = squaredGains and e = (y − mean)² − variances, the `totals` are
 * those of w, w·e, w·g, w·g·e and w·g².
 */
export function noiseTotals<T>(
  y: Ptr<T>,
  mean: Ptr<T>,
  variances: Ptr<T>,
  precisions: Ptr<T>,
  squaredGains: Ptr<T>,
  scale: T,
  totals: Ptr<f64>,
  length: Length,
): void {
  memory.fill(totals, 0, 40);
  for (let at: usize = 0; at < bytes<T>(length);) {
    const stop = min(at + BLOCK_BYTES, bytes<T>(length));
    let weights = i32x4.splat(0);
    let excesses = weights;
    let gains = weights;
    let crosses = weights;
    let squares = weights;
    do {
      const error = v128.sub<T>(v128.load(y + at), v128.load(mean + at));
      const excess = v128.sub<T>(v128.mul<T>(error, error), v128.load(variances + at));
      const root = v128.mul<T>(v128.splat<T>(scale), v128.load(precisions + at));
      const weight = v128.mul<T>(root, root);
      const gain = v128.load(squaredGains + at);
      const weighted = v128.mul<T>(weight, gain);
      weights = v128.add<T>(weights, weight);
      excesses = mulAdd<T>(weight, excess, excesses);
      gains = v128.add<T>(gains, weighted);
      crosses = mulAdd<T>(weighted, excess, crosses);
      squares = mulAdd<T>(weighted, gain, squares);
    } while ((at += 16) < stop);
    addLanesTo<T>(totals, 0, weights);
    addLanesTo<T>(totals, 1, excesses);
    addLanesTo<T>(totals, 2, gains);
    addLanesTo<T>(totals, 3, crosses);
    addLanesTo<T>(totals, 4, squares);
  }
}

/** score = (y − mean)·precisions. Returns Σ score·(y − mean). */
export function scoreEntries<T>(
  score: Ptr<T>,
  y: Ptr<T>,
  mean: Ptr<T>,
  precisions: Ptr<T>,
  length: Length,
): f64 {
  let total: f64 = 0;
  for (let at: usize = 0; at < bytes<T>(length);) {
    const stop = min(at + BLOCK_BYTES, bytes<T>(length));
    let sums = i32x4.splat(0);
    do {
      const error = v128.sub<T>(v128.load(y + at), v128.load(mean + at));
      const slope = v128.mul<T>(error, v128.load(precisions + at));
      v128.store(score + at, slope);
      sums = mulAdd<T>(slope, error, sums);
    } while ((at += 16) < stop);
    total += <f64>sumLanes<T>(sums);
  }
  return total;
}

/**
 * The chance that each error y − mean has its own precision, and not `wide`, at prior `odds` against.
 * The wide variance is at least `contrast` times the other. Multiplies the precisions by the chances.
 * The `totals` are those of the chances, the new precisions, and the outliers' squared errors.
 */
export function weighInliers<T>(
  inlier: Ptr<T>,
  precisions: Ptr<T>,
  y: Ptr<T>,
  mean: Ptr<T>,
  wide: T,
  contrast: T,
  odds: T,
  totals: Ptr<f64>,
  length: Length,
): void {
  memory.fill(totals, 0, 24);
  const one = all<T>(1);
  const half = all<T>(0.5);
  const hopeless = all<T>(1e30);
  const wides = v128.splat<T>(wide);
  const widest = v128.splat<T>(<T>(1 / contrast));
  for (let at: usize = 0; at < bytes<T>(length);) {
    const stop = min(at + BLOCK_BYTES, bytes<T>(length));
    // With r the ratio of the precisions, an error favours an outlier by √r·exp((1 − r)·e²·precision/2).
    // One loop for all of that would be too long a chain for the processor to overlap.
    let next = at;
    do {
      const error = v128.sub<T>(v128.load(y + next), v128.load(mean + next));
      const precision = v128.load(precisions + next);
      const gap = v128.sub<T>(precision, v128.pmin<T>(wides, v128.mul<T>(widest, precision)));
      v128.store(
        inlier + next,
        exp<T>(v128.mul<T>(v128.mul<T>(half, gap), v128.mul<T>(error, error))),
      );
    } while ((next += 16) < stop);
    let chances = i32x4.splat(0);
    let weights = chances;
    let squares = chances;
    do {
      const error = v128.sub<T>(v128.load(y + at), v128.load(mean + at));
      const square = v128.mul<T>(error, error);
      const precision = v128.load(precisions + at);
      const counts = v128.gt<T>(precision, i32x4.splat(0));
      const root = v128.sqrt<T>(v128.pmin<T>(widest, v128.div<T>(wides, precision)));
      const growth = v128.load(inlier + at);
      const against = v128.mul<T>(v128.mul<T>(v128.splat<T>(odds), root), growth);
      // Even the least chance would let a huge outlier count.
      const possible = v128.lt<T>(growth, hopeless);
      const chance = v128.and(
        v128.div<T>(one, v128.add<T>(one, against)),
        v128.and(counts, possible),
      );
      const weight = v128.mul<T>(chance, precision);
      v128.store(inlier + at, chance);
      v128.store(precisions + at, weight);
      chances = v128.add<T>(chances, chance);
      weights = v128.add<T>(weights, weight);
      squares = mulAdd<T>(v128.and(v128.sub<T>(one, chance), counts), square, squares);
    } while ((at += 16) < stop);
    addLanesTo<T>(totals, 0, chances);
    addLanesTo<T>(totals, 1, weights);
    addLanesTo<T>(totals, 2, squares);
  }
}

/**
 * With w = weights·inlier, the `totals` are those of w, w·z², w·zStep² and w·(y − z)², and then of
 * curvature and curvature·variance.
 */
export function fitTotals<T>(
  y: Ptr<T>,
  z: Ptr<T>,
  zStep: Ptr<T>,
  weights: Ptr<T>,
  inlier: Ptr<T>,
  curvature: Ptr<T>,
  variance: Ptr<T>,
  totals: Ptr<f64>,
  length: Length,
): void {
  memory.fill(totals, 0, 48);
  for (let at: usize = 0; at < bytes<T>(length);) {
    const stop = min(at + BLOCK_BYTES, bytes<T>(length));
    let count = i32x4.splat(0);
    let energy = count;
    let steps = count;
    let misfit = count;
    let stiffness = count;
    let doubt = count;
    do {
      const weight = v128.mul<T>(v128.load(weights + at), v128.load(inlier + at));
      const value = v128.load(z + at);
      const step = v128.load(zStep + at);
      const error = v128.sub<T>(v128.load(y + at), value);
      const precision = v128.load(curvature + at);
      count = v128.add<T>(count, weight);
      energy = mulAdd<T>(v128.mul<T>(weight, value), value, energy);
      steps = mulAdd<T>(v128.mul<T>(weight, step), step, steps);
      misfit = mulAdd<T>(v128.mul<T>(weight, error), error, misfit);
      stiffness = v128.add<T>(stiffness, precision);
      doubt = mulAdd<T>(precision, v128.load(variance + at), doubt);
    } while ((at += 16) < stop);
    addLanesTo<T>(totals, 0, count);
    addLanesTo<T>(totals, 1, energy);
    addLanesTo<T>(totals, 2, steps);
    addLanesTo<T>(totals, 3, misfit);
    addLanesTo<T>(totals, 4, stiffness);
    addLanesTo<T>(totals, 5, doubt);
  }
}
