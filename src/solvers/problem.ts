// Turns a user's A and y into a problem in WASM memory whose numbers can safely be squared.
import { checkNumbers } from '../core/check-arrays.js';
import { ArgumentRangeError, NumericalError } from '../core/errors.js';
import { Random } from '../linalg/random.js';
import { precisionOf, type Numbers, type Precision } from '../core/types.js';
import { fillUniform, norm, normalise, rescale, unitFor } from '../linalg/vector.js';
import { bindOperator, checkOperator, isMatrix, type OperatorLike } from '../operators/bind.js';
import type { BoundOperator } from '../operators/operator.js';
import { scaledMaps } from '../operators/scale.js';
import type { Floats } from '../wasm/array.js';
import { combine, dot, maxAbs } from '../wasm/kernels.js';
import type { Scope } from '../wasm/scope.js';

/** y ≈ A·x. Neither is far from 1 in size, but a solver may assume no particular scale. */
export interface Problem {
  A: BoundOperator;
  y: Floats;
  /** What CoSaMP and stagewise OMP multiply each column by, if not 1/‖column‖. */
  scales?: Floats;
  /** Their fits may end once a change is below this share of the residual. 0 if left out. */
  slack?: number;
}

/** The user's y is `yUnit` times this y, and the user's x is `xUnit` times this problem's. */
export interface ScaledProblem extends Problem {
  xUnit: number;
  yUnit: number;
}

/** An operator whose gain is within this factor of 1 is left as it is, which saves a pass. */
const HARMLESS_GAIN = 2 ** 8;

/** The relative mismatch of ⟨A·x, y⟩ and ⟨x, Aᵀ·y⟩ that no rounding explains. */
const ADJOINT_TOLERANCE = 1e-2;

export function unitForGain(gain: number): number {
  return gain < HARMLESS_GAIN && gain > 1 / HARMLESS_GAIN ? 1 : unitFor(gain);
}

/** Like `normalise`, but it leaves values of a harmless size as they are. */
function tame(values: Floats): number {
  const unit = unitForGain(maxAbs(values));
  if (unit !== 1) rescale(values, 1 / unit, values);
  return unit;
}

/** The size of A's products. It also refuses a false adjoint, which would give a false answer. */
function probeGain(scope: Scope, precision: Precision, A: BoundOperator): number {
  const random = new Random(0);
  const [probe, forward] = [0, 1].map(() => scope.allocate(precision, A.rows));
  const back = scope.allocate(precision, A.cols);
  fillUniform(probe, random);
  A.adjoint(back, probe);
  const gain = normalise(back);
  A.apply(forward, back);
  const left = (normalise(forward) / gain) * dot(forward, probe);
  const right = dot(back, back);
  if (!(Math.abs(left - right) <= ADJOINT_TOLERANCE * right)) {
    throw new ArgumentRangeError(
      'A.adjoint',
      'the transpose of A.apply',
      `inner products in the ratio ${(right / left).toPrecision(3)}`,
      'Check the operator with dotTest.',
    );
  }
  return gain;
}

function dividedBy(unit: number, A: BoundOperator): BoundOperator {
  return {
    rows: A.rows,
    cols: A.cols,
    norm: A.norm === undefined ? undefined : A.norm / unit,
    ...scaledMaps(A, 1 / unit),
  };
}

/** Checks A, and returns the precision of a problem with these readings. */
export function precisionFor(operator: OperatorLike, readings: Numbers): Precision {
  checkOperator('A', operator);
  return isMatrix(operator) ? precisionOf(operator.data, readings) : precisionOf(readings);
}

/** Binds the user's A, divided by `unit`, a power of two. */
export function bindScaled(
  scope: Scope,
  precision: Precision,
  operator: OperatorLike,
): { A: BoundOperator; unit: number } {
  const A = bindOperator(scope, precision, operator);
  if (isMatrix(operator) && A.entries) {
    // These entries are this call's own copy.
    return { A, unit: tame(A.entries) };
  }
  const unit = unitForGain(probeGain(scope, precision, A));
  return { A: unit === 1 ? A : dividedBy(unit, A), unit };
}

/** Checks, copies and scales a user's problem. */
export function bindProblem(
  scope: Scope,
  operator: OperatorLike,
  readings: Numbers,
): ScaledProblem {
  const precision = precisionFor(operator, readings);
  checkNumbers('y', readings, operator.rows, 'There must be one for each row of A.');
  const y = scope.input('y', precision, readings);
  const yUnit = normalise(y);
  const { A, unit } = bindScaled(scope, precision, operator);
  return { A, y, xUnit: yUnit / unit, yUnit };
}

/** A copy of the user's argument `name`, which is in the units of x, in the problem's units. */
export function inputLikeX(
  scope: Scope,
  { A, y, xUnit }: ScaledProblem,
  name: string,
  values: Numbers,
): Floats {
  const copy = scope.input(name, y.kind, checkNumbers(name, values, A.cols));
  rescale(copy, 1 / xUnit, copy);
  return copy;
}

const RANGES = { f32: [2 ** -126, 2 ** 128], f64: [2 ** -1022, Infinity] };

/** Refuses a solution whose `largest` value, times `unit`, its type cannot hold. */
export function checkSolutionSize(precision: Precision, largest: number, unit: number): void {
  if (largest === 0) return;
  const [low, high] = RANGES[precision];
  if (!(largest * unit >= low && largest * unit < high)) {
    throw new NumericalError(
      'x',
      `values that Float${precision.slice(1)} can hold`,
      `values near ${(largest * unit).toPrecision(1)}`,
      'Bring the scales of A and y closer together.',
    );
  }
}

/** Multiplies x by `unit`, in place. */
export function restoreUnit(x: Floats, unit: number): void {
  const largest = maxAbs(x);
  checkSolutionSize(x.kind, largest, unit);
  if (largest > 0) rescale(x, unit, x);
}

/** Writes y − A·x to `out`, and returns its norm. */
export function residualOf(out: Floats, { A, y }: Problem, x: Floats): number {
  A.apply(out, x);
  combine(out, 1, y, -1, out);
  return norm(out);
}
