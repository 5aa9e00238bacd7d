// Low-rank shrinkage of groups of similar 6x6 patches, four groups at a time.
//
// With Y a group's patches as rows, less their mean, B = τ(τI + Y·Yᵀ)⁻¹ has an eigenvalue near 1 for
// each direction of noise and near 0 for each of signal. S = B² sharpens that step, and S·Y
// is the noise. No singular values are needed.
import { bytes, get, loadUpTo, set, storeTransposed, storeUpTo } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';
import { entry, laneProduct, laneSweep, laneSymmetricProduct, ROW } from './lane-matrices';

const PATCH_PIXELS = 36;

/** τ is at least this share of a group's energy, which keeps the inverse within Float32. */
const LEAST_TAU: f32 = 1e-5;

const QUAD = memory.data(64, 16);

/** Columns 4 and 5 of two rows. */
@inline
function loadEnds(row: usize, stride: usize): v128 {
  return v128.load64_lane(row + stride + 16, v128.load64_zero(row + 16), 1);
}

/** Row k of Y from the four patches a, b, c, d: two rows of pixels make three blocks of four. */
@inline
function gatherPatches(to: usize, a: usize, b: usize, c: usize, d: usize, stride: usize): void {
  for (let pair: usize = 0; pair < 3; pair++) {
    const upper = pair * stride * 2;
    const lower = upper + stride;
    const at = to + 192 * pair;
    storeTransposed(
      at,
      16,
      v128.load(a + upper),
      v128.load(b + upper),
      v128.load(c + upper),
      v128.load(d + upper),
    );
    storeTransposed(
      at + 64,
      16,
      v128.load(a + lower),
      v128.load(b + lower),
      v128.load(c + lower),
      v128.load(d + lower),
    );
    storeTransposed(
      at + 128,
      16,
      loadEnds(a + upper, stride),
      loadEnds(b + upper, stride),
      loadEnds(c + upper, stride),
      loadEnds(d + upper, stride),
    );
  }
}

/** Weighs a row, and undoes its transposition in place: vector 4·block + lane is one patch's. */
@inline
function separateLanes(row: usize, weight: v128): void {
  for (let at = row; at < row + ROW; at += 64) {
    storeTransposed(
      at,
      16,
      f32x4.mul(weight, v128.load(at)),
      f32x4.mul(weight, v128.load(at, 16)),
      f32x4.mul(weight, v128.load(at, 32)),
      f32x4.mul(weight, v128.load(at, 48)),
    );
  }
}


@inline
function addPatch(patch: usize, stride: usize, from: usize): void {
  for (let pair: usize = 0; pair < 3; pair++) {
    const upper = patch + 2 * pair * stride;
    const lower = upper + stride;
    const at = from + 192 * pair;
    const ends = f32x4.add(loadEnds(upper, stride), v128.load(at, 128));
    v128.store(upper, f32x4.add(v128.load(upper), v128.load(at)));
    v128.store(lower, f32x4.add(v128.load(lower), v128.load(at, 64)));
    v128.store64_lane(upper + 16, ends, 0);
    v128.store64_lane(lower + 16, ends, 1);
  }
}

function removeMeanPatch(patches: usize, size: i32): void {
  const share = f32x4.splat(1 / <f32>size);
  for (let column = patches; column < patches + ROW; column += 32) {
    const end = column + ROW * size;
    let first = f32x4.splat(0);
    let second = first;
    for (let at = column; at < end; at += ROW) {
      first = f32x4.add(first, v128.load(at));
      second = f32x4.add(second, v128.load(at, 16));
    }
    first = f32x4.mul(first, share);
    second = f32x4.mul(second, share);
    for (let at = column; at < end; at += ROW) {
      v128.store(at, f32x4.sub(v128.load(at), first));
      v128.store(at, f32x4.sub(v128.load(at, 16), second), 16);
    }
  }
}

function trace(matrix: usize, size: i32): v128 {
  let total = f32x4.splat(0);
  for (let i = 0; i < size; i++) total = f32x4.add(total, v128.load(entry(matrix, i, i)));
  return total;
}


@inline
function addToDiagonal(matrix: usize, size: i32, value: v128): void {
  for (let i = 0; i < size; i++)
    v128.store(entry(matrix, i, i), f32x4.add(v128.load(entry(matrix, i, i)), value));
}

