// The unnormalised Walsh-Hadamard transform in natural order, H[a, b] = (−1)^popcount(a & b).
import { bytes, get, lanes, set } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** Blocks up to this size take all their stages while they are in the first-level cache. */
const CACHED_BYTES: usize = 16384;

const SIGNS = memory.data<f32>([0, -0.0, 0, -0.0, 0, 0, -0.0, -0.0, 0, 0, 0, -0.0], 16);

/** Loads a vector, and if asked takes the stages that pair values within it. */
@inline
function loadVector<T>(at: usize, within: bool): v128 {
  let v = v128.load(at);
  if (!within) return v;
  if (sizeof<T>() == 4)
    v = v128.add<T>(v128.xor(v, v128.load(SIGNS)), i32x4.shuffle(v, v, 1, 0, 3, 2));
  const highSigns = v128.load(SIGNS + (sizeof<T>() == 4 ? 16 : 32));
  return v128.add<T>(v128.xor(v, highSigns), i32x4.shuffle(v, v, 2, 3, 0, 1));
}

function radix2<T>(data: usize, size: usize, stride: usize): void {
  for (let block = data; block < data + size; block += 2 * stride) {
    for (let at = block; at < block + stride; at += 16) {
      const a = v128.load(at);
      const b = v128.load(at + stride);
      v128.store(at, v128.add<T>(a, b));
      v128.store(at + stride, v128.sub<T>(a, b));
    }
  }
}

/** Two stages on four vectors, stored `stride` apart. */
@inline
function storeRadix4<T>(at: usize, stride: usize, a: v128, b: v128, c: v128, d: v128): void {
  const sumAB = v128.add<T>(a, b);
  const sumCD = v128.add<T>(c, d);
  const differenceAB = v128.sub<T>(a, b);
  const differenceCD = v128.sub<T>(c, d);
  v128.store(at, v128.add<T>(sumAB, sumCD));
  v128.store(at + stride, v128.add<T>(differenceAB, differenceCD));
  v128.store(at + 2 * stride, v128.sub<T>(sumAB, sumCD));
  v128.store(at + 3 * stride, v128.sub<T>(differenceAB, differenceCD));
}

function radix4<T>(data: usize, size: usize, stride: usize): void {
  for (let block = data; block < data + size; block += 4 * stride) {
    for (let at = block; at < block + stride; at += 16) {
      storeRadix4<T>(
        at,
        stride,
        v128.load(at),
        v128.load(at + stride),
        v128.load(at + 2 * stride),
        v128.load(at + 3 * stride),
      );
    }
  }
}


@inline
function butterfly8<T>(at: usize, stride: usize, within: bool): void {
  const far = at + 4 * stride;
  const a = loadVector<T>(at, within);
  const b = loadVector<T>(at + stride, within);
  const c = loadVector<T>(at + 2 * stride, within);
  const d = loadVector<T>(at + 3 * stride, within);
  const e = loadVector<T>(far, within);
  const f = loadVector<T>(far + stride, within);
  const g = loadVector<T>(far + 2 * stride, within);
  const h = loadVector<T>(far + 3 * stride, within);
  storeRadix4<T>(
    at,
    stride,
    v128.add<T>(a, e),
    v128.add<T>(b, f),
    v128.add<T>(c, g),
    v128.add<T>(d, h),
  );
  storeRadix4<T>(
    far,
    stride,
    v128.sub<T>(a, e),
    v128.sub<T>(b, f),
    v128.sub<T>(c, g),
    v128.sub<T>(d, h),
  );
}

function radix8<T>(data: usize, size: usize, stride: usize): void {
  for (let block = data; block < data + size; block += 8 * stride) {
    for (let at = block; at < block + stride; at += 16) butterfly8<T>(at, stride, false);
  }
}

/**
 * Transforms, in place, each column of a row-major table that is `width` values wide. The width is
 * 1 or a multiple of 4, and the height is a power of two.
 */
export function hadamardColumns<T>(data: Ptr<T>, width: i32, length: Length): void {
  const size = bytes<T>(length);
  if (size > CACHED_BYTES && length >= 8 * width) {
    for (let part: usize = 0; part < 8; part++)
      hadamardColumns<T>(data + part * (size >> 3), width, length >> 3);
    radix8<T>(data, size, size >> 3);
    return;
  }
  if (length < lanes<T>()) {
    if (length == 1) return;
    const first = get<T>(data, 0);
    set<T>(data, 0, <T>(first + get<T>(data, 1)));
    set<T>(data, 1, <T>(first - get<T>(data, 1)));
    return;
  }
  let stride = bytes<T>(width);
  if (width == 1 && size >= 128) {
    for (let at = data; at < data + size; at += 128) butterfly8<T>(at, 16, true);
    stride = 128;
  } else if (width == 1) {
    for (let at = data; at < data + size; at += 16) v128.store(at, loadVector<T>(at, true));
    stride = 16;
  }
  for (; stride * 8 <= size; stride *= 8) radix8<T>(data, size, stride);
  if (stride * 4 == size) radix4<T>(data, size, stride);
  else if (stride < size) radix2<T>(data, size, stride);
}
