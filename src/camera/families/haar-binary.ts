// A binary Haar mask is the positive half of its pattern, so its coefficient is the detail plus the
// sum of its cell. Coarser readings give those sums, level by level. Where one of them is lacking,
// all the details below it are off in one known direction, which is then left out.
import { firstIndices } from '../../core/indices.js';
import { checkLimit } from '../../core/limits.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { blindTo } from '../blind.js';
import type { Whitening } from '../patterns.js';
import { levelAt, stepLevel, type Pyramid } from './haar-pyramid.js';

/** Bounds the number of lacking coarse patterns times the pixels. */
const MOST_GAP_VALUES = 1 << 26;

/** The plain coefficients at `indices`, if those at all other places are 0 but for a 1 at `gap`. */
function withoutSums(
  pyramid: Pyramid,
  indices: Int32Array,
  values: Float64Array,
  gap?: number,
): Float64Array {
  const { width, height, levels } = pyramid;
  return withScope((scope) => {
    const [table, scratch] = [0, 1].map(() => scope.zeros('f64', width * height));
    const cells = table.view();
    const byLevel = Array.from({ length: levels.length + 1 }, (): number[] => []);
    indices.forEach((index, k) =>
      byLevel[levelAt(pyramid, Math.floor(index / width), index % width)].push(k),
    );
    const plain = new Float64Array(values.length);
    if (gap !== undefined) cells[gap] = 1;
    for (const k of byLevel[levels.length]) cells[indices[k]] = plain[k] = values[k] / 2;
    for (let level = levels.length - 1; level >= 0; level--) {
      const { coarse } = levels[level];
      for (const k of byLevel[level]) {
        const cell =
          (Math.floor(indices[k] / width) % coarse.height) * width +
          ((indices[k] % width) % coarse.width);
        cells[indices[k]] = plain[k] = values[k] - cells[cell];
      }
      stepLevel(table, scratch, width, levels[level], { sign: -1, gain: 0.5, adjoint: true });
    }
    return plain;
  });
}

/** Adapts the whitening of the plain coefficients at `indices`, all different, to binary ones. */
export function whitenBinaryHaar(
  scope: Scope,
  pyramid: Pyramid,
  indices: Int32Array,
  { A, convert }: Whitening,
): Whitening {
  const { width, height } = pyramid;
  const levelOf = (index: number): number =>
    levelAt(pyramid, Math.floor(index / width), index % width);
  const finest = indices.reduce((least, index) => Math.min(least, levelOf(index)), Infinity);
  const shown = new Set(indices);
  const gaps = firstIndices(width * height).filter(
    (index) => levelOf(index) > finest && !shown.has(index),
  );
  const most = Math.floor(MOST_GAP_VALUES / (width * height));
  checkLimit('a binary Haar capture', gaps.length, most, 'coarse patterns missing');
  const zeros = new Float64Array(indices.length);
  const directions = Array.from(gaps, (gap) => convert(withoutSums(pyramid, indices, zeros, gap)));
  return blindTo(
    scope,
    { A, convert: (coefficients) => convert(withoutSums(pyramid, indices, coefficients)) },
    [{ rows: firstIndices(A.rows), directions }],
  );
}
