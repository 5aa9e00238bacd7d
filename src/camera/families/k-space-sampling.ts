// Orders in which to sample a spectrum. Each is one list whatever the count, and starts at the centre.
import { firstIndices } from '../../core/indices.js';
import { takeOutsideDiscs } from '../../wasm/kernels.js';
import { withScope } from '../../wasm/scope.js';
import type { CameraSpec } from '../spec.js';
import { drawDistinct, streamOf } from './draws.js';
import { placesOf, sortFrequencies } from './order.js';
import { turn } from './turn.js';
import { signedFrequency } from './wave-patterns.js';

/** Calls `take` with frequencies (u, v), until that returns true. It may repeat some and leave some out. */
type Path = (spec: CameraSpec, take: (u: number, v: number) => boolean) => void;

/** Whole rows, drawn with variable density, each from its middle outwards. */
const cartesian: Path = ({ width, height, seed }, take) => {
  const down = (row: number): number =>
    4 * signedFrequency(row, height) * signedFrequency(row, height);
  const rows = sortFrequencies(
    { width: 1, height, count: height, seed },
    { down, along: () => 0, drawn: true },
  );
  for (const row of rows) {
    for (let step = 0; step < width; step++)
      if (take(signedFrequency(row, height), step % 2 ? -(step + 1) / 2 : step / 2)) return;
  }
};

/** Two Fibonacci numbers: turning by their ratio spreads any number of spokes or arms evenly. */
const GOLDEN = [514_229, 832_040];

/** Spokes through the centre, each from its middle outwards. */
const radial: Path = ({ width, height }, take) => {
  for (let spoke = 0; spoke < 4 * Math.min(width, height); spoke++) {
    const [cos, sin] = turn(spoke * GOLDEN[0], 2 * GOLDEN[1]);
    const longer = Math.max(Math.abs(sin * height), Math.abs(cos * width));
    for (let step = 0; 2 * step <= Math.max(width, height); step++) {
      const u = Math.round((step * (sin * height)) / longer);
      const v = Math.round((step * (cos * width)) / longer);
      if (take(u, v) || take(-u, -v)) return;
    }
  }
};

const SPIRAL_TURNS = 3;

/** Arms whose radius grows with the square of their angle, out to the corners. */
const spiral: Path = ({ width, height }, take) => {
  const steps = 5 * SPIRAL_TURNS * Math.max(width, height);
  const [stepCos, stepSin] = turn(SPIRAL_TURNS, steps);
  for (let arm = 0; arm < Math.min(width, height); arm++) {
    let [cos, sin] = turn(arm * GOLDEN[0], GOLDEN[1]);
    for (let step = 0; step <= steps; step++) {
      const radius = Math.SQRT1_2 * (step / steps) * (step / steps);
      if (take(Math.round(radius * height * sin), Math.round(radius * width * cos))) return;
      [cos, sin] = [cos * stepCos - sin * stepSin, sin * stepCos + cos * stepSin];
    }
  }
};

/**
 * Random samples, none inside another's disc, whose radius grows with its frequency. When no more
 * fit, all the discs shrink, so every prefix is evenly spread.
 */
function poissonDisc({ width, height, count, seed }: CameraSpec): Int32Array {
  // Places here have frequency 0 in the middle.
  const [top, left] = [height >> 1, width >> 1];
  return withScope((scope) => {
    const candidates = drawDistinct(scope, streamOf(scope, seed), width * height);
    const covered = scope.allocate('u8', ((width * height) >> 3) + 9);
    const taken = scope.allocate('i32', count).set([top * width + left]);
    for (let scale = 0.5, found = 1; found < count; scale *= 0.8)
      found = takeOutsideDiscs(taken, found, candidates, covered.fill(0), width, height, scale);
    const down = firstIndices(height).map((row) => ((row - top + height) % height) * width);
    const along = firstIndices(width).map((column) => (column - left + width) % width);
    return placesOf(down, along, taken);
  });
}

/** What a path leaves out comes at its end. */
function follow(path: Path, spec: CameraSpec): Int32Array {
  const { width, height, count } = spec;
  const indices = new Int32Array(count);
  const taken = new Uint8Array(width * height);
  let next = 0;
  function take(index: number): void {
    if (!taken[index]) indices[next++] = index;
    taken[index] = 1;
  }
  path(spec, (u, v) => {
    if (2 * Math.abs(u) <= height && 2 * Math.abs(v) <= width)
      take((u < 0 ? u + height : u) * width + (v < 0 ? v + width : v));
    return next === count;
  });
  for (let index = 0; next < count; index++) take(index);
  return indices;
}

/** Each gives the first `count` indices u·width + v. */
export const SAMPLINGS: Record<string, (spec: CameraSpec) => Int32Array> = {
  'poisson-disc': poissonDisc,
  cartesian: (spec) => follow(cartesian, spec),
  radial: (spec) => follow(radial, spec),
  spiral: (spec) => follow(spiral, spec),
};
