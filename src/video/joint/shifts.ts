// One shift between neighbouring frames, found among the readings: the shift s for which each
// frame's quick picture, moved by s, best predicts the other frame's readings.
import { asPart, type Steps } from '../../core/iteration.js';
import { meanOfChannels } from '../../imaging/grey.js';
import { mean } from '../../linalg/vector.js';
import type { Floats, Pixels } from '../../wasm/array.js';
import { affine, combine, dot, markInside, multiply, sum } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { diamondSearch } from '../motion/diamond-search.js';
import { fillShift, type Shift } from '../motion/field.js';
import { estimateShift } from '../motion/optical-flow.js';
import { bindWarp } from '../motion/warp.js';
import { bindClip, type ClipProblem } from './clip-problem.js';
import { surveyFrame, type Exposed, type Frame } from '../frame.js';

/** Writes what the readings of both frames leave unexplained under a shift. */
type Misfit = (out: Floats, shift: Shift) => void;

/** The step of the finite differences, and the longest move of a refinement, in pixels. */
const HALF_PIXEL = 0.5;
const REFINEMENTS = 3;

/** Readings are linear, so the mean of the channels' readings belongs to the grey picture. */
function inGrey({ camera, readings }: Exposed): Exposed {
  const { channels } = readings;
  const all = new Float64Array(channels.length * channels[0].length);
  channels.forEach((values, channel) => all.set(values, channel * values.length));
  const grey = meanOfChannels('f64', all, channels.length);
  return { camera, readings: { ...readings, channels: [grey], noise: undefined, detector: {} } };
}

/**
 * Given a shift `near` the true one, the strip that only one frame sees is taken from that frame's
 * own picture. The strip must not follow the shift, since a frame predicts its own readings too well.
 */
function bindMisfit(scope: Scope, clip: ClipProblem, planes: Pixels[], near?: Shift): Misfit {
  const { A, x, y } = clip.job;
  const flow = scope.allocate('f32', A.cols);
  const warp = bindWarp(flow, clip);
  const signs = [1, -1];
  const overlaps =
    near &&
    signs.map((sign) => {
      const overlap = scope.allocate('f32', A.cols / 2);
      markInside(overlap, fillShift(flow, { u: sign * near.u, v: sign * near.v }), clip.width);
      return overlap;
    });
  return (out, { u, v }) => {
    signs.forEach((sign, t) => {
      const plane = x.part(t, A.cols / 2);
      fillShift(flow, { u: sign * u, v: sign * v });
      warp.apply(plane, planes[1 - t]);
      if (!overlaps) return;
      combine(plane, 1, plane, -1, planes[t]);
      affine(plane, 1, plane, -dot(plane, overlaps[t]) / sum(overlaps[t]));
      multiply(plane, plane, overlaps[t]);
      combine(plane, 1, plane, 1, planes[t]);
    });
    A.apply(out, x);
    combine(out, 1, y, -1, out);
  };
}

/** Gauss-Newton steps, with derivatives by central differences. */
function refine(scope: Scope, misfit: Misfit, rows: number, start: Shift): Shift {
  const [r, du, dv, other] = [0, 1, 2, 3].map(() => scope.allocate('f32', rows));
  const limited = (move: number): number => Math.max(-HALF_PIXEL, Math.min(HALF_PIXEL, move || 0));
  let { u, v } = start;
  for (let step = 0, h = HALF_PIXEL / 2; step < REFINEMENTS; step++, h /= 2) {
    misfit(r, { u, v });
    for (const [slope, a, b] of [
      [du, h, 0],
      [dv, 0, h],
    ] as const) {
      misfit(slope, { u: u + a, v: v + b });
      misfit(other, { u: u - a, v: v - b });
      combine(slope, 0.5 / h, slope, -0.5 / h, other);
    }
    // Stripes fix only one direction, so the other is damped.
    const damping = 1e-3 * (dot(du, du) + dot(dv, dv));
    const [uu, uv, vv] = [dot(du, du) + damping, dot(du, dv), dot(dv, dv) + damping];
    const [ur, vr, determinant] = [dot(du, r), dot(dv, r), uu * vv - uv ** 2];
    u -= limited((vv * ur - uv * vr) / determinant);
    v -= limited((uu * vr - uv * ur) / determinant);
  }
  return { u, v };
}

function shiftBetween(pair: Frame[]): Shift {
  return withScope((scope) => {
    const clip = bindClip(scope, pair);
    if (clip.unit === 0) return { u: 0, v: 0 };
    const planes = pair.map(({ estimate, unit }) => {
      const plane = scope.copy('f32', estimate);
      affine(plane, unit / clip.unit, plane, (-mean(plane) * unit) / clip.unit);
      return plane;
    });
    const misfit = bindMisfit(scope, clip, planes);
    const residual = scope.allocate('f32', clip.job.A.rows);
    const cost = (u: number, v: number): number => {
      if (2 * Math.abs(u) > clip.width || 2 * Math.abs(v) > clip.height) return Infinity;
      misfit(residual, { u, v });
      return dot(residual, residual);
    };
    // The search is local, so the two pictures suggest a second place to start.
    const [a, b] = planes.map((plane) => ({
      width: clip.width,
      height: clip.height,
      data: plane.read(),
    }));
    const guess = estimateShift(a, b);
    const starts = [
      { u: 0, v: 0 },
      { u: Math.round(guess.u), v: Math.round(guess.v) },
    ];
    const whole = diamondSearch(cost, starts);
    return refine(scope, bindMisfit(scope, clip, planes, whole), residual.length, whole);
  });
}

/** The shift from each frame to the next. */
export function* shiftSteps(exposures: readonly Exposed[]): Steps<Shift[]> {
  const shifts: Shift[] = [];
  let before: Frame | undefined;
  for (const [t, exposure] of exposures.entries()) {
    const { frame } = yield* asPart(
      surveyFrame(inGrey(exposure), false),
      t / exposures.length,
      (t + 1) / exposures.length,
    );
    if (before) shifts.push(shiftBetween([before, frame]));
    before = frame;
  }
  return shifts;
}
