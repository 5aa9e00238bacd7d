import { bytes, storeUpTo } from '../wasm/simd';
import { Ptr } from '../wasm/types';

/**
 * Gives each place in a band the index of the place above it, in a band that starts at index `first`
 * and is 2^`shift` times as coarse. Both lie in a plane that is `stride` wide.
 */
export function fillParents(
  band: Ptr<i32>,
  stride: i32,
  width: i32,
  height: i32,
  first: i32,
  widthAbove: i32,
  heightAbove: i32,
  shift: i32,
): void {
  const end = bytes<i32>(width);
  const last = i32x4.splat(widthAbove - 1);
  for (let y = 0; y < height; y++, band += bytes<i32>(stride)) {
    const start = i32x4.splat(first + min(y >> shift, heightAbove - 1) * stride);
    let x = i32x4(0, 1, 2, 3);
    for (let at: usize = 0; at < end; at += 16, x = i32x4.add(x, i32x4.splat(4)))
      storeUpTo(band + at, end - at, i32x4.add(start, i32x4.min_s(i32x4.shr_u(x, shift), last)));
  }
}
