// A picture cut into tiles, row by row. Those at the right and bottom edges may be cut short.
// Pattern k is row ⌊k/tiles⌋ of one matrix, shown on tile k mod tiles.
import type { Matrix, Precision, Size } from '../../core/types.js';
import { matrixProduct } from '../../linalg/product.js';
import type { BoundOperator } from '../../operators/operator.js';
import type { Floats } from '../../wasm/array.js';
import { gather, scatterAdd } from '../../wasm/kernels.js';
import type { Scope } from '../../wasm/scope.js';

/** The tiles that have one shape and one number of patterns. */
export interface TileGroup extends Size {
  patterns: number;
  tiles: number[];
}

export interface Tiling {
  picture: Size;
  block: Size;
  tiles: number;
  groups: TileGroup[];
}

export function tileCount(picture: Size, block: Size): number {
  return Math.ceil(picture.width / block.width) * Math.ceil(picture.height / block.height);
}

/** A tile's shape, and the index of its first pixel. */
export function tileAt(
  { picture, block }: Pick<Tiling, 'picture' | 'block'>,
  tile: number,
): Size & { start: number } {
  const across = Math.ceil(picture.width / block.width);
  const [x, y] = [(tile % across) * block.width, Math.floor(tile / across) * block.height];
  return {
    start: y * picture.width + x,
    width: Math.min(block.width, picture.width - x),
    height: Math.min(block.height, picture.height - y),
  };
}

export function tilingOf(picture: Size, block: Size, count: number): Tiling {
  const tiles = tileCount(picture, block);
  const groups = new Map<number, TileGroup>();
  for (let tile = 0; tile < Math.min(tiles, count); tile++) {
    const { width, height } = tileAt({ picture, block }, tile);
    const patterns = Math.ceil((count - tile) / tiles);
    const key = 4 * patterns + 2 * Number(width < block.width) + Number(height < block.height);
    if (!groups.has(key)) groups.set(key, { width, height, patterns, tiles: [] });
    groups.get(key)?.tiles.push(tile);
  }
  return { picture, block, tiles, groups: [...groups.values()] };
}

/** The pixels of each tile in turn, group by group. */
function pixelsByTile(tiling: Tiling): Int32Array {
  const { width, height } = tiling.picture;
  const pixels = new Int32Array(width * height);
  let next = 0;
  for (const group of tiling.groups) {
    for (const tile of group.tiles) {
      const { start } = tileAt(tiling, tile);
      for (let y = 0; y < group.height; y++)
        for (let x = 0; x < group.width; x++) pixels[next++] = start + y * width + x;
    }
  }
  return pixels.subarray(0, next);
}

/** Where each tile's rows go when they are dealt out one a tile, for each tile in turn, group by group. */
export function rowPlaces({ groups }: Tiling, rowCounts: number[]): Int32Array {
  let total = 0;
  const tiles = groups
    .flatMap((group, g) =>
      group.tiles.map((tile) => ({
        tile,
        start: (total += rowCounts[g]) - rowCounts[g],
        rows: rowCounts[g],
      })),
    )
    .sort((a, b) => a.tile - b.tile);
  const places = new Int32Array(total);
  for (let row = 0, next = 0; next < total; row++)
    for (const { start, rows } of tiles) if (row < rows) places[start + row] = next++;
  return places;
}

/** Applies each group's matrix to all its tiles, as one product. */
export function bindTiles(
  scope: Scope,
  precision: Precision,
  tiling: Tiling,
  matrices: Matrix<Floats>[],
): BoundOperator {
  const pixels = scope.resident([tiling], (owner) => owner.copy('i32', pixelsByTile(tiling)));
  const rowCounts = matrices.map(({ rows }) => rows);
  const places = scope.resident([tiling, ...rowCounts], (owner) =>
    owner.copy('i32', rowPlaces(tiling, rowCounts)),
  );
  const [tiles, readings] = [pixels, places].map(({ length }) => scope.allocate(precision, length));
  let [pixel, reading] = [0, 0];
  const products = matrices.map((M, g) => {
    const rows = tiling.groups[g].tiles.length;
    return {
      M,
      X: { rows, cols: M.cols, data: tiles.subarray(pixel, (pixel += rows * M.cols)) },
      Y: { rows, cols: M.rows, data: readings.subarray(reading, (reading += rows * M.rows)) },
    };
  });
  return {
    rows: places.length,
    cols: tiling.picture.width * tiling.picture.height,
    apply(out, x) {
      gather(tiles, x, pixels);
      for (const { M, X, Y } of products) matrixProduct(Y, X, M, { transposeB: true });
      scatterAdd(readings, places, out.fill(0));
    },
    adjoint(out, y) {
      gather(readings, y, places);
      for (const { M, X, Y } of products) matrixProduct(X, Y, M);
      scatterAdd(tiles, pixels, out.fill(0));
    },
  };
}
