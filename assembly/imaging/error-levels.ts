import { addLanesTo, bytes, loadUpTo, mulAdd } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** Adds Σ (x − y)² to sums[0], and Σ y² to sums[1]. They are summed in T, so keep the arrays short. */
export function addEnergies<T>(x: Ptr<T>, y: Ptr<T>, sums: Ptr<f64>, length: Length): void {
  const end = bytes<T>(length);
  let errors = i32x4.splat(0);
  let signals = errors;
  let at: usize = 0;
  for (; at + 32 <= end; at += 32) {
    const a = v128.load(y + at);
    const b = v128.load(y + at, 16);
    const u = v128.sub<T>(v128.load(x + at), a);
    const v = v128.sub<T>(v128.load(x + at, 16), b);
    errors = v128.add<T>(errors, mulAdd<T>(u, u, v128.mul<T>(v, v)));
    signals = v128.add<T>(signals, mulAdd<T>(a, a, v128.mul<T>(b, b)));
  }
  for (; at < end; at += 16) {
    const a = loadUpTo(y + at, end - at);
    const u = v128.sub<T>(loadUpTo(x + at, end - at), a);
    errors = mulAdd<T>(u, u, errors);
    signals = mulAdd<T>(a, a, signals);
  }
  addLanesTo<T>(sums, 0, errors);
  addLanesTo<T>(sums, 1, signals);
}