/** Scales a lower triangle, and mirrors it. */
function scaleSymmetric(matrix: usize, factor: v128, size: i32): void {
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      const value = f32x4.mul(factor, v128.load(entry(matrix, i, j)));
      v128.store(entry(matrix, i, j), value);
      v128.store(entry(matrix, j, i), value);
    }
  }
}

/**
 * Adds each group's noise, times the group's weight, to `noise`, and that weight to `weights` at each
 * patch's top-left pixel. `matches` lists those pixels, `size` to a group. `scratch` holds 432·size values.
 */
export function addGroupNoise(
  matches: Ptr<i32>,
  size: i32,
  picture: Ptr<f32>,
  width: i32,
  tau: f32,
  noise: Ptr<f32>,
  weights: Ptr<f32>,
  scratch: Ptr<f32>,
  length: Length,
): void {
  const stride = bytes<f32>(width);
  const patches = scratch;
  const inverse = patches + ROW * size;
  const filter = inverse + ROW * size;
  const last = length - size;

  for (let first = 0; first < length; first += 4 * size) {
    for (let k = 0; k < size; k++) {
      gatherPatches(
        entry(patches, k, 0),
        picture + 4 * get<i32>(matches, first + k),
        picture + 4 * get<i32>(matches, min(first + size, last) + k),
        picture + 4 * get<i32>(matches, min(first + 2 * size, last) + k),
        picture + 4 * get<i32>(matches, min(first + 3 * size, last) + k),
        stride,
      );
    }
    removeMeanPatch(patches, size);

    laneSymmetricProduct(inverse, patches, patches, size, PATCH_PIXELS);
    const ridge = f32x4.pmax(
      f32x4.splat(tau),
      f32x4.mul(trace(inverse, size), f32x4.splat(LEAST_TAU)),
    );
    addToDiagonal(inverse, size, ridge);
    laneSweep(inverse, size);
    scaleSymmetric(inverse, f32x4.neg(ridge), size);
    laneSymmetricProduct(filter, inverse, inverse, size, size);

    // size − tr S is the rank that the group keeps. A low one keeps little noise, and counts for more.
    const one = f32x4.splat(1);
    const rank = f32x4.sub(f32x4.splat(<f32>(size + 1)), trace(filter, size));
    const weight = f32x4.div(one, f32x4.sqrt(f32x4.pmax(one, rank)));
    v128.store(QUAD, weight);
    const removed = inverse;
    laneProduct(removed, filter, patches, size, PATCH_PIXELS);

    for (let k = 0; k < size; k++) {
      separateLanes(entry(removed, k, 0), weight);
      for (let lane = 0; lane < 4 && first + lane * size < length; lane++) {
        const pixel = get<i32>(matches, first + lane * size + k);
        addPatch(noise + 4 * pixel, stride, entry(removed, k, lane));
        set<f32>(weights, pixel, get<f32>(weights, pixel) + get<f32>(QUAD, lane));
      }
    }
  }
}

/** out[i] = the sum of six values of x, `step` apart and ending at i; those before x count as 0. */
export function sumOfSix(out: Ptr<f32>, x: Ptr<f32>, step: i32, length: Length): void {
  const gap = bytes<f32>(step);
  const end = bytes<f32>(length);
  const head = min(5 * step, length);
  for (let i = 0; i < head; i++) {
    let total: f32 = 0;
    for (let j = i; j >= 0; j -= step) total += get<f32>(x, j);
    set<f32>(out, i, total);
  }
  for (let at = bytes<f32>(head); at < end; at += 16) {
    const from = x + at;
    const near = f32x4.add(
      f32x4.add(loadUpTo(from, end - at), loadUpTo(from - gap, end - at)),
      loadUpTo(from - 2 * gap, end - at),
    );
    const far = f32x4.add(
      f32x4.add(v128.load(from - 3 * gap), v128.load(from - 4 * gap)),
      v128.load(from - 5 * gap),
    );
    storeUpTo(out + at, end - at, f32x4.add(near, far));
  }
}

/** noise = picture − noise/weights */
export function subtractMeanNoise(
  noise: Ptr<f32>,
  picture: Ptr<f32>,
  weights: Ptr<f32>,
  length: Length,
): void {
  const end = bytes<f32>(length);
  for (let at: usize = 0; at < end; at += 16) {
    const left = end - at;
    const mean = f32x4.div(loadUpTo(noise + at, left), loadUpTo(weights + at, left));
    storeUpTo(noise + at, left, f32x4.sub(loadUpTo(picture + at, left), mean));
  }
}
