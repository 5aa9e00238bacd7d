// A deflate block (RFC 1951, fixed codes) that only repeats the pixel before or the row above.
import { Length, Ptr } from '../wasm/types';

/** Appends up to 32 bits, lowest first, to output that is `position` bits long. */
@inline
function put(out: usize, position: u64, bits: u32, count: i32): u64 {
  const at = out + <usize>(position >> 3);
  const kept = (<u64>load<u8>(at)) & ((1 << (position & 7)) - 1);
  store<u64>(at, kept | ((<u64>bits) << (position & 7)));
  return position + count;
}

/** Huffman codes go in highest bit first. */
@inline
function putCode(out: usize, position: u64, code: u32, count: i32): u64 {
  code = ((code & 0x5555) << 1) | ((code >> 1) & 0x5555);
  code = ((code & 0x3333) << 2) | ((code >> 2) & 0x3333);
  code = ((code & 0x0f0f) << 4) | ((code >> 4) & 0x0f0f);
  return put(out, position, (((code & 0xff) << 8) | (code >> 8)) >> (16 - count), count);
}


@inline
function putMatch(out: usize, position: u64, length: i32, distance: i32): u64 {
  const step = length - 3;
  let extra = length == 258 ? 0 : max(29 - clz(step), 0);
  const symbol = length == 258 ? 29 : 1 + 4 * extra + (step >> extra);
  position =
    symbol < 24 ? putCode(out, position, symbol, 7) : putCode(out, position, symbol + 168, 8);
  position = put(out, position, step & ((1 << extra) - 1), extra);
  const back = distance - 1;
  extra = max(30 - clz(back), 0);
  position = putCode(out, position, 2 * extra + (back >> extra), 5);
  return put(out, position, back & ((1 << extra) - 1), extra);
}

/** How many bytes from `at` on repeat those `distance` before, up to `most`. */
@inline
function matchLength(data: usize, at: i32, distance: i32, most: i32): i32 {
  let length = 0;
  for (let same = 16; same == 16 && length < most && distance <= min(at, 32768); length += same) {
    const here = data + at + length;
    same = ctz(~i8x16.bitmask(i8x16.eq(v128.load(here), v128.load(here - distance))));
  }
  return min(length, most);
}

/**
 * Returns the size of the block, or 0 if it needs more than `room` bytes. Both arrays must be
 * followed by 16 spare bytes.
 */
export function deflateRuns(
  data: Ptr<u8>,
  length: Length,
  pixelBytes: i32,
  rowBytes: i32,
  out: Ptr<u8>,
  room: i32,
): i32 {
  let position = put(out, 0, 3, 3);
  for (let at = 0; at < length;) {
    if (<i32>(position >> 3) > room) return 0;
    const most = min(length - at, 258);
    const along = matchLength(data, at, pixelBytes, most);
    const above = along == most ? 0 : matchLength(data, at, rowBytes, most);
    if (max(along, above) >= 3) {
      position = putMatch(out, position, max(along, above), above > along ? rowBytes : pixelBytes);
      at += max(along, above);
    } else {
      const byte = <u32>load<u8>(data + at++);
      position =
        byte < 144 ? putCode(out, position, byte + 48, 8) : putCode(out, position, byte + 256, 9);
    }
  }
  return <i32>((put(out, position, 0, 7) + 7) >> 3);
}
