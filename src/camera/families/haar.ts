// Haar wavelets with values of 0 and ±1. An index is a place in the nested rectangles of a transform.
import { checkInteger } from '../../core/check.js';
import { jitterKeys, multiply } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import type { Family, Rows, Whitening } from '../patterns.js';
import type { CameraSpec } from '../spec.js';
import { mergeRepeats } from '../whitening/merge-repeats.js';
import { scaled } from '../whitening/scaled.js';
import { streamOf } from './draws.js';
import { whitenBinaryHaar } from './haar-binary.js';
import { bindHaar, mostLevels, pyramidOf, type Pyramid } from './haar-pyramid.js';
import { resolveOrder, sortGrid } from './order.js';

/** A level's diagonal details come last. Places are shuffled, so the picture sharpens evenly. */
function coarseToFine(spec: CameraSpec, { levels }: Pyramid): Int32Array {
  return sortGrid(spec, (keys, scope) => {
    const view = keys.fill(0).view();
    levels.forEach(({ width, height, coarse }, level) => {
      const key = 4 * (levels.length - level);
      for (let row = 0, start = 0; row < height; row++, start += spec.width) {
        const low = row >= coarse.height;
        if (low) view.fill(key, start, start + coarse.width);
        view.fill(low ? key + 2 : key, start + coarse.width, start + width);
      }
    });
    jitterKeys(keys, streamOf(scope, spec.seed));
  });
}

function haarRows(pyramid: Pyramid, indices: Int32Array, sign: number): Rows {
  return {
    bind: (scope, precision) => bindHaar(scope, precision, pyramid, indices, sign),
    write: (out, k) =>
      withScope((scope) =>
        bindHaar(scope, 'f32', pyramid, indices.subarray(k, k + 1), sign).adjoint(
          out,
          scope.copy('f32', [1]),
        ),
      ),
  };
}

/** The patterns are orthogonal, and the squared norm of each is its area. */
function normalised(scope: Scope, pyramid: Pyramid, indices: Int32Array): Whitening {
  const cols = pyramid.width * pyramid.height;
  const scales = withScope((inner) => {
    const areas = inner.allocate('f32', indices.length);
    bindHaar(inner, 'f32', pyramid, indices, 1).apply(areas, inner.allocate('f32', cols).fill(1));
    return new Float64Array(areas.view()).map((area) => 1 / Math.sqrt(area));
  });
  const S = bindHaar(scope, 'f32', pyramid, indices, -1);
  const [weights, weighted] = [0, 1].map(() => scope.copy('f32', scales));
  return {
    A: {
      rows: indices.length,
      cols,
      orthonormalRows: true,
      norm: 1,
      apply(out, x) {
        S.apply(out, x);
        multiply(out, out, weights);
      },
      adjoint(out, y) {
        multiply(weighted, y, weights);
        S.adjoint(out, weighted);
      },
    },
    convert: (coefficients) => scaled(coefficients, scales),
  };
}

export const haar: Family = {
  options: ['order', 'levels', 'seed'],

  resolve(options, pixels) {
    const most = mostLevels(options);
    const levels = checkInteger('levels', options.levels ?? most, { min: 0, max: most });
    return { ...resolveOrder(options, pixels, ['coarse-to-fine']), levels };
  },

  patterns(spec) {
    const { order, levels = 0 } = spec;
    const pyramid = pyramidOf(spec, levels);
    const indices = typeof order === 'string' ? coarseToFine(spec, pyramid) : (order as Int32Array);
    return {
      ...haarRows(pyramid, indices, -1),
      support: haarRows(pyramid, indices, 1),
      whiten(scope, { kept, light }) {
        const { distinct, average } = mergeRepeats(
          kept?.map((k) => indices[k]) ?? indices,
          spec.width * spec.height,
        );
        const plain = normalised(scope, pyramid, distinct);
        const { A, convert } =
          light === 0 ? plain : whitenBinaryHaar(scope, pyramid, distinct, plain);
        return { A, convert: (coefficients) => convert(average(coefficients)) };
      },
    };
  },
};
