// A mixture of Gaussians as the prior on x, given r = x + Gaussian noise of variance tau > 0.
// `components` holds a weight, a mean and a variance for each; a variance of 0 is a spike.
//
// Values go through in short runs, one component at a time, so that no loop waits on its own results.
// `work` has a row of 16 vectors for each of the five below, and then two for each component.
import { all, log, roughExp } from '../../wasm/math';
import { addLanesTo, bytes, loadUpTo, mulAdd, splatAt, storeUpTo } from '../../wasm/simd';
import { Length, Ptr } from '../../wasm/types';

const ROW: usize = 256;
const VALUE: usize = 0;
const NOISE: usize = ROW;
const PEAK: usize = 2 * ROW;
const TOTAL: usize = 3 * ROW;
const MOMENT: usize = 4 * ROW;

/** A component's first row holds its exponent or its weight, and this one 1/(variance + tau). */
const PRECISION: usize = ROW;


@inline
function rowsOf(work: usize, component: i32): usize {
  return work + ROW * (5 + 2 * component);
}


@inline
function parameter<T>(components: Ptr<T>, component: i32, which: i32): v128 {
  return splatAt<T>(components, 3 * component + which);
}

/** Starts a run of `size` bytes, and finds the exponents and their peak. Spare lanes get a tau of 1. */
function startRun<T>(
  work: usize,
  size: usize,
  r: Ptr<T>,
  tau: Ptr<T>,
  components: Ptr<T>,
  count: i32,
  tilts: Ptr<T>,
  stride: i32,
): void {
  for (let at: usize = 0; at < size; at += 16) {
    v128.store(work + at, loadUpTo(r + at, size - at), VALUE);
    v128.store(work + at, loadUpTo(tau + at, size - at), NOISE);
  }
  for (let at = size; at & 15; at += sizeof<T>()) store<T>(work + at, <T>1, NOISE);
  for (let k = 0; k < count; k++, tilts += bytes<T>(stride)) {
    const own = rowsOf(work, k);
    const mean = parameter<T>(components, k, 1);
    const variance = parameter<T>(components, k, 2);
    for (let at: usize = 0; at < size; at += 16) {
      const precision = v128.div<T>(all<T>(1), v128.add<T>(variance, v128.load(work + at, NOISE)));
      const distance = v128.sub<T>(v128.load(work + at, VALUE), mean);
      const square = v128.mul<T>(distance, v128.mul<T>(distance, precision));
      let exponent = v128.mul<T>(square, all<T>(-0.5));
      if (stride) exponent = v128.add<T>(exponent, loadUpTo(tilts + at, size - at));
      v128.store(own + at, exponent);
      v128.store(own + at, precision, PRECISION);
      v128.store(
        work + at,
        k ? v128.pmax<T>(exponent, v128.load(work + at, PEAK)) : exponent,
        PEAK,
      );
    }
  }
}

/**
 * The posterior mean and variance. `sums` gets Σ π, Σ π·E[x − mean] and Σ π·E[(x − mean)²] for each
 * component, with π its responsibility. Unless `stride` is 0, the kth component's weight at value i
 * is multiplied by e to the `tilts[k·stride + i]`.
 */
