import { bytes, loadUpTo, mulAdd, storeUpTo } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** out += x + momentum·(x − last); last = x */
export function addWithMomentum(
  out: Ptr<f32>,
  x: Ptr<f32>,
  momentum: f32,
  last: Ptr<f32>,
  length: Length,
): void {
  const end = bytes<f32>(length);
  const factor = f32x4.splat(momentum);
  for (let at: usize = 0; at < end; at += 16) {
    const left = end - at;
    const value = loadUpTo(x + at, left);
    const ahead = mulAdd<f32>(factor, f32x4.sub(value, loadUpTo(last + at, left)), value);
    storeUpTo(out + at, left, f32x4.add(loadUpTo(out + at, left), ahead));
    storeUpTo(last + at, left, value);
  }
}
