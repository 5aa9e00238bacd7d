import { bytes, loadUpTo, mulAdd, storeUpTo } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/**
 * One step of Adam with decoupled weight decay: x = keep·x − rate·mean/√square. The two running
 * averages take in the shares `meanShare` and `squareShare` of the new gradient.
 */
export function stepAdam(
  x: Ptr<f32>,
  gradient: Ptr<f32>,
  mean: Ptr<f32>,
  square: Ptr<f32>,
  meanShare: f32,
  squareShare: f32,
  rate: f32,
  keep: f32,
  length: Length,
): void {
  const end = bytes<f32>(length);
  for (let at: usize = 0; at < end; at += 16) {
    const left = end - at;
    // The tiny term keeps the averages of an unused weight out of the denormals.
    const g = f32x4.add(loadUpTo(gradient + at, left), f32x4.splat(1e-15));
    let m = loadUpTo(mean + at, left);
    let v = loadUpTo(square + at, left);
    m = mulAdd<f32>(f32x4.splat(meanShare), f32x4.sub(g, m), m);
    v = mulAdd<f32>(f32x4.splat(squareShare), f32x4.sub(f32x4.mul(g, g), v), v);
    storeUpTo(mean + at, left, m);
    storeUpTo(square + at, left, v);
    const move = f32x4.div(
      f32x4.mul(f32x4.splat(rate), m),
      f32x4.add(f32x4.sqrt(v), f32x4.splat(1e-9)),
    );
    storeUpTo(x + at, left, f32x4.sub(f32x4.mul(f32x4.splat(keep), loadUpTo(x + at, left)), move));
  }
}
