// The noise that readings reveal before any reconstruction: through what is known of the detector,
// through masks whose readings should add up to the same light, and through lying on even steps.
import { extremesOf, meanOf } from '../core/statistics.js';
import { opticsOf, type Camera } from './camera.js';
import { stepOf } from './detector.js';
import type { Readings } from './readings.js';
import { isBalanced, keptValues } from './readout.js';

/** Noise this small, against the largest reading, is the rounding of Float32. */
const ROUNDING = 2 ** -21;

/** A contrast this many standard deviations out is a glitch, or a change of scene. */
const OUTLIER = 4;

/** Fewer different readings than this could lie on even steps by chance, within this share of a step. */
const [LEAST_LEVELS, STEP_TOLERANCE] = [6, 0.02];

/** Two of this many readings lie one step apart, unless the step is too fine to matter. */
const STEP_SAMPLE = 1024;

/**
 * Sums of readings over `unit`, of unit gain for noise, that are 0 for any scene under slowly drifting
 * light. One that needs a lost reading is NaN.
 */
function contrastsOf(
  camera: Camera,
  plane: Float64Array,
  kept: Int32Array | undefined,
  unit: number,
): Float64Array {
  const { patterns, exposures } = opticsOf(camera);
  const shown = exposures.length;
  const period = patterns.support ? patterns.support.period : 1;
  if (!isBalanced(exposures) || period === undefined) return new Float64Array(0);
  // Four steps make two pairs. Otherwise a pattern's total is set against its two neighbours'.
  const [odd, gain] = shown === 4 ? [-1, 1 / 2] : [1, 1 / Math.sqrt(6 * shown)];
  const totals = new Float64Array(camera.count).fill(NaN);
  for (let i = 0; i < (kept ?? totals).length; i++) {
    const k = kept ? kept[i] : i;
    let total = 0;
    for (let j = 0; j < shown; j++) total += (j % 2 ? odd : 1) * plane[k * shown + j];
    totals[k] = (total / unit) * gain;
  }
  if (shown === 4) return totals;
  const contrasts = totals.subarray(0, Math.max(0, totals.length - 2 * period));
  for (let k = 0; k < contrasts.length; k++)
    contrasts[k] += totals[k + 2 * period] - 2 * totals[k + period];
  return contrasts;
}

/** The standard deviation of contrasts without their outliers, less twice its standard error. */
function deviationOf(contrasts: Float64Array): number {
  for (let bound = Infinity, before = Infinity; ;) {
    let count = 0;
    let squares = 0;
    for (let k = 0; k < contrasts.length; k++) {
      const square = contrasts[k] * contrasts[k];
      if (!(square <= bound)) continue;
      squares += square;
      count++;
    }
    const variance = squares / (count || 1);
    if (count >= before) return Math.sqrt(variance) * Math.max(0, 1 - 2 / Math.sqrt(count));
    [bound, before] = [OUTLIER ** 2 * variance, count];
  }
}

/** The step on whose multiples the values lie, if it is over `least`; or 0. */
function latticeStep(values: Float64Array, least: number): number {
  const sample = values.subarray(-STEP_SAMPLE);
  // One pair of close neighbours spares the sorting.
  for (let i = 1; i < sample.length; i++) {
    const gap = Math.abs(sample[i] - sample[i - 1]);
    if (gap > 0 && gap < least / 2) return 0;
  }
  const sorted = sample.slice().sort();
  let count = 0;
  for (let i = 1; i < sorted.length; i++)
    if (sorted[i] > sorted[i - 1]) sorted[count++] = sorted[i] - sorted[i - 1];
  if (count + 1 < LEAST_LEVELS) return 0;
  const gaps = sorted.subarray(0, count).sort();
  // Each gap sharpens the step for the wider ones after it.
  let [span, steps] = [gaps[0], 1];
  for (const gap of gaps) {
    const multiple = (gap * steps) / span;
    if (Math.abs(multiple - Math.round(multiple)) > STEP_TOLERANCE * Math.max(1, multiple / steps))
      return 0;
    span += gap;
    steps += Math.round(multiple);
  }
  return span / steps > least ? span / steps : 0;
}

/** A rough mean and standard deviation of the picture. */
interface RoughScene {
  level: number;
  deviation: number;
}

/**
 * A lower bound on the standard deviation of a raw reading's noise, in the quietest channel. It can
 * be had before anything is known of the scene, and a sharper one after.
 */
export function knownNoiseOf(
  camera: Camera,
  { channels, kept, detector }: Readings,
): (scene?: RoughScene) => number {
  const { patterns, exposures } = opticsOf(camera);
  const { photons, bits, range } = detector;
  const planes = channels.map((plane) => keptValues(plane, exposures.length, kept));
  const [low, high] = extremesOf(planes.flatMap(extremesOf));
  const largest = Math.max(-low, high) || 1;

  // A scene of whole multiples of q also gives even steps. Its mean square is at least q times its mean.
  function foundStep(plane: Float64Array, scene?: RoughScene): number {
    const { exactStep } = patterns;
    if (exactStep === undefined || !scene) return 0;
    const { level, deviation } = scene;
    const size = Math.abs(level) + deviation * Math.abs(deviation / level);
    return latticeStep(plane, exactStep && 2 * exactStep * size);
  }

  const shots = planes.map((plane) =>
    photons === undefined ? 0 : Math.sqrt(Math.max(0, meanOf(plane)) / photons),
  );
  const contrasts = channels.map((plane) => deviationOf(contrastsOf(camera, plane, kept, largest)));
  return (scene) => {
    const bounds = planes.map((plane, channel) => {
      const step =
        bits === undefined ? foundStep(plane, scene) : stepOf(bits, range ?? [low, high]);
      return Math.max(
        Math.hypot(shots[channel], step / Math.sqrt(12)),
        largest * contrasts[channel],
      );
    });
    const [least] = extremesOf(bounds);
    return least > ROUNDING * largest ? least : 0;
  };
}
