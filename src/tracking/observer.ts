// Takes a frame's readings to the one picture that the smashed filter needs: Aᵀ·y/g, where g is the
// share of a target's energy that the masks see. That is the scene's foreground plus strong noise.
//
// The noise comes from the foreground itself, so whatever is already known of it is first taken out
// of the readings. A change in the detector's offset, in the level of the picture or in the strength
// of the light is no evidence of a target, so those three directions are taken out too.
import { checkList } from '../core/check.js';
import { isSparsightError, NumericalError } from '../core/errors.js';
import { Random } from '../linalg/random.js';
import { norm, removeComponent, rescale, unitFor } from '../linalg/vector.js';
import type { Doubles } from '../wasm/array.js';
import { combine, dot, maxAbs, narrow } from '../wasm/kernels.js';
import { withScope, type Scope } from '../wasm/scope.js';
import type { Sensing, Sensor } from './sensor.js';
import { paint, type Plane } from './templates/cells.js';
import type { Template } from './templates/template.js';

/** A vector, with the sum of its squares. */
interface Direction<Values = Doubles> {
  values: Values;
  energy: number;
}

export interface Observation {
  /** The back-projection of the residual. */
  plane: Plane;
  /** The standard deviation of its product with a target's picture of length 1. */
  noise: number;
  /** How much of the known foreground the readings hold: near 1. */
  fit: number;
  /** The known foreground's exact correlation with the readings, in standard deviations. */
  knownScore: number;
  /** What is left of the readings. */
  residual: Doubles;
  /** Its length. */
  misfit: number;
  /** An estimate of the background's standard deviation. */
  deviation: number;
}

/** Below this share of a vector's length, what is left of it is Float32's rounding. */
const ROUNDING = 1e-6;

/** The most that readings may grow after the first ones. */
const MOST_GROWTH = 2 ** 40;

const GAIN_PROBES = 16;

export class Observer<Input> {
  private unit = 0;
  /** Orthogonal directions that no frame's evidence lies in. */
  private readonly ignored: Direction<Float64Array>[];
  readonly gain: number;

  constructor(
    readonly sensor: Sensor<Input>,
    template: Template,
  ) {
    this.ignored = withScope((scope) => {
      const whitening = sensor.bind(scope);
      const flat = this.blank(scope);
      flat.data.fill(1);
      const level = this.measure(scope, whitening, flat);
      const basis: Direction[] = [];
      extend(basis, scope.copy('f64', whitening.shift));
      if (norm(level) > 1e-2) extend(basis, level);
      return basis.map(({ values, energy }) => ({ values: values.read(), energy }));
    });
    this.gain = withScope((scope) => this.gainFor(scope, template));
  }

  blank(scope: Scope): Plane {
    const { width, height } = this.sensor;
    return { width, height, data: scope.zeros('f32', width * height) };
  }

  private bindIgnored(scope: Scope): Direction[] {
    return this.ignored.map(({ values, energy }) => ({
      values: scope.copy('f64', values),
      energy,
    }));
  }

  private measure(scope: Scope, { A }: Sensing, plane: Plane): Doubles {
    const y = scope.allocate('f32', A.rows);
    A.apply(y, plane.data);
    return scope.copy('f64', y);
  }

  /** The rate, for random masks; up to 1 for masks that favour coarse detail. */
  private gainFor(scope: Scope, template: Template): number {
    const { width, height } = this.sensor;
    const whitening = this.sensor.bind(scope);
    const random = new Random(0);
    const pose = scope.copy('f32', template.poses[0]);
    const plane = this.blank(scope);
    const ignored = this.bindIgnored(scope);
    let [seen, energy] = [0, 0];
    for (let probe = 0; probe < GAIN_PROBES; probe++) {
      const x = random.uniform() * (width - template.width);
      const y = random.uniform() * (height - template.height);
      plane.data.fill(0);
      paint(plane, template, pose, { x, y, width: template.width, height: template.height });
      const readings = this.measure(scope, whitening, plane);
      seen += split(readings, ignored).left;
      energy += dot(plane.data, plane.data);
    }
    return Math.max(seen / (energy || 1), whitening.A.rows / (4 * width * height));
  }

