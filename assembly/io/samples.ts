// Between a plane of a picture and its samples in a file, which lie `step` bytes or values apart.
// A plane's length is a multiple of 16.
import { bytes } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** Two values, as Float64. */
@inline
function pairAt<T>(at: usize): v128 {
  return sizeof<T>() == 4 ? f64x2.promote_low_f32x4(v128.load64_zero(at)) : v128.load(at);
}

/**
 * Maps `low` to 0 and `high` to 2^depth − 1, rounded and clipped, in bytes or 16-bit words. At
 * depth 32 they go to 0 and 1, as floats. A range of one value maps everything to 0.
 */
export function writeSamples<T>(
  plane: Ptr<T>,
  length: Length,
  out: Ptr<u8>,
  step: i32,
  depth: i32,
  low: f64,
  high: f64,
): void {
  // In this unit neither the span nor its reciprocal overflows.
  const unit: f64 = high == low ? 0 : high - low > 1 ? 0.125 : 1.157920892373162e77; // 2^256
  const span = high == low ? 1 : high * unit - low * unit;
  const units = f64x2.splat(unit);
  const lows = f64x2.splat(low * unit);
  const end = plane + bytes<T>(length);
  if (depth == 32) {
    const spans = f64x2.splat(span);
    for (; plane < end; plane += bytes<T>(2), out += 2 * step) {
      const shares = f64x2.div(f64x2.sub(f64x2.mul(pairAt<T>(plane), units), lows), spans);
      v128.store32_lane(out, f32x4.demote_f64x2_zero(shares), 0);
      v128.store32_lane(out + step, f32x4.demote_f64x2_zero(shares), 1);
    }
    return;
  }
  const white = <f64>((1 << depth) - 1);
  const whites = f64x2.splat(white);
  // The little more makes halves round up.
  const scales = f64x2.splat((white * (1 + 1e-15)) / span);
  // Adding 2^52 leaves the nearest whole number in the lowest bits.
  const blacks = f64x2.splat(4503599627370496.0);
  do {
    const scaled = f64x2.mul(f64x2.sub(f64x2.mul(pairAt<T>(plane), units), lows), scales);
    const levels = f64x2.pmax(blacks, f64x2.add(f64x2.pmin(scaled, whites), blacks));
    if (depth == 16) {
      v128.store16_lane(out, levels, 0);
      v128.store16_lane(out + step, levels, 4);
    } else {
      v128.store8_lane(out, levels, 0);
      v128.store8_lane(out + step, levels, 8);
    }
    out += 2 * step;
    plane += bytes<T>(2);
  } while (plane < end);
}

/** plane[i] = samples[i·step] / white. */
export function readSamples(
  plane: Ptr<f32>,
  length: Length,
  samples: Ptr<f32>,
  step: i32,
  white: f32,
): void {
  const whites = f32x4.splat(white);
  const apart = bytes<f32>(step);
  for (const end = plane + bytes<f32>(length); plane < end; plane += 16, samples += 4 * apart) {
    let four = v128.load32_lane(samples + apart, v128.load32_zero(samples), 1);
    four = v128.load32_lane(samples + 2 * apart, four, 2);
    four = v128.load32_lane(samples + 3 * apart, four, 3);
    v128.store(plane, f32x4.div(four, whites));
  }
}
