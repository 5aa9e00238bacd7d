// The random tables behind masks. Frozen: these must give the same bits in every release, so they use
// only integers and correctly rounded Float64, and draw in a fixed order.
import { nextBits, nextUniform } from '../linalg/random';
import { bytes, get, set, storeUpTo } from '../wasm/simd';
import { Length, Ptr } from '../wasm/types';

/** Sets the top bit of each pick at random. */
export function drawSigns(picks: Ptr<i32>, stream: Ptr<i32>, length: Length): void {
  for (let i = 0; i < length; i++)
    set<i32>(picks, i, get<i32>(picks, i) | (nextBits(stream) & i32.MIN_VALUE));
}

/** Each 16 random bits, the low ones first, pick one of 2¹⁶ levels. */
export function drawLevels(
  out: Ptr<f32>,
  levels: Ptr<f32>,
  stream: Ptr<i32>,
  length: Length,
): void {
  for (let i = 0; i < length; i += 2) {
    const word = nextBits(stream);
    set<f32>(out, i, get<f32>(levels, word & 0xffff));
    if (i + 1 < length) set<f32>(out, i + 1, get<f32>(levels, word >>> 16));
  }
}

/** Each random bit, the lowest first, gives 1 if it is clear and −1 if it is set. */
export function drawPlusMinus(out: Ptr<f32>, stream: Ptr<i32>, length: Length): void {
  const end = bytes<f32>(length);
  for (let at: usize = 0, word = 0; at < end; at += 16, word >>>= 4) {
    if (at % 128 == 0) word = nextBits(stream);
    const bits = i32x4.mul(i32x4.splat(word), i32x4(8, 4, 2, 1));
    const signs = v128.or(i32x4.shr_s(i32x4.shl(bits, 28), 31), i32x4.splat(1));
    storeUpTo(out + at, end - at, f32x4.convert_i32x4_s(signs));
  }
}

/**
 * Keys for the frequencies √(down + along[i]). If `drawn`, they put frequency 0 first, and the
 * others the sooner the lower they are.
 */
export function frequencyKeys(
  keys: Ptr<f32>,
  down: f64,
  along: Ptr<f64>,
  drawn: bool,
  stream: Ptr<i32>,
  length: Length,
): void {
  for (let i = 0; i < length; i++) {
    let key = sqrt<f64>(down + get<f64>(along, i));
    if (drawn && key > 0) {
      const radius = 1 + key;
      key = nextUniform(stream) * radius * radius * sqrt<f64>(radius);
    }
    set<f32>(keys, i, <f32>key);
  }
}

/** Turns each index row·width + column into down[row] + along[column]. */
export function placeInGrid(
  indices: Ptr<i32>,
  width: i32,
  down: Ptr<i32>,
  along: Ptr<i32>,
  length: Length,
): void {
  for (let i = 0; i < length; i++) {
    const index = get<i32>(indices, i);
    const row = index / width;
    set<i32>(indices, i, get<i32>(down, row) + get<i32>(along, index - row * width));
  }
}

/** Adds a uniform number to each key that is not 0. */
export function jitterKeys(keys: Ptr<f32>, stream: Ptr<i32>, length: Length): void {
  for (let i = 0; i < length; i++) {
    const key = <f64>get<f32>(keys, i);
    if (key > 0) set<f32>(keys, i, <f32>(key + nextUniform(stream)));
  }
}

/**
 * Appends each of the base-4 digits, in a random order, to each parent. The four go to a 2x2 square
 * if the parents are a square of this `side`, and for a side of 0 to four lists in a row.
 */
