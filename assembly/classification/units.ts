// What a layer's units do with their inputs. A matrix has a row for each example.
import { exp } from '../wasm/math';
import { bytes, get, loadUpTo, set, storeUpTo } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** x = max(floor, x + bias), where `bias` is one row. */
export function rectifyUnits(
  x: Ptr<f32>,
  bias: Ptr<f32>,
  cols: i32,
  floor: f32,
  length: Length,
): void {
  const end = bytes<f32>(cols);
  const least = f32x4.splat(floor);
  for (const stop = x + bytes<f32>(length); x < stop; x += end) {
    let at: usize = 0;
    for (; at + 16 <= end; at += 16)
      v128.store(x + at, f32x4.pmax(f32x4.add(v128.load(x + at), v128.load(bias + at)), least));
    if (at < end) {
      const input = f32x4.add(loadUpTo(x + at, end - at), loadUpTo(bias + at, end - at));
      storeUpTo(x + at, end - at, f32x4.pmax(input, least));
    }
  }
}

/** x = max(0, σ(x + bias) − cut), with the logistic function σ. It stays clear of the denormals. */
export function logisticUnits(
  x: Ptr<f32>,
  bias: Ptr<f32>,
  cols: i32,
  cut: f32,
  length: Length,
): void {
  const end = bytes<f32>(cols);
  const one = f32x4.splat(1);
  for (const stop = x + bytes<f32>(length); x < stop; x += end) {
    let at: usize = 0;
    do {
      const input = f32x4.add(loadUpTo(x + at, end - at), loadUpTo(bias + at, end - at));
      const odds = exp<f32>(f32x4.pmin(f32x4.neg(input), f32x4.splat(30)));
      const value = f32x4.sub(f32x4.div(one, f32x4.add(one, odds)), f32x4.splat(cut));
      storeUpTo(x + at, end - at, f32x4.pmax(value, f32x4.splat(0)));
    } while ((at += 16) < end);
  }
}

/** Multiplies a gradient by the slope of the units whose outputs are `x`. A cut of 0 means rectifiers. */
export function applyUnitSlopes(gradient: Ptr<f32>, x: Ptr<f32>, cut: f32, length: Length): void {
  const end = bytes<f32>(length);
  for (let at: usize = 0; at < end; at += 16) {
    const output = loadUpTo(x + at, end - at);
    let value = v128.and(loadUpTo(gradient + at, end - at), f32x4.gt(output, f32x4.splat(0)));
    if (cut > 0) {
      const sigma = f32x4.add(output, f32x4.splat(cut));
      value = f32x4.mul(value, f32x4.sub(sigma, f32x4.mul(sigma, sigma)));
    }
    storeUpTo(gradient + at, end - at, value);
  }
}

/** Each row of `out` becomes the softmax of `sharpness` times that row of x. */
export function softmaxRows(
  out: Ptr<f32>,
  x: Ptr<f32>,
  cols: i32,
  sharpness: f32,
  length: Length,
): void {
  const end = bytes<f32>(cols);
  for (const stop = out + bytes<f32>(length); out < stop; out += end) {
    let most = get<f32>(x, 0);
    for (let i = 1; i < cols; i++) most = max(most, get<f32>(x, i));
    for (let at: usize = 0; at < end; at += 16) {
      const gap = f32x4.sub(loadUpTo(x + at, end - at), f32x4.splat(most));
      const power = f32x4.pmax(f32x4.mul(gap, f32x4.splat(sharpness)), f32x4.splat(-60));
      storeUpTo(out + at, end - at, exp<f32>(power));
    }
    let total: f32 = 0;
    for (let i = 0; i < cols; i++) total += get<f32>(out, i);
    for (let i = 0; i < cols; i++) set<f32>(out, i, get<f32>(out, i) / total);
    x += end;
  }
}
