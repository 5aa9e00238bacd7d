import { checkFinite } from '../../core/check-arrays.js';
import { checkList } from '../../core/check.js';
import { ArgumentRangeError } from '../../core/errors.js';
import { checkLimit, LIMITS } from '../../core/limits.js';
import { Random } from '../../core/random.js';
import type { Matrix, Numbers, Raster, Size } from '../../core/types.js';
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

function copyPatch(
  out: Float32Array,
  width: number,
  pixels: Numbers,
  corner: number,
  stride: number,
): void {
  for (let at = 0, start = corner; at < out.length; start += stride)
    for (let x = 0; x < width; x++) out[at++] = pixels[start + x];
}

/** Patches from different random places in the pictures, one a row. */
export function samplePatches(
  images: readonly Raster<Numbers>[],
  { width, height }: Size,
  wanted: number,
  seed: number,
): Matrix<Float32Array> {
  const rule = { least: 1, expected: 'an array of pictures' };
  const counts = checkList('images', images, rule).map((image, index) => {
    const name = `images[${index}]`;
    checkFinite(`${name}.data`, checkGrey(name, image).data);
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

  const data = new Float32Array(rows * cols);
  let [index, passed] = [0, 0];
  choosePlaces(total, wanted, new Random(seed)).forEach((place, row) => {
    while (place >= passed + counts[index]) passed += counts[index++];
    const { width: stride, data: pixels } = images[index];
    const across = stride - width + 1;
    const corner = Math.floor((place - passed) / across) * stride + ((place - passed) % across);
    copyPatch(data.subarray(row * cols, (row + 1) * cols), width, pixels, corner, stride);
  });
  return { rows, cols, data };
}
