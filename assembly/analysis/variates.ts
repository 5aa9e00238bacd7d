// Heavy-tailed random values for experiments, made from uniform ones in place.
import { all, log, quarterSine } from '../wasm/math';
import { bytes, loadUpTo, storeUpTo } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/**
 * ln |s| for symmetric α-stable s, by the method of Chambers, Mallows and Stuck. `others` are more
 * uniform numbers. The values themselves would overflow at low α.
 */
export function uniformToLogStable(
  x: Ptr<f64>,
  others: Ptr<f64>,
  alpha: f64,
  length: Length,
): void {
  const end = bytes<f64>(length);
  const one = all<f64>(1);
  for (let at: usize = 0; at < end; at += 16) {
    const t = loadUpTo(x + at, end - at);
    const wait = f64x2.neg(log<f64>(loadUpTo(others + at, end - at)));
    const turned = f64x2.mul(t, f64x2.splat(alpha));
    const sine = quarterSine<f64>(f64x2.pmin(turned, f64x2.sub(all<f64>(2), turned)));
    const cosine = quarterSine<f64>(f64x2.sub(one, t));
    const tail = f64x2.div(quarterSine<f64>(f64x2.sub(one, f64x2.abs(f64x2.sub(t, turned)))), wait);
    const power = f64x2.mul(log<f64>(f64x2.div(tail, cosine)), f64x2.splat(1 / alpha));
    storeUpTo(x + at, end - at, f64x2.add(log<f64>(f64x2.div(sine, tail)), power));
  }
}
