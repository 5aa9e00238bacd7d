// A convolution with its pooling, and what turns its gradients into matrix products. A picture is
// stored pixel by pixel, with each pixel's channels side by side.
import { bytes, get, loadUpTo, mulAdd, storeUpTo } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';


@inline
function movePatches(
  pictures: usize,
  patches: usize,
  width: i32,
  height: i32,
  channels: i32,
  size: i32,
  length: i32,
  back: bool,
): void {
  const reach = size >> 1;
  const pixel = bytes<f32>(channels);
  const line = pixel * width;
  const patchLine = pixel * size;
  for (const stop = pictures + bytes<f32>(length); pictures < stop; pictures += line * height) {
    for (let y = 0; y < height; y++) {
      const top = max(0, y - reach);
      const lines = min(height, y + reach + 1) - top;
      for (let x = 0; x < width; x++) {
        const left = max(0, x - reach);
        const run = pixel * (min(width, x + reach + 1) - left);
        let inPicture = pictures + line * top + pixel * left;
        let inPatch = patches + patchLine * (top - y + reach) + pixel * (left - x + reach);
        for (let i = 0; i < lines; i++) {
          for (let at: usize = 0; at < run; at += 16) {
            const value = loadUpTo(inPicture + at, run - at);
            if (back) {
              const total = f32x4.add(value, loadUpTo(inPatch + at, run - at));
              storeUpTo(inPicture + at, run - at, total);
            } else {
              storeUpTo(inPatch + at, run - at, value);
            }
          }
          inPicture += line;
          inPatch += patchLine;
        }
        patches += patchLine * size;
      }
    }
  }
}

/** Copies the size x size patch around each pixel into a row. Places past the edge are left alone. */
export function copyPixelPatches(
  pictures: Ptr<f32>,
  patches: Ptr<f32>,
  width: i32,
  height: i32,
  channels: i32,
  size: i32,
  length: Length,
): void {
  movePatches(pictures, patches, width, height, channels, size, length, false);
}

/** The adjoint: adds each patch to the pixels that it came from. */
export function addPixelPatches(
  pictures: Ptr<f32>,
  patches: Ptr<f32>,
  width: i32,
  height: i32,
  channels: i32,
  size: i32,
  length: Length,
): void {
  movePatches(pictures, patches, width, height, channels, size, length, true);
}

/** Stores the rectified largest of four corners' responses, and the first corner that holds it. */
@inline
function poolCell(
  pooled: usize,
  winners: usize,
  bias: usize,
  left: usize,
  a: v128,
  b: v128,
  c: v128,
  d: v128,
): void {
  const upper = f32x4.pmax(a, b);
  const lower = f32x4.pmax(c, d);
  const isLower = f32x4.gt(lower, upper);
  const isRight = v128.bitselect(f32x4.gt(d, c), f32x4.gt(b, a), isLower);
  const input = f32x4.add(f32x4.pmax(upper, lower), loadUpTo(bias, left));
  storeUpTo(pooled, left, f32x4.pmax(input, f32x4.splat(0)));
  const corner = i32x4.neg(i32x4.add(isRight, i32x4.add(isLower, isLower)));
  storeUpTo(winners, left, f32x4.convert_i32x4_s(corner));
}

/**
 * Filters a picture, keeps the largest of each 2x2 cell, adds the bias and rectifies. `winners` gets
 * the corner, from 0 to 3; an odd side ends in narrower cells. `framed` is room for the picture
 * within a frame of `reach` zeros, and `taps` has the offset there, in bytes, for each row of
 * `weights`. Those rows are filled up to a multiple of eight filters.
 */
export function convolveAndPool(
  taps: Ptr<i32>,
  pooled: Ptr<f32>,
  winners: Ptr<f32>,
  picture: Ptr<f32>,
  framed: Ptr<f32>,
  weights: Ptr<f32>,
  bias: Ptr<f32>,
  width: i32,
  height: i32,
  channels: i32,
  reach: i32,
  filters: i32,
  depth: Length,
): void {
  const pixel = bytes<f32>(channels);
  const line = pixel * (width + 2 * reach);
  const end = bytes<f32>(filters);
  const step = (end + 31) & ~31;
  for (let y = 0; y < height; y++)
    memory.copy(
      framed + line * (y + reach) + pixel * reach,
      picture + pixel * width * y,
      pixel * width,
    );
  for (let y = 0; y < height; y += 2) {
    const down = y + 1 < height ? line : 0;
    for (let x = 0; x < width; x += 2, pooled += end, winners += end) {
      const right = x + 1 < width ? pixel : 0;
      const cell = framed + line * y + pixel * x;
      for (let at: usize = 0; at < end; at += 32) {
        let a0 = i32x4.splat(0);
        let a1 = a0,
          b0 = a0,
          b1 = a0,
          c0 = a0,
          c1 = a0,
          d0 = a0,
          d1 = a0;
        let row = weights + at;
        let tap = 0;
        do {
          const from = cell + get<usize>(taps, tap);
          const low = v128.load(row);
          const high = v128.load(row, 16);
          let value = v128.load32_splat(from);
          a0 = mulAdd<f32>(value, low, a0);
          a1 = mulAdd<f32>(value, high, a1);
          value = v128.load32_splat(from + right);
          b0 = mulAdd<f32>(value, low, b0);
          b1 = mulAdd<f32>(value, high, b1);
          value = v128.load32_splat(from + down);
          c0 = mulAdd<f32>(value, low, c0);
          c1 = mulAdd<f32>(value, high, c1);
          value = v128.load32_splat(from + down + right);
          d0 = mulAdd<f32>(value, low, d0);
          d1 = mulAdd<f32>(value, high, d1);
          row += step;
        } while (++tap < depth);
        poolCell(pooled + at, winners + at, bias + at, end - at, a0, b0, c0, d0);
        const next = at + 16;
        if (next < end)
          poolCell(pooled + next, winners + next, bias + next, end - next, a1, b1, c1, d1);
      }
    }
  }
}

/** The corners are written last to first, since at an odd edge a later one falls on an earlier. */
@inline
function unpoolCell(
  pooled: usize,
  winners: usize,
  cell: usize,
  right: usize,
  down: usize,
  left: usize,
): void {
  const value = loadUpTo(pooled, left);
  const corner = loadUpTo(winners, left);
  storeUpTo(cell + down + right, left, v128.and(value, f32x4.eq(corner, f32x4.splat(3))));
  storeUpTo(cell + down, left, v128.and(value, f32x4.eq(corner, f32x4.splat(2))));
  storeUpTo(cell + right, left, v128.and(value, f32x4.eq(corner, f32x4.splat(1))));
  storeUpTo(cell, left, v128.and(value, f32x4.eq(corner, f32x4.splat(0))));
}

/** Puts each pooled value in its winning corner, and zeros in the others. */
export function unpoolLargest(
  pooled: Ptr<f32>,
  winners: Ptr<f32>,
  pictures: Ptr<f32>,
  width: i32,
  height: i32,
  channels: i32,
  length: Length,
): void {
  const pixel = bytes<f32>(channels);
  const line = pixel * width;
  for (const stop = pooled + bytes<f32>(length); pooled < stop; pictures += line * height) {
    for (let y = 0; y < height; y += 2) {
      const down = y + 1 < height ? line : 0;
      for (let x = 0; x < width; x += 2, pooled += pixel, winners += pixel) {
        const right = x + 1 < width ? pixel : 0;
        const cell = pictures + line * y + pixel * x;
        for (let at: usize = 0; at < pixel; at += 16)
          unpoolCell(pooled + at, winners + at, cell + at, right, down, pixel - at);
      }
    }
  }
}
