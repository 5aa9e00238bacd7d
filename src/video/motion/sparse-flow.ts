// Flow with a sparse mismatch and a sparse gradient: min λ‖gx·u + gy·v + rest‖₁ + TV(u) + TV(v),
// by over-relaxed Chambolle-Pock steps, with a median filter after each linearisation.
import { rms } from '../../linalg/vector.js';
import type { Pixels } from '../../wasm/array.js';
import { addDivergence, fitFlowL1, relaxTotalVariation } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import { bindConstraint, paddedPlane } from './constraint.js';
import { componentsOf } from './field.js';
import { bindMedian } from './median.js';
import type { PicturePair } from './pyramid.js';

/** Linearisations at the finest level. Coarser levels are cheap, and take twice as many. */
const WARPS = 3;
const STEPS = 12;
/** The primal step, in pixels. */
const TAU = 0.25;
/** No flow is expected to match better than a misplacement of this many pixels would. */
const LEAST_ERROR = 0.1;
const RELAXATION = 1.8;

/** Improves `flow` at one level, and returns the last mismatch. */
export function refineSparseFlow(
  scope: Scope,
  pair: PicturePair,
  flow: Pixels,
  finest: boolean,
): number {
  const { width, height } = pair;
  const pixels = width * height;
  const constraint = bindConstraint(scope, pair, flow);
  const { gx, gy, rest } = constraint;
  const median = bindMedian(scope, pair);
  const dual = (): Pixels => scope.zeros('f32', width + pixels).subarray(width);
  const parts = componentsOf(flow).map((x) => ({
    x,
    next: paddedPlane(scope, pixels),
    px: dual(),
    py: dual(),
  }));
  let mismatch = 0;
  for (let warp = 0; warp < WARPS * (finest ? 1 : 2); warp++) {
    mismatch = constraint.update();
    // A Laplace mismatch has the weight 1/scale, so noisier pictures get a smoother flow.
    const scale = mismatch + LEAST_ERROR * Math.hypot(rms(gx), rms(gy));
    if (scale === 0) break;
    for (let step = 0; step < STEPS; step++) {
      for (const { x, next, px, py } of parts) addDivergence(next, x, TAU, px, py, width);
      fitFlowL1(parts[0].next, parts[1].next, gx, gy, rest, TAU / scale, 1e-12);
      for (const { x, next, px, py } of parts)
        relaxTotalVariation(x, next, px, py, width, 1 / (8 * TAU), RELAXATION);
    }
    for (const { x } of parts) median(x);
  }
  return mismatch;
}
