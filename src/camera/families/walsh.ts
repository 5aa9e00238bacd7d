// Products of a Walsh function down the picture, with u sign changes, and one along it, with v.
import { checkChoice } from '../../core/check.js';
import { ArgumentTypeError } from '../../core/errors.js';
import { firstIndices } from '../../core/indices.js';
import { IDENTITY } from '../../operators/operator.js';
import { affine } from '../../wasm/kernels.js';
import type { Family, Whitening } from '../patterns.js';
import type { CameraSpec } from '../spec.js';
import { mergeRepeats } from '../whitening/merge-repeats.js';
import { tighten } from '../whitening/tighten.js';
import { hadamardPatterns } from './hadamard-patterns.js';
import { placesOf, resolveOrder, sortFrequencies, sortGrid, squaredFrequency } from './order.js';
import { solveCorners, walshAxis } from './walsh-basis.js';

/** Sorts by the whole numbers slope·v + first, with the two that `lineOf` gives for each u. */
function sortLines(spec: CameraSpec, lineOf: (u: number) => [number, number]): Int32Array {
  return sortGrid(spec, (keys, scope) => {
    const [vs, row] = [0, 1].map(() => scope.copy('f64', firstIndices(spec.width)));
    for (let u = 0; u < spec.height; u++) {
      const [slope, first] = lineOf(u);
      affine(row, slope, vs, first);
      keys.set(row, u * spec.width);
    }
  });
}

/** Each gives the first `count` indices u·width + v. Those of 'natural' are numbered naturally. */
const ORDERS: Record<string, (spec: CameraSpec) => Int32Array> = {
  'variable-density': (spec) =>
    sortFrequencies(spec, {
      down: (u) => squaredFrequency(u, spec.height, spec.width),
      along: (v) => squaredFrequency(v, spec.width, spec.height),
      drawn: true,
    }),
  natural: ({ count }) => firstIndices(count),
  sequency: ({ width, count }) =>
    firstIndices(count).map((k) =>
      Math.floor(k / width) % 2 ? k + width - 1 - 2 * (k % width) : k,
    ),
  // Sorted from the far corner, so that u falls along each diagonal.
  'zig-zag': (spec) =>
    sortLines(spec, (u) => [-1, spec.width + spec.height - u]).map(
      (k) => spec.width * spec.height - 1 - k,
    ),
  'cake-cutting': (spec) => sortLines(spec, (u) => [u + 1, u + 1]),
};

/** A capture that has every coefficient is solved directly, however weakly it sees some details. */
function solveComplete(
  { width, height }: CameraSpec,
  rows: Int32Array,
  columns: Int32Array,
  stride: number,
): Whitening {
  const { distinct, average } = mergeRepeats(rows, stride * height);
  const placeOf = (index: number): number => Math.floor(index / stride) * width + (index % stride);
  const size = width * height;
  return {
    A: { rows: size, cols: size, orthonormalRows: true, norm: 1, ...IDENTITY },
    convert(coefficients) {
      const table = new Float64Array(size);
      average(coefficients).forEach((value, k) => (table[placeOf(distinct[k])] = value));
      const solved = solveCorners(table, width, height);
      return table.map((_, pixel) => solved[placeOf(columns[pixel])]);
    },
  };
}

export const walsh: Family = {
  options: ['order', 'numbering', 'seed'],

  resolve(options, pixels) {
    const resolved = resolveOrder(options, pixels, Object.keys(ORDERS));
    const { numbering } = options;
    if (typeof resolved.order !== 'string') {
      return {
        ...resolved,
        numbering: checkChoice('numbering', numbering ?? 'sequency', [
          'sequency',
          'natural',
        ] as const),
      };
    }
    if (numbering !== undefined)
      throw new ArgumentTypeError(
        'numbering',
        'none unless order is a list of indices',
        `'${numbering}'`,
      );
    return resolved;
  },

  patterns(spec) {
    const { width, height, order } = spec;
    const listed = typeof order !== 'string';
    const indices = listed ? (order as Int32Array) : ORDERS[order](spec);
    const [along, down] = [width, height].map(walshAxis);
    const numbering = order === 'natural' ? order : (spec.numbering ?? 'sequency');
    const startOf = (row: number): number => row * along.order;
    const rows = placesOf(down[numbering].map(startOf), along[numbering], indices);
    const columns = placesOf(down.natural.map(startOf), along.natural);
    const patterns = hadamardPatterns(
      { order: along.order * down.order, core: 1, rows, columns },
      listed,
    );
    return {
      ...patterns,
      whiten(scope, request) {
        const whitening = patterns.whiten(scope, request);
        const { A } = whitening;
        if (A.orthonormalRows) return whitening;
        return A.rows === A.cols && !request.noiseShare
          ? solveComplete(spec, request.kept?.map((k) => rows[k]) ?? rows, columns, along.order)
          : tighten(scope, whitening, A.cols / (along.order * down.order));
      },
    };
  },
};
