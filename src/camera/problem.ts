// Turns raw readings into the one kind of problem that algorithms see: y = A·x + noise, where A has
// nearly orthonormal rows, y has unit size, and x is the picture less its level.
//
// A detector's offset adds one unknown number to every reading, and so does the total light behind
// 0/1 masks. That direction is projected out of y, so a wrong offset cannot harm the detail. What it
// held is the mean reading, which `mean-reading.ts` puts back where that is safe.
import { NumericalError } from '../core/errors.js';
import { Random } from '../linalg/random.js';
import { meanOf, varianceOf } from '../core/statistics.js';
import {
  LEAST_NORMAL_F32,
  norm,
  normalise,
  removeComponent,
  rescale,
  rms,
  unitFor,
} from '../linalg/vector.js';
import type { BoundOperator } from '../operators/operator.js';
import type { Floats, WasmArray } from '../wasm/array.js';
import { affine, findNonFinite, maxAbs } from '../wasm/kernels.js';
import { withScope, type Scope } from '../wasm/scope.js';
import { opticsOf, type Camera } from './camera.js';
import { knownNoiseOf } from './known-noise.js';
import { fitExactly } from './least-change.js';
import { bindMeanReading } from './mean-reading.js';
import type { Readings } from './readings.js';
import { coefficientsOf, keptValues, leavesShift, lightLeft } from './readout.js';
import { projected } from './whitening/blind.js';

export interface LinearProblem {
  /** In Float32, with a norm of at most 1. */
  readonly A: BoundOperator;
  /** One row of `A.rows` values for each channel. Their rms is 1, or 0 for a flat scene. */
  readonly y: WasmArray<'f32'>;
  readonly channels: number;
  /** A channel's picture is its level + unit·x. */
  readonly levels: number[];
  readonly unit: number;
  /** Noise of standard deviation σ on the raw readings is σ·noiseGain on y. */
  readonly noiseGain: number;
  /** That σ, where it was stated or spare readings measure it. */
  readonly noise: number | undefined;
  /** A lower bound on it, from the readings alone and what is known of the detector; or 0. */
  readonly knownNoise: number;
  /**
   * How much of the unknown detail may pass for level, in standard deviations of the picture.
   * Infinity if no mask responds to the picture's mean, which is then arbitrary.
   */
  readonly levelError: number;
  /** Turns a solution x, one plane for each channel, into the picture, in place. */
  toPicture(x: Floats): void;
}

/** Below this squared norm, A·1 is taken for rounding error. */
export const UNSEEN = 1e-4;

/** Random masks see the level with a squared norm of `rows`. Below this share of that, it is weak. */
const WEAK_SHARE = 0.1;

/** The gain for noise is measured on draws of at least this many readings in all. */
const NOISE_SAMPLE = 64;

/** Draws of raw noise with a mean variance of 1. That of photons is in proportion to the reading. */
function sampleNoise({ channels: [first], detector }: Readings): Float64Array[] {
  const random = new Random(0);
  const light = detector.photons === undefined ? 0 : meanOf(first);
  return Array.from({ length: Math.ceil(NOISE_SAMPLE / first.length) }, () => {
    const noise = new Float64Array(first.length);
    for (let k = 0; k < noise.length; k++)
      noise[k] = random.sign() * (light > 0 ? Math.sqrt(Math.max(0, first[k]) / light) : 1);
    return noise;
  });
}

/** The rms of draws of noise, or 1 if nothing is left of them. */
function deviationOf(draws: Float64Array[]): number {
  return withScope((scope) =>
    Math.sqrt(meanOf(draws.map((draw) => rms(scope.copy('f64', draw)) ** 2)) || 1),
  );
}

