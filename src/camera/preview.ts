// A small picture straight from a window of STOne readings, with one transform and no iteration.
import { checkInteger, checkNumber, checkOptions } from '../core/check.js';
import { ArgumentRangeError } from '../core/errors.js';
import type { Numbers, Raster } from '../core/types.js';
import { readResult } from '../linalg/boundary.js';
import { mean } from '../linalg/vector.js';
import { stoneSelection } from '../transforms/stone-selection.js';
import type { Ints } from '../wasm/array.js';
import { affine, gatherSigned, hadamardColumns, scatterSigned } from '../wasm/kernels.js';
import { withScope, type Scope } from '../wasm/scope.js';
import { opticsOf, type Camera } from './camera.js';
import type { StoneTables } from './families/stone-tables.js';
import { checkInBands, checkReadingCount } from './readings.js';
import { coefficientsIn, lightLeft } from './readout.js';

/** The options of {@link preview}. */
export interface PreviewOptions {
  /** The window's first pattern; 0 if left out. */
  start?: number;
  /** The preview's side, a power of 2. It takes size² patterns. The largest that fits if left out. */
  size?: number;
  /** As in `reconstruct`. */
  channels?: number;
  /** What the detector reads in the dark. */
  offset?: number;
}

function tablesOf(camera: Camera): StoneTables {
  const { spec, patterns } = opticsOf(camera);
  const { width, height } = spec;
  if (!patterns.stone || width !== height) {
    throw new ArgumentRangeError(
      'camera',
      "a square one with patterns: 'stone'",
      `${width}x${height} with '${spec.patterns}'`,
    );
  }
  return patterns.stone;
}

/** The leading base-4 digits of an index, which name its place in a transform of size x size. */
const shiftFor = (side: number, size: number): number => 2 * Math.log2(side / size);

/** The columns of the small STOne matrix that a window amounts to. */
function coarseColumns(pixelIndex: Int32Array, side: number, size: number): Int32Array {
  const [cell, shift] = [side / size, shiftFor(side, size)];
  const corners = new Int32Array(size * size).map(
    (_, i) => pixelIndex[(Math.floor(i / size) * side + (i % size)) * cell] >> shift,
  );
  for (let y = 0; y < side; y++) {
    const first = Math.floor(y / cell) * size;
    for (let x = 0; x < side; x++) {
      if (pixelIndex[y * side + x] >> shift === corners[first + (x >> (shift >> 1))]) continue;
      throw new ArgumentRangeError(
        'pixelIndex',
        `a nested table, with one run of indices in each ${cell}x${cell} square`,
        'another order',
      );
    }
  }
  return corners;
}

/** A camera's patterns as picks from the Hadamard matrix of a small picture. */
interface Coarse {
  rows: Ints;
  columns: Ints;
  /** For each pattern, the first of the longest run without a repeated row that ends with it. */
  runStarts: Int32Array;
}

function coarsen(
  owner: Scope,
  { pixelIndex, rowIndex }: StoneTables,
  side: number,
  size: number,
): Coarse {
  const shift = shiftFor(side, size);
  const [coarseRows, runStarts] = [0, 1].map(() => new Int32Array(rowIndex.length));
  const afterLast = new Int32Array(size * size);
  for (let k = 0, start = 0; k < rowIndex.length; k++) {
    const row = (coarseRows[k] = rowIndex[k] >> shift);
    runStarts[k] = start = Math.max(start, afterLast[row]);
    afterLast[row] = k + 1;
  }
  const { rows, columns } = stoneSelection(coarseRows, coarseColumns(pixelIndex, side, size));
  return {
    rows: owner.copy('i32', rows),
    columns: owner.copy('i32', columns),
    runStarts: owner.charge(runStarts, runStarts.byteLength),
  };
}

/**
 * The scene at size x size, in its own units, from any size² consecutive patterns of a STOne camera.
 *
 * @example
 * const frame = preview(camera, readings, { start: 5000, size: 32 });
 */
export function preview(camera: Camera, readings: Numbers, options: PreviewOptions = {}): Raster {
  const tables = tablesOf(camera);
  const { exposures } = opticsOf(camera);
  const { width: side, count, readingCount } = camera;
  const {
    start = 0,
    channels = 1,
    offset = 0,
  } = checkOptions(options, ['start', 'size', 'channels', 'offset']);
  checkReadingCount(camera, readings, channels);
  checkNumber('offset', offset);
  checkInteger('start', start, { min: 0, below: count });
  const largest = Math.min(side, 1 << ((31 - Math.clz32(count - start)) >> 1));
  const size = checkInteger('size', options.size ?? largest, { min: 1 });
  if (size > largest || (size & (size - 1)) !== 0) {
    throw new ArgumentRangeError(
      'size',
      `a power of 2 up to ${largest}, for ${count - start} patterns from the start`,
      String(size),
    );
  }
  // A coefficient holds the light of the whole scene, which is `side` times the mean plain one.
  const light = side * lightLeft(exposures);

  return withScope((scope) => {
    const area = size * size;
    const { rows, columns, runStarts } = scope.resident([tables, 'preview', size], (owner) =>
      coarsen(owner, tables, side, size),
    );
    if (runStarts[start + area - 1] > start) {
      throw new ArgumentRangeError(
        'rowIndex',
        `one row from each of ${area} equal runs, in patterns ${start} to ${start + area - 1}`,
        'another order',
      );
    }
    const [raw, table] = [exposures.length, 1].map((each) => scope.allocate('f64', each * area));
    const planes = scope.allocate('f64', channels * area);
    for (let channel = 0; channel < channels; channel++) {
      const first = channel * readingCount + start * exposures.length;
      checkInBands('f64', readings, first, raw.length, (band, at) =>
        affine(raw.subarray(at, at + band.length), 1, band, -offset),
      );
      const shown = coefficientsIn(scope, raw, exposures);
      const scale = 1 / (size * side);
      affine(shown, scale, shown, (-scale * mean(shown) * light) / (1 + light));
      // The window has every row once, so the transform's transpose is its inverse.
      scatterSigned(shown, rows.subarray(start, start + area), table);
      hadamardColumns(table, 1);
      gatherSigned(planes.part(channel, area), table, columns);
    }
    return {
      width: size,
      height: size,
      ...(channels > 1 && { channels }),
      data: readResult<Float32Array>(scope.copy('f32', planes)),
    };
  });
}
