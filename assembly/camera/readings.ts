// Arithmetic on a camera's readings.
import { bytes, get, set } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** out[i·outStride] += factor·x[i·stride], as far as `out` goes. */
export function addStrided<T>(
  out: Ptr<T>,
  outStride: i32,
  factor: T,
  x: Ptr<T>,
  stride: i32,
  length: Length,
): void {
  for (const end = out + bytes<T>(length); out < end; out += bytes<T>(outStride)) {
    store<T>(out, <T>(load<T>(out) + factor * load<T>(x)));
    x += bytes<T>(stride);
  }
}

/** From this mean on, a skewed normal is within 0.001 of Poisson's distribution function. */
const LARGE_MEAN = 30.0;

/** Turns means into Poisson counts, given each one's chance of 0, a uniform and a normal number. */
export function countPoisson(
  means: Ptr<f64>,
  chancesOfNone: Ptr<f64>,
  uniforms: Ptr<f64>,
  normals: Ptr<f64>,
  length: Length,
): void {
  for (let i = 0; i < length; i++) {
    const mean = get<f64>(means, i);
    let count = 0.0;
    if (mean < LARGE_MEAN) {
      let chance = get<f64>(chancesOfNone, i);
      for (let left = get<f64>(uniforms, i); left > chance; chance *= mean / ++count)
        left -= chance;
    } else {
      // Cornish and Fisher's expansion. Rounding adds a variance of 1/12.
      const z = get<f64>(normals, i);
      count = nearest<f64>(mean + sqrt<f64>(mean - 5.0 / 36) * z + (z * z - 1) * (1.0 / 6));
    }
    set<f64>(means, i, count);
  }
}
