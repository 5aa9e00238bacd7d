// The fast smashed filter: a back-projection's correlation with a template at every place, by FFT.
// At each scale the picture is first summed into cells of the template's size, so that large
// scales cost little.
import { ArgumentRangeError } from '../../core/errors.js';
import type { Box, Size } from '../../core/types.js';
import { peakColumns } from '../../linalg/block.js';
import { planRfft2, type Complex } from '../../transforms/plans.js';
import { halfSpectrumLength } from '../../transforms/strips/real.js';
import type { Pixels } from '../../wasm/array.js';
import { affine, combine, multiplyComplex } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import type { Observation } from '../observer.js';
import { Sums } from '../templates/cells.js';
import type { Template } from '../templates/template.js';

/** A place where a template fits. */
export interface Match {
  /** Where the target is, in pixels. */
  box: Box;
  /** The index of the template's pose. */
  pose: number;
  /** The correlation, in standard deviations of its noise. */
  score: number;
}

/** Scores for boxes of one size and pose, a cell apart. */
export interface Correlation {
  /** `cols` x `rows` scores, in rows of `stride`. */
  scores: Pixels;
  cols: number;
  rows: number;
  stride: number;
  /** The box of the first score, and the step to the next ones. */
  first: Box;
  step: Size;
  best: Match;
  /** The first of the observations that a space-time filter covers. */
  frame: number;
}

const SCALE_STEP = 1.25;
const MOST_SCALES = 12;

/** From cells of half a pixel to a box that fills the picture. */
export function scaleLimits(template: Template, picture: Size): { min: number; max: number } {
  const max = Math.min(picture.width / template.width, picture.height / template.height);
  const across = template.width / (template.cols - 2 * template.margin);
  const down = template.height / (template.rows - 2 * template.margin);
  const min = 0.5 / Math.min(across, down);
  if (min <= max) return { min, max };
  const [fits, size] = [picture, template].map(
    ({ width, height }) => `${Math.round(width)}x${Math.round(height)}`,
  );
  throw new ArgumentRangeError('template', `one that suits a ${fits} picture`, `one of ${size}`);
}

/** Sizes from the template's least to its greatest, as far as they fit the picture. */
export function scalesFor(template: Template, picture: Size): number[] {
  const { min, max } = scaleLimits(template, picture);
  const [least, greatest] = [template.minScale, template.maxScale].map((scale) =>
    Math.min(max, Math.max(min, scale)),
  );
  const range = Math.log(greatest / least);
  const count = Math.max(1, Math.min(MOST_SCALES, Math.ceil(range / Math.log(SCALE_STEP))));
  return Array.from({ length: count }, (_, i) => least * Math.exp((range * (i + 0.5)) / count));
}

const SMOOTH = 2 ** 30 * 3 ** 6 * 5 ** 4;

/** The next multiple of 4 that has only small prime factors. */
function fastLength(least: number): number {
  let length = 4 * Math.ceil(least / 4);
  while (SMOOTH % length !== 0) length += 4;
  return length;
}

/**
 * Calls `visit` for each scale and pose. The scores last only for that call. Poses that are stacks
 * of several grids are matched with each run of that many observations, against the noise of all.
 */
export function correlateAll(
  scope: Scope,
  observations: readonly Observation[],
  template: Template,
  scales: readonly number[],
  visit: (correlation: Correlation) => void,
): void {
  const [{ plane }] = observations;
  const noise =
    Math.hypot(...observations.map((each) => each.noise)) / Math.sqrt(observations.length);
  const tables = observations.map((each) => new Sums(scope, each.plane));
  const size = template.cols * template.rows;
  const depth = template.poses[0].length / size;
  const { margin } = template;
  const [across, down] = [template.cols - 2 * margin, template.rows - 2 * margin];
  for (const scale of scales) {
    const [width, height] = [scale * template.width, scale * template.height];
    const step = { width: width / across, height: height / down };
    // Boxes lie inside the picture, and their margins wrap round into the zeros beyond it.
    const [cellsAcross, cellsDown] = [plane.width / step.width, plane.height / step.height];
    const cols = Math.max(1, Math.round(cellsAcross) - across + 1);
    const rows = Math.max(1, Math.round(cellsDown) - down + 1);
    const stride = fastLength(cols + template.cols - 1);
    const lines = fastLength(rows + template.rows - 1);
    const cells = scope.allocate('f32', stride * lines);
    const plan = planRfft2(scope, 'f32', stride, lines);
    const spectrumIn = (owner: Scope): Complex<Pixels> => {
      const [re, im] = [0, 1].map(() => owner.allocate('f32', lines * halfSpectrumLength(stride)));
      return { re, im };
    };
    const transformCells = (owner: Scope): Complex<Pixels> => {
      const spectrum = spectrumIn(owner);
      plan.forward(spectrum, cells);
      return spectrum;
    };

    const covered = {
      x: -margin * step.width,
      y: -margin * step.height,
      width: stride * step.width,
      height: lines * step.height,
    };
    const spectra = tables.map((sums) => {
      sums.cellMeans({ cols: stride, rows: lines, margin: 0 }, covered, cells);
      affine(cells, Math.sqrt(step.width * step.height) / noise, cells, 0);
      return transformCells(scope);
    });
    const filters = scope.resident([template, stride, lines], (owner) =>
      template.poses.map((pose) =>
        Array.from({ length: depth }, (_, slice) => {
          cells.fill(0);
          for (let row = 0; row < template.rows; row++) {
            const start = slice * size + row * template.cols;
            cells.set(pose.subarray(start, start + template.cols), row * stride);
          }
          return transformCells(owner);
        }),
      ),
    );

    const total = spectrumIn(scope);
    const term = depth > 1 ? spectrumIn(scope) : total;
    for (let frame = 0; frame + depth <= spectra.length; frame++) {
      filters.forEach((slices, pose) => {
        slices.forEach((filter, slice) => {
          const [{ re, im }, product] = [spectra[frame + slice], slice === 0 ? total : term];
          multiplyComplex(product.im, product.re, im, re, filter.re, filter.im);
          if (slice === 0) return;
          for (const part of ['re', 'im'] as const)
            combine(total[part], 1, total[part], 1, term[part]);
        });
        plan.inverse(cells, total);
        const values = cells.view();
        for (let row = 0; row < rows; row++)
          values.fill(-Infinity, row * stride + cols, (row + 1) * stride);
        const [peak] = peakColumns({ rows: 1, cols: rows * stride, data: cells });
        const [x, y] = [(peak % stride) * step.width, Math.floor(peak / stride) * step.height];
        const best = { box: { x, y, width, height }, pose, score: values[peak] };
        const first = { x: 0, y: 0, width, height };
        visit({ scores: cells, cols, rows, stride, first, step, best, frame });
      });
    }
  }
}

/** The best place at each scale and pose, the best of all first. */
export function findMatches(
  scope: Scope,
  observation: Observation,
  template: Template,
  scales: readonly number[],
): Match[] {
  const matches: Match[] = [];
  correlateAll(scope, [observation], template, scales, ({ best }) => matches.push(best));
  return matches.sort((a, b) => b.score - a.score);
}
