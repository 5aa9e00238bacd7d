import { bytes } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** Eight values from `at` as (value − low)·scale + 0.5, cut to whole numbers from 0 to 65,535. */
@inline
function quantiseEight(at: usize, low: v128, scale: v128, half: v128): v128 {
  const first = f32x4.add(f32x4.mul(f32x4.sub(v128.load(at), low), scale), half);
  const second = f32x4.add(f32x4.mul(f32x4.sub(v128.load(at, 16), low), scale), half);
  return i16x8.narrow_i32x4_u(i32x4.trunc_sat_f32x4_s(first), i32x4.trunc_sat_f32x4_s(second));
}

/**
 * Packs a row of samples at 1, 8 or 16 bits, highest first. It works in eights, so both arrays must
 * be followed by 32 spare bytes.
 */
export function packPngRow(
  samples: Ptr<f32>,
  length: Length,
  depth: i32,
  low: f32,
  scale: f32,
  out: Ptr<u8>,
): void {
  const lows = f32x4.splat(low);
  const scales = f32x4.splat(scale);
  const half = f32x4.splat(0.5);
  const white = i16x8.splat(<i16>(((<i32>1) << depth) - 1));
  for (const end = samples + bytes<f32>(length); samples < end; samples += 32, out += depth) {
    const levels = i16x8.min_u(quantiseEight(samples, lows, scales, half), white);
    if (depth == 16) {
      v128.store(out, v128.or(i16x8.shl(levels, 8), i16x8.shr_u(levels, 8)));
    } else if (depth == 8) {
      v128.store64_lane(out, i8x16.narrow_i16x8_u(levels, levels), 0);
    } else {
      store<u8>(
        out,
        i16x8.bitmask(i16x8.shl(i16x8.shuffle(levels, levels, 7, 6, 5, 4, 3, 2, 1, 0), 15)),
      );
    }
  }
}
