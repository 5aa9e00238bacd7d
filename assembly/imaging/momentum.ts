import { bytes, loadUpTo, mulAdd, storeUpTo } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';


@inline
function addVector(out: usize, x: usize, last: usize, left: usize, momentum: v128): void {
  const value = loadUpTo(x, left);
  const ahead = mulAdd<f32>(momentum, f32x4.sub(value, loadUpTo(last, left)), value);
  storeUpTo(out, left, f32x4.add(loadUpTo(out, left), ahead));
  storeUpTo(last, left, value);
}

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
  let at: usize = 0;
  for (; at + 16 <= end; at += 16) addVector(out + at, x + at, last + at, 16, factor);
  if (at < end) addVector(out + at, x + at, last + at, end - at, factor);
}
