// Filters along the rows or the columns of a plane, which repeats its edge. `out` is not `x`.
import { bytes, get, loadUpTo, mulAdd, set, storeUpTo } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** out(i) = Σ taps[k]·x(i + k − radius), with 2·radius + 1 taps. */
export function filterPlane(
  out: Ptr<f32>,
  x: Ptr<f32>,
  taps: Ptr<f32>,
  radius: i32,
  width: i32,
  vertical: bool,
  length: Length,
): void {
  const height = length / width;
  const step = bytes<f32>(vertical ? width : 1);
  const end = taps + bytes<f32>(2 * radius + 1);
  const margin = vertical ? 0 : radius;
  for (let row = 0; row < height; row++) {
    const inner = !vertical || (row >= radius && row < height - radius);
    for (let column = 0; column < width;) {
      const i = row * width + column;
      if (inner && column >= margin && column + 8 + margin <= width) {
        let at = x + bytes<f32>(i) - <usize>radius * step;
        let low = f32x4.splat(0);
        let high = low;
        for (let tap = taps; tap < end; tap += 4, at += step) {
          const weight = v128.load32_splat(tap);
          low = mulAdd<f32>(weight, v128.load(at), low);
          high = mulAdd<f32>(weight, v128.load(at, 16), high);
        }
        v128.store(out + bytes<f32>(i), low);
        v128.store(out + bytes<f32>(i), high, 16);
        column += 8;
        continue;
      }
      const before = vertical ? row : column;
      const after = (vertical ? height : width) - 1 - before;
      let total: f32 = 0;
      for (let k = -radius; k <= radius; k++) {
        const at = x + bytes<f32>(i) + <usize>max(-before, min(k, after)) * step;
        total += get<f32>(taps, k + radius) * load<f32>(at);
      }
      set<f32>(out, i, total);
      column++;
    }
  }
}

/** out[i] = the median of x[i], x[i + step], … x[i + 4·step]. */
export function medianOfFive(out: Ptr<f32>, x: Ptr<f32>, step: i32, length: Length): void {
  const end = bytes<f32>(length);
  const stride = bytes<f32>(step);
  for (let at: usize = 0; at < end; at += 16) {
    const left = end - at;
    const a = loadUpTo(x + at, left);
    const b = loadUpTo(x + at + stride, left);
    const c = loadUpTo(x + at + 2 * stride, left);
    const d = loadUpTo(x + at + 3 * stride, left);
    const e = loadUpTo(x + at + 4 * stride, left);
    // The least and the greatest of four cannot be the median.
    const f = f32x4.pmax(f32x4.pmin(a, b), f32x4.pmin(c, d));
    const g = f32x4.pmin(f32x4.pmax(a, b), f32x4.pmax(c, d));
    storeUpTo(out + at, left, f32x4.pmax(f32x4.pmin(f, g), f32x4.pmin(f32x4.pmax(f, g), e)));
  }
}

/** out = x·e²/(e² + level²), where e is the energy near each pixel. `out` may be either input. */
export function keepStrong(
  out: Ptr<f32>,
  x: Ptr<f32>,
  energy: Ptr<f32>,
  level: f32,
  length: Length,
): void {
  const end = bytes<f32>(length);
  const weak = f32x4.splat(level * level);
  // A gain below this is 0, which keeps denormals out of the next step.
  const least = f32x4.splat(1e-4);
  for (let at: usize = 0; at < end; at += 16) {
    const left = end - at;
    const e = loadUpTo(energy + at, left);
    const gain = f32x4.div(f32x4.mul(e, e), mulAdd<f32>(e, e, weak));
    storeUpTo(
      out + at,
      left,
      v128.and(f32x4.mul(gain, loadUpTo(x + at, left)), f32x4.gt(gain, least)),
    );
  }
}