  /** One frame as y, in a unit that the first frame with any light sets. */
  convert(scope: Scope, input: Input): Doubles {
    const raw = this.sensor.input(scope, input);
    const largest = maxAbs(raw);
    if (largest > 0) this.unit ||= unitFor(largest);
    if (largest > MOST_GROWTH * this.unit) {
      const expected = `values on the scale of the earlier frames, ${this.unit.toPrecision(1)}`;
      throw new NumericalError('readings', expected, largest.toPrecision(1));
    }
    rescale(raw, 1 / (this.unit || 1), raw);
    return this.sensor.convert(scope, raw);
  }

  /** The same for the list of frames that is the argument `name`. */
  convertAll(name: string, inputs: readonly Input[]): Float64Array[] {
    return checkList(name, inputs).map((input, i) => {
      try {
        return withScope((scope) => this.convert(scope, input).read());
      } catch (error) {
        if (!isSparsightError(error)) throw error;
        const Failure = error.constructor as typeof NumericalError;
        const argument = error.argument.replace(/^\w+/, `${name}[${i}]`);
        throw new Failure(argument, error.expected, error.received);
      }
    });
  }

  /** Compares y, which becomes the residual, with a background and with the foreground that is `known`. */
  observe(scope: Scope, y: Doubles, background?: Float64Array, known?: Plane): Observation {
    const whitening = this.sensor.bind(scope);
    const { A } = whitening;
    const ignored = this.bindIgnored(scope);
    const length = norm(y);
    // Readings that shrink further than they may grow would leave Float32's range.
    const size = length && Math.max(length, 1 / MOST_GROWTH);
    let deviation = 0;
    if (background) {
      const still = scope.copy('f64', background);
      combine(y, 1, y, -1, still);
      deviation = Math.sqrt((extend(ignored, still)?.energy ?? 0) / (this.gain * A.cols));
    }
    let misfit = Math.sqrt(split(y, ignored).left);
    if (!(misfit > ROUNDING * size && size > 0)) {
      y.fill(0);
      misfit = 0;
    }

    let [fit, knownScore] = [0, 0];
    const expected = known && extend(ignored, this.measure(scope, whitening, known));
    if (expected) {
      const spread = misfit / Math.sqrt(y.length) || 1;
      fit = removeComponent(y, expected.values, expected.energy);
      knownScore = (fit * Math.sqrt(expected.energy)) / spread;
      misfit = norm(y);
    }

    const { width, height } = this.sensor;
    const plane = { width, height, data: scope.allocate('f32', A.cols) };
    const scaled = scope.allocate('f32', A.rows);
    narrow(scaled, 1 / this.gain, y);
    A.adjoint(plane.data, scaled);
    const noise = Math.max(misfit, ROUNDING * size) / Math.sqrt(this.gain * A.rows);
    return { plane, noise: noise || 1, fit, knownScore, residual: y, misfit, deviation };
  }
}

/** Takes orthogonal directions out of v. Returns the energy that went with them, and what is left. */
function split(v: Doubles, basis: Direction[]): { taken: number; left: number } {
  let taken = 0;
  for (const { values, energy } of basis) taken += removeComponent(v, values, energy) ** 2 * energy;
  return { taken, left: dot(v, v) };
}

/** Makes v orthogonal to the basis, in place, and adds it to the basis unless it vanishes. */
function extend(basis: Direction[], v: Doubles): Direction | undefined {
  const { taken, left } = split(v, basis);
  if (!(left > ROUNDING ** 2 * (taken + left))) return undefined;
  basis.push({ values: v, energy: left });
  return basis.at(-1);
}
