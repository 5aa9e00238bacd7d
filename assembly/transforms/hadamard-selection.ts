// Picks signed rows and columns out of a Hadamard transform. A pick is an index whose top bit says
// "negate"; scaling the index to bytes shifts that bit out.
import { bytes, get, mulAdd, set, sumLanes } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';


@inline
function copySigned<T>(to: usize, from: usize, pick: i32): void {
  if (sizeof<T>() == 4) store<i32>(to, load<i32>(from) ^ (pick & i32.MIN_VALUE));
  else store<i64>(to, load<i64>(from) ^ ((<i64>pick) & i64.MIN_VALUE));
}


@inline
function pickedAt<T>(array: usize, picks: usize, i: i32): usize {
  return array + bytes<T>(get<i32>(picks, i));
}

/** out[i] = ±x[picks[i]] */
export function gatherSigned<T>(out: Ptr<T>, x: Ptr<T>, picks: Ptr<i32>, length: Length): void {
  let i = 0;
  if (sizeof<T>() == 4) {
    for (; i + 4 <= length; i += 4) {
      const four = picks + bytes<i32>(i);
      let values = v128.load32_zero(pickedAt<T>(x, four, 0));
      values = v128.load32_lane(pickedAt<T>(x, four, 1), values, 1);
      values = v128.load32_lane(pickedAt<T>(x, four, 2), values, 2);
      values = v128.load32_lane(pickedAt<T>(x, four, 3), values, 3);
      v128.store(
        out + bytes<T>(i),
        v128.xor(values, i32x4.shl(i32x4.shr_u(v128.load(four), 31), 31)),
      );
    }
  }
  for (; i < length; i++)
    copySigned<T>(out + bytes<T>(i), pickedAt<T>(x, picks, i), get<i32>(picks, i));
}

/** out[picks[i]] = ±x[i] */
export function scatterSigned<T>(x: Ptr<T>, picks: Ptr<i32>, out: Ptr<T>, length: Length): void {
  let i = 0;
  if (sizeof<T>() == 4) {
    for (; i + 4 <= length; i += 4) {
      const four = picks + bytes<i32>(i);
      const values = v128.xor(
        v128.load(x + bytes<T>(i)),
        i32x4.shl(i32x4.shr_u(v128.load(four), 31), 31),
      );
      v128.store32_lane(pickedAt<T>(out, four, 0), values, 0);
      v128.store32_lane(pickedAt<T>(out, four, 1), values, 1);
      v128.store32_lane(pickedAt<T>(out, four, 2), values, 2);
      v128.store32_lane(pickedAt<T>(out, four, 3), values, 3);
    }
  }
  for (; i < length; i++)
    copySigned<T>(pickedAt<T>(out, picks, i), x + bytes<T>(i), get<i32>(picks, i));
}

/**
 * The last factor of a Kronecker product, for the picked rows only. With pick = j·order + a,
 * out[i] = ±scale·⟨row a of core, row j of table⟩. The order is 1 or a multiple of 4.
 */
export function applyCore<T>(
  out: Ptr<T>,
  table: Ptr<T>,
  picks: Ptr<i32>,
  core: Ptr<T>,
  order: i32,
  scale: T,
  length: Length,
): void {
  const rowBytes = bytes<T>(order);
  for (let i = 0; i < length; i++) {
    const pick = get<i32>(picks, i);
    let value = get<T>(table, pick);
    if (order > 1) {
      const a = (pick & i32.MAX_VALUE) % order;
      const row = table + bytes<T>(pick - a);
      const signs = core + rowBytes * a;
      let total = i32x4.splat(0);
      for (let at: usize = 0; at < rowBytes; at += 16)
        total = mulAdd<T>(v128.load(signs + at), v128.load(row + at), total);
      value = sumLanes<T>(total);
    }
    set<T>(out, i, <T>(value * scale * <T>((pick >> 31) | 1)));
  }
}

/** Adds the adjoint of `applyCore` to the table. */
export function addCoreAdjoint<T>(
  y: Ptr<T>,
  table: Ptr<T>,
  picks: Ptr<i32>,
  core: Ptr<T>,
  order: i32,
  scale: T,
  length: Length,
): void {
  const rowBytes = bytes<T>(order);
  for (let i = 0; i < length; i++) {
    const pick = get<i32>(picks, i);
    const value = <T>(get<T>(y, i) * scale * <T>((pick >> 31) | 1));
    if (order == 1) {
      set<T>(table, pick, <T>(get<T>(table, pick) + value));
      continue;
    }
    const a = (pick & i32.MAX_VALUE) % order;
    const row = table + bytes<T>(pick - a);
    const signs = core + rowBytes * a;
    const weight = v128.splat<T>(value);
    for (let at: usize = 0; at < rowBytes; at += 16) {
      v128.store(row + at, mulAdd<T>(weight, v128.load(signs + at), v128.load(row + at)));
    }
  }
}

const LOW_BITS = 0x55555555;

/**
 * Negates an index once for each base-4 digit that is 3, and with a `swap` of 1 swaps each digit's
 * bits. Frozen, since masks are made with it.
 */
export function stonePicks(indices: Ptr<i32>, swap: i32, length: Length): void {
  for (let i = 0; i < length; i++) {
    const index = get<i32>(indices, i);
    const sign = popcnt<i32>(index & (index >> 1) & LOW_BITS) << 31;
    set<i32>(indices, i, ((index & LOW_BITS) << swap) | ((index & ~LOW_BITS) >> swap) | sign);
  }
}
