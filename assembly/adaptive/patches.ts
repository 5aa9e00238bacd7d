// Patches of a picture, one after another. `corners` has the index of each one's top-left pixel.
import { bytes, get, loadUpTo, storeUpTo } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';


@inline
function movePatches(
  corners: usize,
  patches: usize,
  image: usize,
  width: i32,
  patchWidth: i32,
  patchHeight: i32,
  count: i32,
  back: bool,
): void {
  const line = bytes<f32>(patchWidth);
  for (let i = 0; i < count; i++) {
    let pixels = image + bytes<f32>(get<i32>(corners, i));
    for (let row = 0; row < patchHeight; row++, pixels += bytes<f32>(width), patches += line) {
      let at: usize = 0;
      for (; at + 16 <= line; at += 16) {
        const value = v128.load(pixels + at);
        if (back) v128.store(pixels + at, f32x4.add(value, v128.load(patches + at)));
        else v128.store(patches + at, value);
      }
      for (; at < line; at += 4) {
        const value = load<f32>(pixels + at);
        if (back) store<f32>(pixels + at, value + load<f32>(patches + at));
        else store<f32>(patches + at, value);
      }
    }
  }
}

export function cutPatches(
  corners: Ptr<i32>,
  patches: Ptr<f32>,
  image: Ptr<f32>,
  width: i32,
  patchWidth: i32,
  patchHeight: i32,
  count: Length,
): void {
  movePatches(corners, patches, image, width, patchWidth, patchHeight, count, false);
}

/** The adjoint: adds each patch to the pixels in its place. */
export function addPatches(
  corners: Ptr<i32>,
  patches: Ptr<f32>,
  image: Ptr<f32>,
  width: i32,
  patchWidth: i32,
  patchHeight: i32,
  count: Length,
): void {
  movePatches(corners, patches, image, width, patchWidth, patchHeight, count, true);
}

/** Halves the columns from `left` up to `right`, in every row of a picture. */
export function halveColumns(
  image: Ptr<f32>,
  width: i32,
  left: i32,
  right: i32,
  length: Length,
): void {
  const end = bytes<f32>(right);
  for (const stop = image + bytes<f32>(length); image < stop; image += bytes<f32>(width))
    for (let at = bytes<f32>(left); at < end; at += 16)
      storeUpTo(image + at, end - at, f32x4.mul(loadUpTo(image + at, end - at), f32x4.splat(0.5)));
}
