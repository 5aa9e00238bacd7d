import { checkList } from '../../core/check.js';
import { ArgumentRangeError } from '../../core/errors.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import { Random } from '../../linalg/random.js';
import type { Matrix, Numbers, Raster, Size } from '../../core/types.js';
import type { Pixels } from '../../wasm/array.js';
import { cutPatches } from '../../wasm/kernels.js';
import { withScope, type Scope } from '../../wasm/scope.js';
import { checkGrey } from '../dictionary.js';

/** `wanted` different integers below `total`, in order, by Floyd's method; or all of them. */
function choosePlaces(total: number, wanted: number, random: Random): Float64Array {
  const chosen = new Set<number>();
  for (let last = Math.max(0, total - wanted); last < total; last++) {
    const place = Math.floor(random.uniform() * (last + 1));
    chosen.add(chosen.has(place) ? last : place);
  }
  return Float64Array.from(chosen).sort();
}

/** Patches from different random places in the pictures, one a row. */
export function samplePatches(
  scope: Scope,
  images: readonly Raster<Numbers>[],
  { width, height }: Size,
  wanted: number,
  seed: number,
): Matrix<Pixels> {
  const rule = { least: 1, expected: 'an array of pictures' };
  const counts = checkList('images', images, rule).map((image, index) => {
    const name = `images[${index}]`;
    checkGrey(name, image);
    if (image.width < width || image.height < height) {
      const expected = `a picture that holds a patch of ${width}x${height}`;
      throw new ArgumentRangeError(name, expected, `${image.width}x${image.height}`);
    }
    return (image.width - width + 1) * (image.height - height + 1);
  });
  const total = counts.reduce((sum, count) => sum + count);
  const [rows, cols] = [Math.min(total, wanted), width * height];
  checkLimit('patches', rows * cols, LIMITS.values, 'pixels in all');
  const large = `patches, where each has over ${LIMITS.atoms} pixels`;
  checkLimit('patches', Math.min(rows, cols), LIMITS.atoms, large);

  const data = scope.allocate('f32', rows * cols);
  const places = choosePlaces(total, wanted, new Random(seed));
  let [row, passed] = [0, 0];
  images.forEach((image, index) => {
    const [out, across] = [data.subarray(row * cols), image.width - width + 1];
    const corners: number[] = [];
    for (; row < rows && places[row] < passed + counts[index]; row++) {
      const place = places[row] - passed;
      corners.push(Math.floor(place / across) * image.width + (place % across));
    }
    passed += counts[index];
    withScope((scratch) => {
      const pixels = scratch.input(`images[${index}].data`, 'f32', image.data);
      cutPatches(scratch.copy('i32', corners), out, pixels, image.width, width, height);
    });
  });
  return { rows, cols, data };
}