export function linearProblem(scope: Scope, camera: Camera, readings: Readings): LinearProblem {
  const { patterns, exposures } = opticsOf(camera);
  const { kept } = readings;
  const stated = readings.noise;
  const knownNoise = stated === undefined ? knownNoiseOf(camera, readings) : (): number => stated;
  const noise = stated ?? (knownNoise() || undefined);
  const channels = readings.channels.length;
  const shifted = leavesShift(exposures);

  // Any scale that Float64 holds is brought near 1 before anything is squared.
  const raw = scope.allocate('f64', channels * camera.readingCount);
  readings.channels.forEach((values, channel) => raw.set(values, channel * values.length));
  const rawUnit = normalise(raw);
  const each = exposures[0].gains.length;
  const [all, length] = [coefficientsOf(raw, exposures), camera.count * each];
  const coefficients = readings.channels.map((_, channel) =>
    keptValues(all.subarray(channel * length, (channel + 1) * length), each, kept),
  );

  const unitNoise = sampleNoise(readings).map((draw) =>
    keptValues(coefficientsOf(draw, exposures), each, kept),
  );
  const noiseShare =
    noise === undefined
      ? undefined
      : ((noise / rawUnit) * deviationOf(unitNoise)) ** 2 /
        (varianceOf(coefficients[0].subarray(1)) || 1);
  const whitening = patterns.whiten(scope, {
    kept,
    shifted,
    light: lightLeft(exposures),
    noiseShare,
  });
  const { rows, cols } = whitening.A;

  const exact = scope.allocate('f64', channels * rows);
  const parts = coefficients.map((values, channel) =>
    exact.part(channel, rows).set(whitening.convert(values)),
  );
  const shift = scope.zeros('f64', rows);
  if (shifted) shift.set(whitening.convert(new Float64Array(coefficients[0].length).fill(1)));
  let { A } = whitening;
  if (maxAbs(shift) > 0) {
    normalise(shift);
    for (const part of parts) removeComponent(part, shift);
    const direction = scope.copy('f32', shift);
    A = projected(scope, A, (values) => removeComponent(values, direction));
  }

  // The level: the constant picture that best explains the readings.
  const y = scope.allocate('f32', channels * rows);
  const flatPicture = scope.allocate('f32', cols).fill(1);
  A.apply(y.part(0, rows), flatPicture);
  const flat = scope.copy('f64', y.part(0, rows));
  const sight = norm(flat) ** 2;
  // Enough noiseless readings leave nothing to a prior, however weakly they see some details.
  const determined = stated === 0 && rows >= cols && !A.orthonormalRows;
  const meanReading = bindMeanReading(scope, camera, readings, A, flatPicture);
  const weak = sight <= WEAK_SHARE * rows && sight <= Math.max(UNSEEN, meanReading.sight);
  const seesLevel = sight > UNSEEN || meanReading.levelFor(0) !== undefined;
  const levelError = rows >= cols ? 0 : (weak ? meanReading.sight : sight) ** -0.5;
  const fitted = parts.map((part) => (sight > UNSEEN ? rawUnit * removeComponent(part, flat) : 0));
  const levels = fitted.map(
    (level, channel) => (weak ? meanReading.levelFor(channel) : undefined) ?? level,
  );

  const coarseUnit = unitFor(maxAbs(exact));
  rescale(exact, 1 / coarseUnit, exact);
  const size = rms(exact);
  rescale(exact, 1 / (size || 1), exact);
  y.set(exact);
  const unit = rawUnit * coarseUnit * size;

  const { unexplained } = whitening;
  const measureNoise = (): number | undefined =>
    unexplained && (rawUnit * meanOf(coefficients.map(unexplained))) / deviationOf(unitNoise);

  return {
    A,
    y,
    noise: stated ?? measureNoise(),
    levelError: seesLevel ? levelError : Infinity,
    channels,
    levels,
    unit,
    noiseGain: deviationOf(unitNoise.map(whitening.convert)) / (unit || 1),
    knownNoise: knownNoise({ level: Math.min(...levels.map(Math.abs)), deviation: unit }),
    toPicture(x) {
      fitted.forEach((level, channel) => {
        const plane = x.part(channel, cols);
        if (determined) fitExactly(plane, A, y.part(channel, rows));
        // Where the other readings show no detail, the mean reading may yet hold some.
        if (unit === 0) plane.fill(0);
        const scale = unit || rawUnit;
        const restored =
          shifted &&
          (determined || !weak) &&
          meanReading.restore(channel, plane, scale, level, determined);
        const refitted =
          weak && !restored ? meanReading.levelFor(channel, plane, scale) : undefined;
        rescale(plane, scale, plane);
        affine(plane, 1, plane, refitted ?? level);
      });
      const size = Math.max(unit, ...levels.map(Math.abs));
      if (findNonFinite(x) >= 0 || (size > 0 && size < LEAST_NORMAL_F32)) {
        throw new NumericalError(
          'readings',
          'a picture that Float32 can hold',
          `values near ${size.toPrecision(1)}`,
        );
      }
    },
  };
}
