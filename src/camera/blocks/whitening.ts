// Whitens block-wise masks once for each group of tiles. A lost reading is an unknown of its own tile.
import { meanOf } from '../../core/statistics.js';
import type { Matrix } from '../../core/types.js';
import { allocateMatrix, rowOf } from '../../linalg/block.js';
import { norm } from '../../linalg/vector.js';
import { bindMatrix } from '../../operators/dense.js';
import type { Floats } from '../../wasm/array.js';
import { affine, combine } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';
import { blindTo, type Unknowns } from '../blind.js';
import { whitenDense } from '../dense-whitening.js';
import type { Whitening, WhiteningRequest } from '../patterns.js';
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
  const mean = owner.allocate('f32', cols);
  bindMatrix(E).adjoint(mean, owner.allocate('f32', rows).fill(1 / rows));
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
      convert: (values: Float64Array): Float64Array => {
        const centre = share * meanOf(values);
        return convert(values.map((value) => value - centre));
      },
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
  const source = new Int32Array(count).map((_, k) => (kept ? -1 : k));
  kept?.forEach((k, place) => (source[k] = place));
  let next = 0;
  const tiles = tiling.groups.flatMap(({ tiles: members, patterns }, g) =>
    members.map((tile) => ({
      ...groups[g],
      rows: places.subarray(next, (next += groups[g].matrix.rows)),
      sources: new Int32Array(patterns).map((_, row) => source[row * tiling.tiles + tile]),
    })),
  );

  const unknowns = tiles.flatMap(({ rows, sources, convert }): Unknowns[] => {
    const lost = [...sources.keys()].filter((row) => sources[row] < 0);
    const directions = lost.map((row) =>
      convert(new Float64Array(sources.length).fill(1, row, row + 1)),
    );
    return lost.length === 0 ? [] : [{ rows, directions }];
  });
  function convertTiles(coefficients: Float64Array): Float64Array {
    const y = new Float64Array(A.rows);
    for (const { rows, sources, convert } of tiles) {
      // A lost value is filled in with the tile's mean, which leaves less for rounding to spoil.
      const values = Float64Array.from(sources, (place) => (place < 0 ? NaN : coefficients[place]));
      const filler = kept ? meanOf(values.filter((value) => !Number.isNaN(value))) : 0;
      convert(values.map((value) => (Number.isNaN(value) ? filler : value))).forEach(
        (value, row) => (y[rows[row]] = value),
      );
    }
    return y;
  }
  return blindTo(scope, { A, convert: convertTiles }, unknowns);
}
