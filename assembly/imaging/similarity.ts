import { bytes, get, loadUpTo, mulAdd, storeUpTo } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** out[i] = Σ taps[j]·x[i + j·step] */
export function weightedWindows(
  out: Ptr<f64>,
  x: Ptr<f64>,
  step: i32,
  taps: Ptr<f64>,
  tapCount: i32,
  length: Length,
): void {
  const end = bytes<f64>(length);
  let at: usize = 0;
  for (; at + 128 <= end; at += 128) {
    let a = f64x2.splat(0);
    let b = a;
    let c = a;
    let d = a;
    let e = a;
    let f = a;
    let g = a;
    let h = a;
    for (let j = 0, from = x + at; j < tapCount; j++, from += bytes<f64>(step)) {
      const tap = v128.load64_splat(taps + bytes<f64>(j));
      a = mulAdd<f64>(tap, v128.load(from), a);
      b = mulAdd<f64>(tap, v128.load(from, 16), b);
      c = mulAdd<f64>(tap, v128.load(from, 32), c);
      d = mulAdd<f64>(tap, v128.load(from, 48), d);
      e = mulAdd<f64>(tap, v128.load(from, 64), e);
      f = mulAdd<f64>(tap, v128.load(from, 80), f);
      g = mulAdd<f64>(tap, v128.load(from, 96), g);
      h = mulAdd<f64>(tap, v128.load(from, 112), h);
    }
    v128.store(out + at, a);
    v128.store(out + at, b, 16);
    v128.store(out + at, c, 32);
    v128.store(out + at, d, 48);
    v128.store(out + at, e, 64);
    v128.store(out + at, f, 80);
    v128.store(out + at, g, 96);
    v128.store(out + at, h, 112);
  }
  for (; at < end; at += 16) {
    let total = f64x2.splat(0);
    for (let j = 0; j < tapCount; j++) {
      total = mulAdd<f64>(
        v128.load64_splat(taps + bytes<f64>(j)),
        loadUpTo(x + at + bytes<f64>(j * step), end - at),
        total,
      );
    }
    storeUpTo(out + at, end - at, total);
  }
}

/** The sum of SSIM, for a peak of 1, over windows with these means of a, b, a² + b² and a·b. */
export function similarityOfWindows(
  a: Ptr<f64>,
  b: Ptr<f64>,
  squares: Ptr<f64>,
  product: Ptr<f64>,
  length: Length,
): f64 {
  const c1 = 0.01 * 0.01;
  const c2 = 0.03 * 0.03;
  let total: f64 = 0;
  for (let i = 0; i < length; i++) {
    const meanProduct = get<f64>(a, i) * get<f64>(b, i);
    const meanSquares = get<f64>(a, i) * get<f64>(a, i) + get<f64>(b, i) * get<f64>(b, i);
    const covariance = get<f64>(product, i) - meanProduct;
    const variances = get<f64>(squares, i) - meanSquares;
    total +=
      ((2 * meanProduct + c1) * (2 * covariance + c2)) / ((meanSquares + c1) * (variances + c2));
  }
  return total;
}
