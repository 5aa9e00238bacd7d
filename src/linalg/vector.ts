// Statistics of arrays in WASM memory. Squares are taken in the array's own precision, so bring
// the values near 1 first: see `normalise`.
import type { Random } from './random.js';
import type { Floats } from '../wasm/array.js';
import { affine, combine, dot, drawNormal, drawUniform, maxAbs, sum } from '../wasm/kernels.js';

export function norm(x: Floats): number {
  return Math.sqrt(dot(x, x));
}

export function rms(x: Floats): number {
  return Math.sqrt(dot(x, x) / x.length);
}

export function mean(x: Floats): number {
  return sum(x) / x.length;
}

/** For values whose mean is not far larger than their spread. */
export function standardDeviation(x: Floats): number {
  return Math.sqrt(Math.max(0, dot(x, x) / x.length - mean(x) ** 2));
}

/** out = factor·x, also where the factor itself is beyond the range of the array's type. */
export function rescale(out: Floats, factor: number, x: Floats): void {
  if (Math.abs(Math.log2(Math.abs(factor))) < 120 || x.kind === 'f64') {
    affine(out, factor, x, 0);
  } else {
    const half = 2 ** Math.round(Math.log2(Math.abs(factor) || 1) / 2);
    affine(out, half, x, 0);
    affine(out, factor / half, out, 0);
  }
}

/** The power of two near `magnitude`, by which it can be divided exactly; 1 for 0. */
export function unitFor(magnitude: number): number {
  return magnitude === 0
    ? 1
    : 2 ** Math.min(1023, Math.max(-1022, Math.floor(Math.log2(magnitude))));
}

/** Divides x in place, exactly, so that its largest magnitude is near 1. Returns the divisor. */
export function normalise(x: Floats): number {
  const unit = unitFor(maxAbs(x));
  rescale(x, 1 / unit, x);
  return unit;
}

/** The distance from 1 to the next larger number. */
export const EPSILON = { f32: 2 ** -23, f64: 2 ** -52 } as const;

/** Scales x, which may be of any size, to length 1 unless it is zero. Returns the length it had. */
export function makeUnit(x: Floats): number {
  let length = norm(x);
  let unit = 1;
  if (!(length > 1e-9 && length < 1e15)) {
    unit = normalise(x);
    length = norm(x);
  }
  if (length > 0) affine(x, 1 / length, x, 0);
  return unit * length;
}

/** Normal values about 0. Like `fillUniform`, it takes two words of `random`, and is not for masks. */
export function fillNormal<X extends Floats>(x: X, random: Random, deviation = 1): X {
  drawNormal(x, deviation, random.bits(), random.bits());
  return x;
}

/** Values between `low` and `low` + 1, which are a few times quicker to draw than normal ones. */
export function fillUniform<X extends Floats>(x: X, random: Random, low = -0.5): X {
  drawUniform(x, low, random.bits(), random.bits());
  return x;
}

/** v −= ⟨v, u⟩/⟨u, u⟩·u, which returns that factor. `energy` is ⟨u, u⟩. */
export function removeComponent(v: Floats, u: Floats, energy = dot(u, u)): number {
  const factor = dot(v, u) / energy;
  combine(v, 1, v, -factor, u);
  return factor;
}

/** Below this, Float32 has fewer digits, and then none. */
export const LEAST_NORMAL_F32 = 2 ** -126;

/** The spacing of numbers near 1 in an array's precision. */
export function epsilonOf({ kind }: Floats): number {
  return EPSILON[kind];
}
