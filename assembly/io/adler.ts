import { sumLanes } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

const MODULUS: u32 = 65521;

/** Carries the checksum of zlib streams (RFC 1950) on over `data`. It starts at 1. */
export function updateAdler(data: Ptr<u8>, length: Length, checksum: i32): i32 {
  const end = data + length;
  const weights = i8x16(16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1);
  let low = (<u32>checksum) & 0xffff;
  let high = (<u32>checksum) >> 16;
  while (end - data >= 16) {
    // Sums over this many bytes stay below 2^32.
    const size = min<usize>((end - data) & ~15, 4096);
    let sums = i32x4.splat(0);
    let earlier = sums;
    let weighted = sums;
    for (const stop = data + size; data < stop; data += 16) {
      const bytes = v128.load(data);
      const products = i16x8.add(
        i16x8.extmul_low_i8x16_u(bytes, weights),
        i16x8.extmul_high_i8x16_u(bytes, weights),
      );
      earlier = i32x4.add(earlier, sums);
      sums = i32x4.add(sums, i32x4.extadd_pairwise_i16x8_u(i16x8.extadd_pairwise_i8x16_u(bytes)));
      weighted = i32x4.add(weighted, i32x4.extadd_pairwise_i16x8_u(products));
    }
    high =
      (high + low * <u32>size + 16 * sumLanes<u32>(earlier) + sumLanes<u32>(weighted)) % MODULUS;
    low = (low + sumLanes<u32>(sums)) % MODULUS;
  }
  for (; data < end; data++) {
    low += load<u8>(data);
    high += low;
  }
  return ((high % MODULUS) << 16) | (low % MODULUS);
}
