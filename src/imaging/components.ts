// Colour channels are nearly alike, so each reconstructed alone would make its own errors, which show
// as fringes. They are rotated into their principal components instead: one that holds nearly all
// the detail, and weak ones that hold the colour. The rotation leaves white noise white.
import type { LinearProblem } from '../camera/problem.js';
import type { Matrix } from '../core/types.js';
import { matrixProduct } from '../linalg/product.js';
import type { Floats, Pixels } from '../wasm/array.js';
import { clamp } from '../wasm/kernels.js';
import type { Scope } from '../wasm/scope.js';
import type { Job, Size } from './job.js';

function principalAxes(scope: Scope, y: Matrix<Floats>): Matrix<Floats> {
  const n = y.rows;
  return {
    rows: n,
    cols: n,
    data: scope.copy(
      'f32',
      Array.from(
        { length: n * n },
        (_, i) =>
          Math.sqrt((i < n ? 1 : 2) / n) *
          Math.cos((Math.PI * Math.floor(i / n) * ((i % n) + 0.5)) / n),
      ),
    ),
  };
}

/** The job for a problem, and a function that gives the channels' planes for its current estimate. */
export function splitIntoComponents(
  scope: Scope,
  problem: LinearProblem,
  { width, height }: Size,
  nonNegative: boolean,
): { job: Job; merge: () => Pixels } {
  const { A, y, channels, levels, unit } = problem;
  const planes = scope.zeros('f32', channels * A.cols);
  function keepAboveBlack(x: Pixels): void {
    levels.forEach((level, channel) =>
      clamp(x.part(channel, A.cols), x.part(channel, A.cols), -level / unit, Infinity),
    );
  }
  if (channels === 1 || unit === 0) {
    const job = {
      width,
      height,
      A,
      y,
      components: channels,
      x: planes,
      constrain: nonNegative ? keepAboveBlack : undefined,
    };
    return { job, merge: () => planes };
  }

  const asRows = (data: Floats, cols: number): Matrix<Floats> => ({
    rows: data.length / cols,
    cols,
    data,
  });
  const axes = principalAxes(scope, asRows(y, A.rows));
  const components = axes.rows;
  const [rotated, x] = [A.rows, A.cols].map((length) => scope.zeros('f32', components * length));
  matrixProduct(asRows(rotated, A.rows), axes, asRows(y, A.rows));
  function merge(from: Pixels): Pixels {
    matrixProduct(asRows(planes, A.cols), axes, asRows(from, A.cols), { transposeA: true });
    return planes;
  }
  function constrain(estimate: Pixels): void {
    keepAboveBlack(merge(estimate));
    matrixProduct(asRows(estimate, A.cols), axes, asRows(planes, A.cols));
  }
  return {
    job: {
      width,
      height,
      A,
      y: rotated,
      components,
      x,
      constrain: nonNegative ? constrain : undefined,
    },
    merge: () => merge(x),
  };
}
