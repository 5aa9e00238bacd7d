// How patterns become masks, and how their readings become the patterns' coefficients again.
import { defineOperator, type Operator } from '../operators/operator.js';
import { affine, combine, gather, scatterAdd, sum } from '../wasm/kernels.js';
import type { Patterns } from './patterns.js';
import type { CameraSpec, Readout } from './spec.js';

export const READOUTS: readonly Readout[] = ['signed', 'paired', 'binary'];

/** One showing of a pattern: mask = bias + gain·pattern. */
export interface Exposure {
  bias: number;
  gain: number;
}

/** The showings of each pattern, in order. */
export function exposuresFor(readout: Readout, { peak }: Patterns): Exposure[] {
  const asItIs = { bias: 0, gain: 1 };
  if (readout === 'signed') return [asItIs];
  const mask = peak === undefined ? asItIs : { bias: 0.5, gain: 0.5 / peak };
  return readout === 'binary' ? [mask] : [mask, { bias: 1 - mask.bias, gain: -mask.gain }];
}

/** The operator whose rows are the masks as shown. */
export function maskOperator(
  { width, height, count }: CameraSpec,
  patterns: Patterns,
  exposures: Exposure[],
): Operator {
  const shown = exposures.length;
  return defineOperator({ rows: count * shown, cols: width * height }, (scope, precision) => {
    const S = patterns.bind(scope, precision);
    if (shown === 1 && exposures[0].bias === 0 && exposures[0].gain === 1) return S;
    const places = exposures.map((_, showing) =>
      scope.resident(['exposure', count, shown, showing], (owner) =>
        owner.copy(
          'i32',
          new Int32Array(count).map((_, k) => k * shown + showing),
        ),
      ),
    );
    const [coefficients, readings] = [0, 1].map(() => scope.allocate(precision, count));
    return {
      apply(out, x) {
        S.apply(coefficients, x);
        const light = sum(x);
        out.fill(0);
        exposures.forEach(({ bias, gain }, showing) => {
          affine(readings, gain, coefficients, bias * light);
          scatterAdd(readings, places[showing], out);
        });
      },
      adjoint(out, y) {
        let light = 0;
        coefficients.fill(0);
        exposures.forEach(({ bias, gain }, showing) => {
          gather(readings, y, places[showing]);
          light += bias * sum(readings);
          combine(coefficients, 1, coefficients, gain, readings);
        });
        S.adjoint(out, coefficients);
        affine(out, 1, out, light);
      },
    };
  });
}

/**
 * Whether `coefficientsOf` leaves one unknown number added to them all: the detector's offset, or
 * the light that the biases let through. An even pair cancels both.
 */
export function leavesShift(exposures: Exposure[]): boolean {
  return exposures.length === 1 || exposures[0].bias !== exposures[1].bias;
}

/** The least-squares coefficient of each `kept` pattern, from one channel's raw readings. */
export function coefficientsOf(
  readings: Float64Array,
  exposures: Exposure[],
  kept: Int32Array | undefined,
): Float64Array {
  const shown = exposures.length;
  const energy = exposures.reduce((total, { gain }) => total + gain * gain, 0);
  const coefficients = new Float64Array(kept?.length ?? readings.length / shown);
  exposures.forEach(({ gain }, showing) => {
    for (let i = 0; i < coefficients.length; i++) {
      coefficients[i] += (gain / energy) * readings[(kept?.[i] ?? i) * shown + showing];
    }
  });
  return coefficients;
}
