// Orders of the coefficients of a transform, which lie on the picture's own grid.
import { checkIndices } from '../../core/check-arrays.js';
import { checkChoice } from '../../core/check.js';
import { checkSeed } from '../../linalg/random.js';
import type { Size } from '../../core/types.js';
import type { Ints, WasmArray } from '../../wasm/array.js';
import { countUp, frequencyKeys, placeInGrid, sortByDigit } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import type { CameraOptions, CameraSpec, OrderName } from '../spec.js';
import { resolveCount } from './count.js';
import { streamOf } from './draws.js';

/** The `order`, `count` and `seed` of a spec. The first of the `names` is the default. */
export function resolveOrder(
  options: CameraOptions,
  pixels: number,
  names: readonly string[],
): Pick<CameraSpec, 'order' | 'count' | 'seed'> {
  const { order = names[0] } = options;
  const seed = checkSeed(options.seed);
  if (typeof order === 'string') {
    const name = checkChoice('order', order, names as OrderName[]);
    return { order: name, count: resolveCount(options, pixels, pixels), seed };
  }
  const list = checkIndices('order', order, pixels);
  const count = resolveCount(options, pixels, list.length, true);
  return { order: list.slice(0, count), count, seed };
}

/**
 * The first `count` indices row·width + column, by rising key, and then by rising index. The keys
 * that `write` gives must not be negative.
 */
export function sortGrid(
  { width, height, count }: Size & { count: number },
  write: (keys: WasmArray<'f32'>, scope: Scope) => void,
): Int32Array {
  return withScope((scope) => {
    const keys = scope.allocate('f32', width * height);
    write(keys, scope);
    const bits = keys.length < 1024 ? 8 : 11;
    const starts = scope.allocate('i32', 1 << bits);
    let [order, sorted] = [0, 1].map(() => scope.allocate('i32', keys.length));
    countUp(order);
    function sortBy(shift: number): number {
      [order, sorted] = [sorted, order];
      return sortByDigit(sorted, order, keys, shift, starts, starts.length, count);
    }
    // Such keys sort as their bits do. The leading digit tells which can be among the first.
    const size = sortBy(31 - bits);
    [order, sorted] = [order.subarray(0, size), sorted.subarray(0, size)];
    for (let shift = 0; shift < 31; shift += bits) sortBy(shift);
    return order.subarray(0, count).read();
  });
}

interface Frequencies {
  /** The squared frequency of a place is the sum of these, for its row and its column. */
  down: (row: number) => number;
  along: (column: number) => number;
  /** Whether to draw at random, and a frequency the sooner the lower it is. */
  drawn: boolean;
  /** How many places of a row take part, if not all. The others come last. */
  lengthOf?: (row: number) => number;
}

/** `sortGrid` by frequency. */
export function sortFrequencies(
  spec: Pick<CameraSpec, 'width' | 'height' | 'count' | 'seed'>,
  { down, along, drawn, lengthOf }: Frequencies,
): Int32Array {
  const { width, height, seed } = spec;
  return sortGrid(spec, (keys, scope) => {
    const stream = streamOf(scope, seed);
    const squares = scope.copy(
      'f64',
      Array.from({ length: width }, (_, column) => along(column)),
    );
    keys.fill(Infinity);
    for (let row = 0; row < height; row++) {
      const some = keys.subarray(row * width, row * width + (lengthOf?.(row) ?? width));
      frequencyKeys(some, down(row), squares, drawn, stream);
    }
  });
}

/** The square of so many half-cycles along a side, counted as if the picture were square. */
export function squaredFrequency(halfCycles: number, side: number, otherSide: number): number {
  return (halfCycles * halfCycles * otherSide) / side;
}

/** down[row] + along[column] for each index row·width + column; for all of them if left out. */
export function placesOf(
  down: Int32Array,
  along: Int32Array,
  indices?: Int32Array | Ints,
): Int32Array {
  return withScope((scope) => {
    const places = scope.allocate('i32', indices?.length ?? down.length * along.length);
    if (indices) places.set(indices);
    else countUp(places);
    placeInGrid(places, along.length, scope.copy('i32', down), scope.copy('i32', along));
    return places.read();
  });
}
