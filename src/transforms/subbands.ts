// Where the coefficients of a wavelet transform lie, and how they descend from one another.
import { checkOptions } from '../core/check.js';
import type { Box } from '../core/types.js';
import { fillParents } from '../wasm/kernels.js';
import { withScope } from '../wasm/scope.js';
import { checkShape, type Shape } from './shape.js';
import { WAVELET_OPTIONS, waveletPyramid, type WaveletOptions } from './wavelet-plan.js';

export interface Subband extends Box {
  /** 1 for the finest details. */
  level: number;
  /** The edges that it responds to, as in PyWavelets. A signal's details count as `'vertical'`. */
  orientation: 'approximation' | 'horizontal' | 'vertical' | 'diagonal';
}

/** The boxes that tile the result of `dwt2` or `dwt`: the approximation, then coarse to fine. */
export function waveletSubbands(shape: Shape, options: WaveletOptions = {}): Subband[] {
  const whole = checkShape(shape);
  const { sizes } = waveletPyramid(
    whole.width,
    whole.height,
    checkOptions(options, WAVELET_OPTIONS),
  );
  const levels = sizes.length - 1;
  const bands: Subband[] = [
    { level: levels, orientation: 'approximation', x: 0, y: 0, ...sizes[levels] },
  ];
  for (let level = levels; level >= 1; level--) {
    const { width: x, height: y } = sizes[level];
    const [width, height] = [sizes[level - 1].width - x, sizes[level - 1].height - y];
    bands.push(
      { level, orientation: 'horizontal', x: 0, y, width: x, height },
      { level, orientation: 'vertical', x, y: 0, width, height: y },
      { level, orientation: 'diagonal', x, y, width, height },
    );
  }
  return bands.filter(({ width, height }) => width * height > 0);
}

/**
 * For each coefficient, the index of its parent: the one at the same place in the next coarser
 * subband of its orientation, or else in the approximation. The approximation's own have −1.
 */
export function waveletParents(shape: Shape, options: WaveletOptions = {}): Int32Array {
  const { width, height } = checkShape(shape);
  const [approximation, ...details] = waveletSubbands(shape, options);
  return withScope((scope) => {
    const parents = scope.allocate('i32', width * height);
    parents.subarray(0, approximation.height * width).fill(-1);
    for (const band of details) {
      const above =
        details.find(
          ({ level, orientation }) => level === band.level + 1 && orientation === band.orientation,
        ) ?? approximation;
      fillParents(
        parents.subarray(band.y * width + band.x),
        width,
        band.width,
        band.height,
        above.y * width + above.x,
        above.width,
        above.height,
        above.level - band.level,
      );
    }
    return parents.read();
  });
}
