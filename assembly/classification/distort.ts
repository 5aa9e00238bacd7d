import { bytes, loadUpTo, mulAdd, storeUpTo } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** Interpolates along a row at four places, given by the byte offsets of their left pixels. */
@inline
function alongRow(row: usize, offsets: v128, share: v128): v128 {
  let first = v128.load64_zero(row + i32x4.extract_lane(offsets, 0));
  first = v128.load64_lane(row + i32x4.extract_lane(offsets, 1), first, 1);
  let second = v128.load64_zero(row + i32x4.extract_lane(offsets, 2));
  second = v128.load64_lane(row + i32x4.extract_lane(offsets, 3), second, 1);
  const left = i32x4.shuffle(first, second, 0, 2, 4, 6);
  return mulAdd<f32>(share, f32x4.sub(i32x4.shuffle(first, second, 1, 3, 5, 7), left), left);
}

/** out[i] = the picture at (xs[i], ys[i]), bilinear, with its edge repeated. It is at least 2 x 2. */
export function distortPlane(
  out: Ptr<f32>,
  picture: Ptr<f32>,
  width: i32,
  height: i32,
  xs: Ptr<f32>,
  ys: Ptr<f32>,
  length: Length,
): void {
  const end = bytes<f32>(length);
  const zero = f32x4.splat(0);
  for (let at: usize = 0; at < end; at += 16) {
    const x = f32x4.pmin(
      f32x4.pmax(loadUpTo(xs + at, end - at), zero),
      f32x4.splat(<f32>(width - 1)),
    );
    const y = f32x4.pmin(
      f32x4.pmax(loadUpTo(ys + at, end - at), zero),
      f32x4.splat(<f32>(height - 1)),
    );
    const col = i32x4.min_s(i32x4.trunc_sat_f32x4_s(x), i32x4.splat(width - 2));
    const row = i32x4.min_s(i32x4.trunc_sat_f32x4_s(y), i32x4.splat(height - 2));
    const offsets = i32x4.shl(i32x4.add(i32x4.mul(row, i32x4.splat(width)), col), 2);
    const across = f32x4.sub(x, f32x4.convert_i32x4_s(col));
    const down = f32x4.sub(y, f32x4.convert_i32x4_s(row));
    const above = alongRow(picture, offsets, across);
    const below = alongRow(picture + bytes<f32>(width), offsets, across);
    storeUpTo(out + at, end - at, mulAdd<f32>(down, f32x4.sub(below, above), above));
  }
}
