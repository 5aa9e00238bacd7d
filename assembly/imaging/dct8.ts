// The 8-point DCT-II of Arai, Agui and Nakajima, on four signals at once. It takes 5 products
// because output k is left scaled by √8·s(k), with s(0) = 1 and s(k) = √2·cos(kπ/16). The inverse
// takes inputs with that same scale, and returns 8 times the signal.

/** cos(π/4), cos(3π/8), √2·cos(3π/8), √2·cos(π/8); then the inverse's √2, 2cos(π/8), 2√2·cos(3π/8), 2√2·cos(π/8). */
// prettier-ignore
const FACTORS = memory.data<f32>([
  0.707106781, 0.707106781, 0.707106781, 0.707106781,
  0.382683433, 0.382683433, 0.382683433, 0.382683433,
  0.5411961, 0.5411961, 0.5411961, 0.5411961,
  1.306562965, 1.306562965, 1.306562965, 1.306562965,
  1.414213562, 1.414213562, 1.414213562, 1.414213562,
  1.847759065, 1.847759065, 1.847759065, 1.847759065,
  1.0823922, 1.0823922, 1.0823922, 1.0823922,
  2.61312593, 2.61312593, 2.61312593, 2.61312593,
], 16);


@inline
function times(value: v128, factor: i32): v128 {
  return f32x4.mul(value, v128.load(FACTORS + 16 * factor));
}

/** Reads eight vectors that lie `fromStride` apart, and writes eight `toStride` apart. */
@inline
export function forwardDct8(to: usize, toStride: usize, from: usize, fromStride: usize): void {
  const x0 = v128.load(from);
  const x7 = v128.load(from + 7 * fromStride);
  const x3 = v128.load(from + 3 * fromStride);
  const x4 = v128.load(from + 4 * fromStride);
  const x1 = v128.load(from + fromStride);
  const x6 = v128.load(from + 6 * fromStride);
  const x2 = v128.load(from + 2 * fromStride);
  const x5 = v128.load(from + 5 * fromStride);
  const sum07 = f32x4.add(x0, x7);
  const odd07 = f32x4.sub(x0, x7);
  const sum34 = f32x4.add(x3, x4);
  const odd34 = f32x4.sub(x3, x4);
  const sum16 = f32x4.add(x1, x6);
  const odd16 = f32x4.sub(x1, x6);
  const sum25 = f32x4.add(x2, x5);
  const odd25 = f32x4.sub(x2, x5);

  const outer = f32x4.add(sum07, sum34);
  const inner = f32x4.add(sum16, sum25);
  const outerDifference = f32x4.sub(sum07, sum34);
  const rotated = times(f32x4.add(f32x4.sub(sum16, sum25), outerDifference), 0);
  v128.store(to, f32x4.add(outer, inner));
  v128.store(to + 4 * toStride, f32x4.sub(outer, inner));
  v128.store(to + 2 * toStride, f32x4.add(outerDifference, rotated));
  v128.store(to + 6 * toStride, f32x4.sub(outerDifference, rotated));

  const low = f32x4.add(odd34, odd25);
  const high = f32x4.add(odd16, odd07);
  const middle = times(f32x4.add(odd25, odd16), 0);
  const shared = times(f32x4.sub(low, high), 1);
  const lowRotated = f32x4.add(times(low, 2), shared);
  const highRotated = f32x4.add(times(high, 3), shared);
  const plus = f32x4.add(odd07, middle);
  const minus = f32x4.sub(odd07, middle);
  v128.store(to + toStride, f32x4.add(plus, highRotated));
  v128.store(to + 7 * toStride, f32x4.sub(plus, highRotated));
  v128.store(to + 5 * toStride, f32x4.add(minus, lowRotated));
  v128.store(to + 3 * toStride, f32x4.sub(minus, lowRotated));
}


@inline
function put(to: usize, value: v128, weight: v128, weighted: bool, add: bool): void {
  const term = weighted ? f32x4.mul(value, weight) : value;
  v128.store(to, add ? f32x4.add(v128.load(to), term) : term);
}

/** The inverse. If `overlap`, the samples are weighted, and the first four are added to `to`. */
@inline
export function inverseDct8(
  to: usize,
  toStride: usize,
  from: usize,
  fromStride: usize,
  overlap: bool,
  weight: v128,
): void {
  const c0 = v128.load(from);
  const c4 = v128.load(from + 4 * fromStride);
  const c2 = v128.load(from + 2 * fromStride);
  const c6 = v128.load(from + 6 * fromStride);
  const outer = f32x4.add(c0, c4);
  const inner = f32x4.sub(c0, c4);
  const sum26 = f32x4.add(c2, c6);
  const rotated = f32x4.sub(times(f32x4.sub(c2, c6), 4), sum26);
  const even0 = f32x4.add(outer, sum26);
  const even3 = f32x4.sub(outer, sum26);
  const even1 = f32x4.add(inner, rotated);
  const even2 = f32x4.sub(inner, rotated);

  const c1 = v128.load(from + fromStride);
  const c7 = v128.load(from + 7 * fromStride);
  const c5 = v128.load(from + 5 * fromStride);
  const c3 = v128.load(from + 3 * fromStride);
  const sum17 = f32x4.add(c1, c7);
  const sum53 = f32x4.add(c5, c3);
  const difference17 = f32x4.sub(c1, c7);
  const difference53 = f32x4.sub(c5, c3);
  const shared = times(f32x4.add(difference53, difference17), 5);
  const odd0 = f32x4.add(sum17, sum53);
  const odd1 = f32x4.sub(f32x4.sub(shared, times(difference53, 7)), odd0);
  const odd2 = f32x4.sub(times(f32x4.sub(sum17, sum53), 4), odd1);
  const odd3 = f32x4.sub(f32x4.sub(shared, times(difference17, 6)), odd2);

  put(to, f32x4.add(even0, odd0), weight, overlap, overlap);
  put(to + 7 * toStride, f32x4.sub(even0, odd0), weight, overlap, false);
  put(to + toStride, f32x4.add(even1, odd1), weight, overlap, overlap);
  put(to + 6 * toStride, f32x4.sub(even1, odd1), weight, overlap, false);
  put(to + 2 * toStride, f32x4.add(even2, odd2), weight, overlap, overlap);
  put(to + 5 * toStride, f32x4.sub(even2, odd2), weight, overlap, false);
  put(to + 3 * toStride, f32x4.add(even3, odd3), weight, overlap, overlap);
  put(to + 4 * toStride, f32x4.sub(even3, odd3), weight, overlap, false);
}
