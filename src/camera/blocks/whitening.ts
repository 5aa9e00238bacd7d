// Whitens block-wise masks once for each group of tiles. A lost reading is an unknown of its own tile.
import { firstIndices } from '../../core/indices.js';
import { meanOf } from '../../core/statistics.js';
import type { Matrix } from '../../core/types.js';
import { allocateMatrix, rowOf, sumRows } from '../../linalg/block.js';
import { norm } from '../../linalg/vector.js';
import type { Floats } from '../../wasm/array.js';
import { affine, combine } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import type { Whitening, WhiteningRequest } from '../patterns.js';
import { blindTo, type Unknowns } from '../whitening/blind.js';
import { whitenDense } from '../whitening/dense.js';
import { scaled } from '../whitening/scaled.js';
import { bindTiles, rowPlaces, type Tiling } from './tiling.js';

/**
 * The patterns plus their `light`, less the `share` of their mean by which it outweighs the rest. The
 * mean of masks of light would swamp the whitening, but it cannot go: it holds the tile's brightness.
 */
function balance(
  owner: Scope,
  patterns: Matrix<Floats>,
  light: number,
): { E: Matrix<Floats>; share: number } {
  const { rows, cols } = patterns;
  const E = allocateMatrix(owner, 'f32', rows, cols);
  affine(E.data, 1, patterns.data, light);
  const mean = sumRows(owner.allocate('f32', cols), E, 1 / rows);
  const common = rows * norm(mean) ** 2;
  const usual = (norm(E.data) ** 2 - common) / Math.min(rows - 1, cols);
  const share = rows > 1 && usual > 1e-6 * common ? Math.max(0, 1 - Math.sqrt(usual / common)) : 0;
  for (let row = 0; row < rows; row++) combine(rowOf(E, row), 1, rowOf(E, row), -share, mean);
  return { E, share };
}

/** `matrices` holds the patterns of each group, and must be resident. */
export function whitenTiles(
  scope: Scope,
  tiling: Tiling,
  matrices: Matrix<Floats>[],
  { kept, light, noiseShare }: WhiteningRequest,
): Whitening {
  const groups = matrices.map((patterns) => {
    const { E, share } = scope.resident([patterns, light], (owner) =>
      balance(owner, patterns, light),
    );
    const { convert, entries } = whitenDense(scope, E, {
      kept: undefined,
      shifted: false,
      noiseShare,
    });
    return {
      matrix: entries(),
      convert: (values: Float64Array) =>
        convert(share === 0 ? values : scaled(values, 1, -share * meanOf(values))),
    };
  });
  const A = {
    ...bindTiles(
      scope,
      'f32',
      tiling,
      groups.map(({ matrix }) => matrix),
    ),
    norm: 1,
  };
  const places = rowPlaces(
    tiling,
    groups.map(({ matrix }) => matrix.rows),
  );

  // For each pattern, its place among the coefficients, or −1 if it was lost.
  const count = tiling.groups.reduce(
    (total, group) => total + group.patterns * group.tiles.length,
    0,
  );
  const source = kept ? new Int32Array(count).fill(-1) : firstIndices(count);
  kept?.forEach((k, place) => (source[k] = place));
  let next = 0;
  const tiles = tiling.groups.flatMap(({ tiles: members, patterns }, g) =>
    members.map((tile) => {
      const sources = new Int32Array(patterns);
      for (let row = 0; row < patterns; row++) sources[row] = source[row * tiling.tiles + tile];
      const rows = places.subarray(next, (next += groups[g].matrix.rows));
      return { convert: groups[g].convert, rows, sources };
    }),
  );

  const unknowns = tiles.flatMap(({ rows, sources, convert }): Unknowns[] => {
    if (!sources.includes(-1)) return [];
    const lost = [...sources.keys()].filter((row) => sources[row] < 0);
    const directions = lost.map((row) =>
      convert(new Float64Array(sources.length).fill(1, row, row + 1)),
    );
    return [{ rows, directions }];
  });
  function convertTiles(coefficients: Float64Array): Float64Array {
    const y = new Float64Array(A.rows);
    for (const { rows, sources, convert } of tiles) {
      // A lost value is filled in with the tile's mean, which leaves less for rounding to spoil.
      let [total, present] = [0, 0];
      for (const place of kept ? sources : []) {
        if (place < 0) continue;
        total += coefficients[place];
        present++;
      }
      const values = new Float64Array(sources.length);
      for (let row = 0; row < values.length; row++)
        values[row] = sources[row] < 0 ? total / (present || 1) : coefficients[sources[row]];
      const whitened = convert(values);
      for (let row = 0; row < rows.length; row++) y[rows[row]] = whitened[row];
    }
    return y;
  }
  return blindTo(scope, { A, convert: convertTiles }, unknowns);
}
