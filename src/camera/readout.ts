// How patterns become masks, and how their readings become the patterns' coefficients again.
import { meanOf } from '../core/statistics.js';
import { defineOperator, type BoundMaps, type Operator } from '../operators/operator.js';
import type { Doubles } from '../wasm/array.js';
import { addStrided, clamp, combine, exposeMask, sum } from '../wasm/kernels.js';
import { withScope, type Scope } from '../wasm/scope.js';
import type { Optics } from './camera.js';
import type { Exposure, Family, Patterns } from './patterns.js';
import type { CameraSpec, Readout } from './spec.js';

export const READOUTS: readonly Readout[] = ['signed', 'paired', 'binary'];

/** The showings of each pattern, in order. */
export function exposuresFor(spec: CameraSpec, family: Family): Exposure[] {
  if (family.exposures) return family.exposures(spec);
  const { readout } = spec;
  const asItIs = { bias: 0, gains: [1] };
  if (readout === 'signed') return [asItIs];
  const peak = family.peak?.(spec) ?? 1;
  const mask = peak === 0 ? asItIs : { bias: 0.5, gains: [0.5 / peak] };
  return readout === 'binary' ? [mask] : [mask, { bias: 1 - mask.bias, gains: [-mask.gains[0]] }];
}

/** Mask k as it is shown. */
export function maskOf(
  patterns: Patterns,
  exposures: Exposure[],
  pixels: number,
  k: number,
): Float32Array {
  const { bias, gains } = exposures[k % exposures.length];
  const pattern = Math.floor(k / exposures.length);
  return withScope((scope) => {
    const mask = scope.allocate('f32', pixels);
    if (bias !== 0 && patterns.support) patterns.support.write(mask, pattern);
    else mask.fill(1);
    const [first, second = mask] = gains.map((gain, part) => {
      if (gain === 0) return mask;
      const values = scope.allocate('f32', pixels);
      patterns.write(values, pattern * gains.length + part);
      return values;
    });
    exposeMask(mask, bias, gains[0], first, gains.at(1) ?? 0, second);
    // Rounding must not take a mask of light outside 0 to 1.
    if (bias !== 0) clamp(mask, mask, 0, 1);
    return mask.read();
  });
}

const WHOLE_PICTURE: BoundMaps = {
  apply: (out, x) => void out.fill(sum(x)),
  adjoint: (out, y) => void out.fill(sum(y)),
};

/** The operator whose rows are the masks as shown. */
export function maskOperator(optics: Optics): Operator {
  const { spec, exposures } = optics;
  const [count, cols] = [spec.count, spec.width * spec.height];
  const [shown, parts] = [exposures.length, exposures[0].gains.length];
  const plain = exposures.every(({ bias, gains }, showing) => bias === 0 && gains[showing] === 1);
  return defineOperator({ rows: count * shown, cols }, (scope, precision) => {
    const { patterns } = optics;
    const S = patterns.bind(scope, precision);
    if (plain) return S;
    const support = patterns.support?.bind(scope, precision) ?? WHOLE_PICTURE;
    const [coefficients, light, lit] = [count * parts, count, cols].map((length) =>
      scope.allocate(precision, length),
    );
    return {
      apply(out, x) {
        S.apply(coefficients, x);
        support.apply(light, x);
        out.fill(0);
        exposures.forEach(({ bias, gains }, showing) => {
          const readings = out.subarray(showing);
          addStrided(readings, shown, bias, light, 1);
          gains.forEach((gain, part) => {
            if (gain !== 0) addStrided(readings, shown, gain, coefficients.subarray(part), parts);
          });
        });
      },
      adjoint(out, y) {
        for (const total of [coefficients, light]) total.fill(0);
        exposures.forEach(({ bias, gains }, showing) => {
          const readings = y.subarray(showing);
          addStrided(light, 1, bias, readings, shown);
          gains.forEach((gain, part) => {
            if (gain !== 0) addStrided(coefficients.subarray(part), parts, gain, readings, shown);
          });
        });
        S.adjoint(out, coefficients);
        support.adjoint(lit, light);
        combine(out, 1, out, 1, lit);
      },
    };
  });
}

/** For each part of a pattern, the least-squares weight of each showing. */
function weightsOf(exposures: Exposure[]): number[][] {
  return exposures[0].gains.map((_, part) => {
    const energy = exposures.reduce((total, { gains }) => total + gains[part] ** 2, 0);
    return exposures.map(({ gains }) => gains[part] / energy);
  });
}

/** The coefficients of the patterns, from the raw readings of any number of channels. */
export function coefficientsIn(scope: Scope, readings: Doubles, exposures: Exposure[]): Doubles {
  const [shown, parts] = [exposures.length, exposures[0].gains.length];
  const coefficients = scope.zeros('f64', (readings.length / shown) * parts);
  weightsOf(exposures).forEach((weights, part) =>
    weights.forEach((weight, showing) => {
      if (weight !== 0)
        addStrided(coefficients.subarray(part), parts, weight, readings.subarray(showing), shown);
    }),
  );
  return coefficients;
}

/** The same as a new array. */
export function coefficientsOf(
  readings: Float64Array | Doubles,
  exposures: Exposure[],
): Float64Array {
  return withScope((scope) => coefficientsIn(scope, scope.copy('f64', readings), exposures).read());
}

/** The values of the `kept` patterns, where each pattern has a run of `each`. */
export function keptValues(values: Float64Array, each: number, kept?: Int32Array): Float64Array {
  if (!kept) return values;
  const some = new Float64Array(kept.length * each);
  for (let i = 0; i < kept.length; i++)
    for (let j = 0; j < each; j++) some[i * each + j] = values[kept[i] * each + j];
  return some;
}

/** What `coefficientsOf` leaves in a coefficient, for each unit of light on the pattern's support. */
export function lightLeft(exposures: Exposure[]): number {
  return meanOf(
    weightsOf(exposures).map((weights) =>
      weights.reduce((total, weight, showing) => total + weight * exposures[showing].bias, 0),
    ),
  );
}

/** Whether a pattern's masks add up to an even light, so that their readings cancel an offset. */
export function isBalanced(exposures: Exposure[]): boolean {
  return weightsOf(exposures).every((weights) => meanOf(weights) === 0);
}

/** Whether `coefficientsOf` leaves an unknown number added to them all: the offset, or the light. */
export function leavesShift(exposures: Exposure[]): boolean {
  return !isBalanced(exposures) || lightLeft(exposures) !== 0;
}
