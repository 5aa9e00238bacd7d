// Block-wise sensing: the patterns of a camera the size of one tile, shown on every tile.
import { checkMatrix, checkSize } from '../../core/check-arrays.js';
import { checkInteger, checkOptions } from '../../core/check.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import type { Matrix, Precision, Size } from '../../core/types.js';
import { allocateMatrix, rowOf } from '../../linalg/block.js';
import type { Floats } from '../../wasm/array.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { resolveCount } from '../families/count.js';
import type { Family, Rows } from '../patterns.js';
import { bindTiles, tileAt, tileCount, tilingOf, type Tiling } from './tiling.js';
import { whitenTiles } from './whitening.js';

function checkBlock(blockSize: number | Size | undefined): Size {
  if (typeof blockSize !== 'object') {
    const side = checkInteger('blockSize', blockSize, { min: 1 });
    return checkBlock({ width: side, height: side });
  }
  const { width, height } = checkOptions(blockSize, ['width', 'height'], 'blockSize');
  checkSize(width, height, 'blockSize.');
  return { width, height };
}

/** Copies the top-left corner of a block's pattern into rows of `stride` values. */
function copyCorner(
  to: Float32Array | Float64Array,
  stride: number,
  pattern: Float32Array,
  block: Size,
  corner: Size,
): void {
  for (let y = 0; y < corner.height; y++)
    to.set(pattern.subarray(y * block.width, y * block.width + corner.width), y * stride);
}

interface TiledRows extends Rows {
  /** The patterns of each group, cut to its shape. */
  matrices(scope: Scope, precision: Precision): Matrix<Floats>[];
}

function tiledRows(tiling: Tiling, writeBlock: Rows['write']): TiledRows {
  const { picture, block, tiles, groups } = tiling;
  const patternOf = (row: number): Float32Array =>
    withScope((scope) => {
      const pattern = scope.allocate('f32', block.width * block.height);
      writeBlock(pattern, row);
      return pattern.read();
    });
  const matrices = (scope: Scope, precision: Precision): Matrix<Floats>[] =>
    scope.resident([rows, precision], (owner) => {
      const cut = groups.map(({ patterns, width, height }) =>
        allocateMatrix(owner, precision, patterns, width * height),
      );
      for (let row = 0; row < groups[0].patterns; row++) {
        const pattern = patternOf(row);
        groups.forEach((group, g) => {
          if (row < group.patterns)
            copyCorner(rowOf(cut[g], row).view(), group.width, pattern, block, group);
        });
      }
      return cut;
    });
  const rows: TiledRows = {
    matrices,
    bind: (scope, precision) => bindTiles(scope, precision, tiling, matrices(scope, precision)),
    write(out, k) {
      const [tile, pattern] = [tileAt(tiling, k % tiles), patternOf(Math.floor(k / tiles))];
      copyCorner(out.fill(0).subarray(tile.start).view(), picture.width, pattern, block, tile);
    },
  };
  return rows;
}

/** The block-wise form of a family. */
export function blockwise(family: Family): Family {
  return {
    options: family.options,

    peak: (spec) => family.peak?.({ ...spec, ...(spec.blockSize as Size) }) ?? 1,

    resolve(options, pixels) {
      const { masks } = options;
      const block = checkBlock(options.blockSize);
      const [tiles, area] = [tileCount(options, block), block.width * block.height];
      const available = tiles * (masks ? checkMatrix('masks', masks).rows : area);
      const count = resolveCount(options, pixels, available, masks !== undefined);
      const each = Math.ceil(count / tiles);
      checkLimit("one tile's masks", each * area, LIMITS.values, 'values');
      return {
        ...family.resolve({ ...options, ...block, rate: undefined, count: each }, area),
        count,
        blockSize: block,
      };
    },

    patterns(spec) {
      const { width, height, count } = spec;
      const block = spec.blockSize as Size;
      const tiling = tilingOf({ width, height }, block, count);
      const tile = family.patterns({ ...spec, ...block, count: Math.ceil(count / tiling.tiles) });
      const rows = tiledRows(tiling, tile.write);
      const support = tiledRows(tiling, (out) => out.fill(1));
      return {
        ...rows,
        exactStep: tile.exactStep === 0 ? 0 : undefined,
        support: { ...support, period: tiling.tiles },
        whiten: (scope, request) =>
          whitenTiles(scope, tiling, rows.matrices(scope, 'f32'), request),
      };
    },
  };
}
