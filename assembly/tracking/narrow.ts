import { get, set } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** out = factor·x, rounded to Float32. A typed array's own conversion is four times slower. */
export function narrow(out: Ptr<f32>, factor: f64, x: Ptr<f64>, length: Length): void {
  const factors = f64x2.splat(factor);
  let i = 0;
  for (; i + 2 <= length; i += 2) {
    const pair = f32x4.demote_f64x2_zero(f64x2.mul(factors, v128.load(x + 8 * <usize>i)));
    v128.store64_lane(out + 4 * <usize>i, pair, 0);
  }
  if (i < length) set<f32>(out, i, <f32>(factor * get<f64>(x, i)));
}