export function splitInFour(
  parents: Ptr<i32>,
  out: Ptr<i32>,
  side: i32,
  digits: Ptr<i32>,
  stream: Ptr<i32>,
  length: Length,
): void {
  const across = side ? 1 : length;
  const down = 2 * (side ? side : length);
  for (let parent = 0; parent < length; parent++) {
    const first = side ? 4 * parent - 2 * (parent & (side - 1)) : parent;
    for (let child = 0; child < 4; child++) {
      const other = child + <i32>(nextUniform(stream) * <f64>(4 - child));
      const digit = get<i32>(digits, other);
      set<i32>(digits, other, get<i32>(digits, child));
      set<i32>(digits, child, digit);
      const place = first + (child & 1) * across + (child >> 1) * down;
      set<i32>(out, place, 4 * get<i32>(parents, parent) + digit);
    }
  }
}

/**
 * A stable counting sort of `indices` by one digit of their keys' bits, which has `radix` values.
 * Returns how many come no later than the `count`th, or tie with it.
 */
export function sortByDigit(
  indices: Ptr<i32>,
  out: Ptr<i32>,
  keys: Ptr<f32>,
  shift: i32,
  starts: Ptr<i32>,
  radix: i32,
  count: i32,
  length: Length,
): i32 {
  memory.fill(starts, 0, bytes<i32>(radix));
  for (let i = 0; i < length; i++) {
    const digit = (get<i32>(keys, get<i32>(indices, i)) >>> shift) & (radix - 1);
    set<i32>(starts, digit, get<i32>(starts, digit) + 1);
  }
  let enough = 0;
  for (let digit = 0, start = 0; digit < radix; digit++) {
    const end = start + get<i32>(starts, digit);
    set<i32>(starts, digit, start);
    if (start < count) enough = end;
    start = end;
  }
  for (let i = 0; i < length; i++) {
    const index = get<i32>(indices, i);
    const digit = (get<i32>(keys, index) >>> shift) & (radix - 1);
    const place = get<i32>(starts, digit);
    set<i32>(starts, digit, place + 1);
    set<i32>(out, place, index);
  }
  return enough;
}


@inline
function setBits(bits: Ptr<u8>, first: i32, run: u64): void {
  store<u64>(bits + (first >> 3), load<u64>(bits + (first >> 3)) | (run << (first & 7)));
}

/** Sets the bits of the places within scale·(1 + the distance from the centre) of this one. */
function coverDisc(covered: Ptr<u8>, place: i32, width: i32, height: i32, scale: f64): void {
  const row = place / width;
  const column = place - row * width;
  const down = <f64>(row - (height >> 1));
  const along = <f64>(column - (width >> 1));
  const radius = scale * (1 + sqrt<f64>(down * down + along * along));
  // A row past an edge goes to the edge, whose own run is no narrower.
  for (let away = <i32>radius; away >= 0; away--) {
    const half = <i32>sqrt<f64>(radius * radius - <f64>away * <f64>away);
    const above = max(0, row - away) * width;
    const below = min(height - 1, row + away) * width;
    const end = min(width, column + half + 1);
    let x = max(0, column - half);
    do {
      const run = ((<u64>1) << min(56, end - x)) - 1;
      setBits(covered, above + x, run);
      setBits(covered, below + x, run);
    } while ((x += 56) < end);
  }
}

/**
 * After the `found` places that are taken, takes each candidate that is in no taken place's disc,
 * until `taken` is full. Returns how many it has. `covered` is a clear bit a place, and 8 bytes more.
 */
export function takeOutsideDiscs(
  taken: Ptr<i32>,
  found: i32,
  candidates: Ptr<i32>,
  covered: Ptr<u8>,
  width: i32,
  height: i32,
  scale: f64,
  length: Length,
): i32 {
  for (let i = 0; i < found; i++) coverDisc(covered, get<i32>(taken, i), width, height, scale);
  for (const end = candidates + bytes<i32>(width * height); candidates < end; candidates += 4) {
    const place = load<i32>(candidates);
    if ((get<u32>(covered, place >> 5) >> place) & 1) continue;
    if (found == length) break;
    set<i32>(taken, found++, place);
    coverDisc(covered, place, width, height, scale);
  }
  return found;
}
