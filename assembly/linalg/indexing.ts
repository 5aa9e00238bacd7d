import { get, set } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** out[i] = x[index[i]] */
export function gather<T>(out: Ptr<T>, x: Ptr<T>, index: Ptr<i32>, length: Length): void {
  for (let i = 0; i < length; i++) set<T>(out, i, get<T>(x, get<i32>(index, i)));
}

/** out[index[i]] += x[i], the adjoint of `gather`. */
export function scatterAdd<T>(x: Ptr<T>, index: Ptr<i32>, out: Ptr<T>, length: Length): void {
  for (let i = 0; i < length; i++) {
    const target = get<i32>(index, i);
    set<T>(out, target, <T>(get<T>(out, target) + get<T>(x, i)));
  }
}