export function mixturePosterior<T>(
  mean: Ptr<T>,
  variance: Ptr<T>,
  r: Ptr<T>,
  tau: Ptr<T>,
  components: Ptr<T>,
  count: i32,
  work: Ptr<T>,
  sums: Ptr<f64>,
  tilts: Ptr<T>,
  stride: i32,
  length: Length,
): void {
  const end = bytes<T>(length);
  memory.fill(sums, 0, bytes<f64>(3 * count));
  for (let first: usize = 0; first < end; first += ROW) {
    const size = min(end - first, ROW);
    startRun<T>(work, size, r + first, tau + first, components, count, tilts + first, stride);
    memory.fill(work + TOTAL, 0, 2 * ROW);
    for (let k = 0; k < count; k++) {
      const own = rowsOf(work, k);
      for (let at: usize = 0; at < size; at += 16) {
        const exponent = v128.sub<T>(v128.load(own + at), v128.load(work + at, PEAK));
        // Weights too small to matter become 0 before they can become denormal.
        const matters = v128.gt<T>(exponent, all<T>(sizeof<T>() == 4 ? -40 : -200));
        v128.store(own + at, v128.and(matters, roughExp<T>(v128.and(matters, exponent))));
      }
      const share = parameter<T>(components, k, 0);
      const centre = parameter<T>(components, k, 1);
      const spread = parameter<T>(components, k, 2);
      for (let at: usize = 0; at < size; at += 16) {
        const precision = v128.load(own + at, PRECISION);
        const weight = v128.mul<T>(
          v128.mul<T>(share, v128.sqrt<T>(precision)),
          v128.load(own + at),
        );
        const distance = v128.sub<T>(v128.load(work + at, VALUE), centre);
        const place = mulAdd<T>(v128.mul<T>(spread, precision), distance, centre);
        v128.store(own + at, weight);
        v128.store(work + at, v128.add<T>(weight, v128.load(work + at, TOTAL)), TOTAL);
        v128.store(work + at, mulAdd<T>(weight, place, v128.load(work + at, MOMENT)), MOMENT);
      }
    }

    // From here on the rows hold 1/total, the mean, and in the peak's place the variance.
    for (let at: usize = 0; at < size; at += 16) {
      const share = v128.div<T>(all<T>(1), v128.load(work + at, TOTAL));
      v128.store(work + at, share, TOTAL);
      v128.store(work + at, v128.mul<T>(share, v128.load(work + at, MOMENT)), MOMENT);
      v128.store(work + at, all<T>(0), PEAK);
    }
    for (let at = size; at & 15; at += sizeof<T>()) store<T>(work + at, <T>0, TOTAL);
    for (let k = 0; k < count; k++) {
      const own = rowsOf(work, k);
      const centre = parameter<T>(components, k, 1);
      const spread = parameter<T>(components, k, 2);
      let weights = all<T>(0);
      let shifts = weights;
      let squares = weights;
      for (let at: usize = 0; at < size; at += 16) {
        const weight = v128.mul<T>(v128.load(own + at), v128.load(work + at, TOTAL));
        const gain = v128.mul<T>(spread, v128.load(own + at, PRECISION));
        const shift = v128.mul<T>(gain, v128.sub<T>(v128.load(work + at, VALUE), centre));
        const doubt = v128.mul<T>(gain, v128.load(work + at, NOISE));
        const apart = v128.sub<T>(v128.add<T>(shift, centre), v128.load(work + at, MOMENT));
        const scatter = mulAdd<T>(apart, apart, doubt);
        v128.store(work + at, mulAdd<T>(weight, scatter, v128.load(work + at, PEAK)), PEAK);
        weights = v128.add<T>(weights, weight);
        shifts = mulAdd<T>(weight, shift, shifts);
        squares = mulAdd<T>(weight, mulAdd<T>(shift, shift, doubt), squares);
      }
      addLanesTo<T>(sums, 3 * k, weights);
      addLanesTo<T>(sums, 3 * k + 1, shifts);
      addLanesTo<T>(sums, 3 * k + 2, squares);
    }
    memory.copy(mean + first, work + MOMENT, size);
    memory.copy(variance + first, work + PEAK, size);
  }
}

/**
 * out[k·stride + i] = the logarithm of the kth component's responsibility for r[i], less that of the
 * likeliest. It stops at −30, so that sums and differences of these keep their digits.
 */
export function mixtureEvidence<T>(
  r: Ptr<T>,
  tau: Ptr<T>,
  components: Ptr<T>,
  count: i32,
  work: Ptr<T>,
  out: Ptr<T>,
  stride: i32,
  length: Length,
): void {
  const end = bytes<T>(length);
  for (let first: usize = 0; first < end; first += ROW) {
    const size = min(end - first, ROW);
    startRun<T>(work, size, r + first, tau + first, components, count, 0, 0);
    for (let k = 0; k < count; k++) {
      const own = rowsOf(work, k);
      const share = parameter<T>(components, k, 0);
      for (let at: usize = 0; at < size; at += 16) {
        const height = log<T>(v128.mul<T>(share, v128.sqrt<T>(v128.load(own + at, PRECISION))));
        const evidence = v128.add<T>(v128.load(own + at), height);
        v128.store(own + at, evidence);
        v128.store(
          work + at,
          k ? v128.pmax<T>(evidence, v128.load(work + at, PEAK)) : evidence,
          PEAK,
        );
      }
    }
    for (let k = 0; k < count; k++) {
      for (let at: usize = 0; at < size; at += 16) {
        const odds = v128.sub<T>(v128.load(rowsOf(work, k) + at), v128.load(work + at, PEAK));
        storeUpTo(
          out + bytes<T>(k * stride) + first + at,
          size - at,
          v128.pmax<T>(odds, all<T>(-30)),
        );
      }
    }
  }
}
