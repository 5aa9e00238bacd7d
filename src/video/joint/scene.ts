// One picture that every frame sees through its own motion. It lies in the last frame's coordinates,
// with margins for what only other frames see.
import type { Raster } from '../../core/types.js';
import type { BoundMaps } from '../../operators/operator.js';
import type { Size } from '../../transforms/shape.js';
import type { Pixels } from '../../wasm/array.js';
import { combine, gather, scatterAdd } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import { componentsOf } from '../motion/field.js';
import { bindWarp } from '../motion/warp.js';

export interface Scene extends Size {
  /** For each frame, the map from the scene to it. */
  readonly views: readonly BoundMaps[];
}

export function stillScene({ width, height }: Size, count: number): Scene {
  const copy: BoundMaps['apply'] = (out, x) => void out.set(x);
  return {
    width,
    height,
    views: Array.from({ length: count }, () => ({ apply: copy, adjoint: copy })),
  };
}

/** From flows between neighbours, each frame's flow to the last, so that it is interpolated once. */
function flowsToLast(scope: Scope, size: Size, flows: readonly Raster[]): Pixels[] {
  const chained = flows.map(({ data }) => scope.copy('f32', data));
  const onward = scope.allocate('f32', 2 * size.width * size.height);
  for (let t = chained.length - 2; t >= 0; t--) {
    const { apply } = bindWarp(chained[t], size);
    componentsOf(onward).forEach((plane, axis) => apply(plane, componentsOf(chained[t + 1])[axis]));
    combine(chained[t], 1, chained[t], 1, onward);
  }
  return chained;
}

/** How far the flows reach before and after the picture on one axis, up to its own length. */
function marginsOf(flows: Pixels[], { width, height }: Size, axis: number): [number, number] {
  const length = axis === 0 ? width : height;
  let [least, most] = [0, length - 1];
  for (const flow of flows) {
    const moves = componentsOf(flow)[axis].view();
    moves.forEach((move, i) => {
      const place = move + (axis === 0 ? i % width : Math.floor(i / width));
      least = Math.min(least, place);
      most = Math.max(most, place);
    });
  }
  return [Math.min(length, Math.ceil(-least)), Math.min(length, Math.ceil(most - length + 1))];
}

/** `flows[t]` leads from frame t to the next, and is finite. */
export function movingScene(scope: Scope, frame: Size, flows: readonly Raster[]): Scene {
  const chained = flowsToLast(scope, frame, flows);
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => marginsOf(chained, frame, axis));
  const size = { width: left + frame.width + right, height: top + frame.height + bottom };
  const window = scope.copy(
    'i32',
    new Int32Array(frame.width * frame.height).map(
      (_, i) => (top + Math.floor(i / frame.width)) * size.width + left + (i % frame.width),
    ),
  );
  const crop: BoundMaps = {
    apply: (out, x) => gather(out, x, window),
    adjoint: (out, y) => scatterAdd(y, window, out.fill(0)),
  };
  const moved = scope.allocate('f32', size.width * size.height);
  const views = chained.map((flow): BoundMaps => {
    const padded = scope.allocate('f32', 2 * moved.length);
    componentsOf(padded).forEach((plane, axis) => crop.adjoint(plane, componentsOf(flow)[axis]));
    const warp = bindWarp(padded, size);
    return {
      apply(out, x) {
        warp.apply(moved, x);
        crop.apply(out, moved);
      },
      adjoint(out, y) {
        crop.adjoint(moved, y);
        warp.adjoint(out, moved);
      },
    };
  });
  return { ...size, views: [...views, crop] };
}
