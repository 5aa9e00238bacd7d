// Value-by-value arithmetic. `out` may be any of the inputs.
import { bytes, loadUpTo, mulAdd, storeUpTo } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** out = a·x + b */
export function affine<T>(out: Ptr<T>, a: T, x: Ptr<T>, b: T, length: Length): void {
  const end = bytes<T>(length);
  const factor = v128.splat<T>(a);
  const shift = v128.splat<T>(b);
  let at: usize = 0;
  for (; at < (end & ~15); at += 16)
    v128.store(out + at, mulAdd<T>(factor, v128.load(x + at), shift));
  if (at < end) {
    const left = end - at;
    storeUpTo(out + at, left, mulAdd<T>(factor, loadUpTo(x + at, left), shift));
  }
}

/** out = a·x + b·y */
export function combine<T>(out: Ptr<T>, a: T, x: Ptr<T>, b: T, y: Ptr<T>, length: Length): void {
  const end = bytes<T>(length);
  const first = v128.splat<T>(a);
  const second = v128.splat<T>(b);
  let at: usize = 0;
  for (; at < (end & ~15); at += 16)
    v128.store(
      out + at,
      mulAdd<T>(first, v128.load(x + at), v128.mul<T>(second, v128.load(y + at))),
    );
  if (at < end) {
    const left = end - at;
    const term = v128.mul<T>(second, loadUpTo(y + at, left));
    storeUpTo(out + at, left, mulAdd<T>(first, loadUpTo(x + at, left), term));
  }
}

/** out[i] = x[i]·y[i] */
export function multiply<T>(out: Ptr<T>, x: Ptr<T>, y: Ptr<T>, length: Length): void {
  const end = bytes<T>(length);
  let at: usize = 0;
  for (; at < (end & ~15); at += 16)
    v128.store(out + at, v128.mul<T>(v128.load(x + at), v128.load(y + at)));
  if (at < end) {
    const left = end - at;
    storeUpTo(out + at, left, v128.mul<T>(loadUpTo(x + at, left), loadUpTo(y + at, left)));
  }
}

/** out[i] = 1/(factor·x[i] + shift) */
export function reciprocal<T>(out: Ptr<T>, factor: T, x: Ptr<T>, shift: T, length: Length): void {
  const end = bytes<T>(length);
  for (let at: usize = 0; at < end; at += 16) {
    const below = mulAdd<T>(
      v128.splat<T>(factor),
      loadUpTo(x + at, end - at),
      v128.splat<T>(shift),
    );
    storeUpTo(out + at, end - at, v128.div<T>(v128.splat<T>(<T>1), below));
  }
}

/** out = x, limited to [low, high] */
export function clamp<T>(out: Ptr<T>, x: Ptr<T>, low: T, high: T, length: Length): void {
  const end = bytes<T>(length);
  const floor = v128.splat<T>(low);
  const ceiling = v128.splat<T>(high);
  let at: usize = 0;
  for (; at < (end & ~15); at += 16)
    v128.store(out + at, v128.pmin<T>(v128.pmax<T>(v128.load(x + at), floor), ceiling));
  if (at < end) {
    const left = end - at;
    storeUpTo(out + at, left, v128.pmin<T>(v128.pmax<T>(loadUpTo(x + at, left), floor), ceiling));
  }
}
