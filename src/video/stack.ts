// Frames laid one below another make one tall picture with a block-diagonal operator, on which the
// picture pipeline runs unchanged.
//
// Each frame's own problem has its own level and unit. The stack has one of each, so that a patch
// of the scene has the same values in every frame.
import { linearProblem, type LinearProblem } from '../camera/problem.js';
import { Random } from '../linalg/random.js';
import { meanOf } from '../core/statistics.js';
import type { Raster, Size } from '../core/types.js';
import { splitIntoComponents } from '../imaging/components.js';
import type { Findings, Job } from '../imaging/job.js';
import { fillNormal, norm } from '../linalg/vector.js';
import type { BoundOperator } from '../operators/operator.js';
import type { Floats, Pixels } from '../wasm/array.js';
import { affine, combine } from '../wasm/kernels.js';
import { withScope, type Scope } from '../wasm/scope.js';
import type { Frame } from './frame.js';

/** Patches are sought up to this many frames before and after their own. */
export const REACH = 4;

/** Two cameras are alike if they share this much of the masks that chance would not give them. */
const ALIKE_SHARE = 0.75;

export interface Stack {
  readonly job: Job;
  readonly findings: Findings;
  /** The size of one frame. */
  readonly size: Size;
  /** The first frames are finished. They have no rows in the operator, and only lend their patches. */
  readonly finished: number;
  /** The first row of each frame in the operator, and then their total. */
  readonly starts: number[];
  /** For each frame, its error against that of the whole stack. */
  readonly relativeErrors: number[];
  /** For each two frames within reach, whether their masks are alike, and so the errors of a still scene too. */
  readonly alike: boolean[][];
  /** Each frame's preview, if it has one. */
  readonly previews: (Raster | undefined)[];
  /** The channels' planes for the job's current estimate. */
  merge(): Pixels;
  /** Frame `index` of those planes, as a solution of its own problem. The next call overwrites it. */
  solutionOf(planes: Pixels, index: number): { problem: LinearProblem; x: Pixels };
}

export function blockDiagonal(blocks: BoundOperator[], starts: number[]): BoundOperator {
  const { cols } = blocks[0];
  const rowsOf = (y: Floats, i: number): Floats => y.subarray(starts[i], starts[i + 1]);
  return {
    rows: starts[blocks.length],
    cols: blocks.length * cols,
    orthonormalRows: blocks.every((block) => block.orthonormalRows),
    apply: (out, x) =>
      blocks.forEach((block, i) => {
        if (starts[i + 1] > starts[i]) block.apply(rowsOf(out, i), x.part(i, cols));
      }),
    adjoint: (out, y) =>
      blocks.forEach((block, i) => {
        if (starts[i + 1] > starts[i]) block.adjoint(out.part(i, cols), rowsOf(y, i));
        else out.part(i, cols).fill(0);
      }),
  };
}

/** Shows each camera a random picture that another sees whole. */
function compareMasks(operators: BoundOperator[]): boolean[][] {
  return withScope((scope) => {
    const picture = scope.allocate('f32', operators[0].cols);
    const seen = operators.map(({ rows }) => scope.allocate('f32', rows));
    return operators.map((own, index) => {
      own.adjoint(picture, fillNormal(seen[index], new Random(0)));
      const energies = operators.map((other, i) => {
        if (Math.abs(i - index) > REACH) return 0;
        other.apply(seen[i], picture);
        return norm(seen[i]) ** 2;
      });
      return operators.map(({ rows, cols }, i) => {
        const chance = rows / cols;
        return energies[i] / energies[index] - chance > ALIKE_SHARE * (1 - chance);
      });
    });
  });
}

const rmsOf = (values: number[]): number => Math.sqrt(meanOf(values.map((value) => value ** 2)));

export function stackFrames(
  scope: Scope,
  frames: readonly Frame[],
  finished: number,
  nonNegative: boolean,
): Stack {
  const { width, height } = frames[0].camera;
  const pixels = width * height;
  const problems = frames.map(({ camera, readings }) => linearProblem(scope, camera, readings));
  const { channels, levels, unit } = problems[finished];
  /** A frame's x is gain·x + shift in the stack. */
  const gainOf = (index: number): number => (unit > 0 ? problems[index].unit / unit : 1);
  const shiftOf = (index: number, channel: number): number =>
    (problems[index].levels[channel] - levels[channel]) / (unit || 1);

  const starts = [0];
  problems.forEach(({ A }, i) => starts.push(starts[i] + (i < finished ? 0 : A.rows)));
  const operators = problems.map(({ A }) => A);
  const A = blockDiagonal(operators, starts);
  const [y, planes] = [A.rows, A.cols].map((length) => scope.allocate('f32', channels * length));
  const own = scope.allocate('f32', channels * pixels);
  problems.forEach((problem, i) => {
    for (let channel = 0; channel < channels; channel++) {
      const plane = planes.part(channel * frames.length + i, pixels);
      if (i >= finished) {
        const rows = y.part(channel, A.rows).subarray(starts[i], starts[i + 1]);
        problem.A.apply(rows, plane.fill(1));
        combine(rows, shiftOf(i, channel), rows, gainOf(i), problem.y.part(channel, rows.length));
      }
      plane.set(frames[i].estimate.subarray(channel * pixels, (channel + 1) * pixels));
      affine(plane, gainOf(i), plane, shiftOf(i, channel));
    }
  });
  const { job, merge } = splitIntoComponents(
    scope,
    { A, y, channels, levels, unit },
    { width, height: height * frames.length },
    nonNegative,
    planes,
  );

  // A frame may have fewer components than the stack. Its weakest then stands for the others.
  const scaled = (kind: keyof Findings, component: number): number[] =>
    frames.map(
      ({ findings: { [kind]: values } }, i) =>
        gainOf(i) * values[Math.min(component, values.length - 1)],
    );
  const pooled = (kind: keyof Findings): number[] =>
    Array.from({ length: job.components }, (_, component) =>
      rmsOf(scaled(kind, component).slice(finished)),
    );
  const findings = { errors: pooled('errors'), noise: pooled('noise') };

  return {
    job,
    findings,
    size: { width, height },
    finished,
    starts,
    relativeErrors: scaled('errors', 0).map((error) => error / (findings.errors[0] || 1)),
    alike: compareMasks(operators),
    previews: frames.map(({ preview }) => preview),
    merge,
    solutionOf(merged, index) {
      for (let channel = 0; channel < channels; channel++) {
        const plane = merged.part(channel * frames.length + index, pixels);
        const shift = -shiftOf(index, channel) / gainOf(index);
        affine(own.part(channel, pixels), 1 / gainOf(index), plane, shift);
      }
      return { problem: problems[index], x: own };
    },
  };
}
