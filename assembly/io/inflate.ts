// Deflate (RFC 1951). The input must be followed by 16 spare bytes, and the output by 512.
import { get, set } from '../wasm/simd';
import { Ptr } from '../wasm/types';

// The state is 70,000 words: the position in the input, in bytes and bits, and in the output; then,
// at these offsets in bytes, the next code of each length, the code lengths, and two tables.
const BYTE = 0;
const BIT = 1;
const WRITTEN = 2;
const NEXT_CODES = 64;
const LENGTHS = 128;
const LITERALS = 1024;
const DISTANCES = LITERALS + 4 * ((1 << 11) + (1 << 15));

// A table has an entry for each 11 bits, and after those one for each 15, for the longer codes.
// An entry holds its bits in all (0-7), the bits of its code (8-11), its kind, and a value (16-31).
const SHORT_BITS = 11;
const LITERAL = 1 << 12;
const COPY = 1 << 13;
const END = 1 << 14;
const LONG = 1 << 15;

/** The order in which a block gives the lengths of its code for code lengths. */
const LENGTH_ORDER = memory.data<u8>([
  16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15,
]);

/** At least 57 bits from `position` on. */
@inline
function peekBits(input: usize, position: u64): u64 {
  return load<u64>(input + <usize>(position >> 3)) >> (position & 7);
}


@inline
function loadPosition(state: usize): u64 {
  return ((<u64>get<u32>(state, BYTE)) << 3) + get<u32>(state, BIT);
}


@inline
function storePosition(state: usize, position: u64): void {
  set<u32>(state, BYTE, <u32>(position >> 3));
  set<u32>(state, BIT, <u32>(position & 7));
}


@inline
function lookUp(table: usize, bits: u64): u32 {
  const entry = get<u32>(table, (<i32>bits) & ((1 << SHORT_BITS) - 1));
  return entry & LONG ? get<u32>(table, (1 << SHORT_BITS) + ((<i32>bits) & 0x7fff)) : entry;
}

/** An entry's value, plus the extra bits that follow its code. */
@inline
function valueOf(entry: u32, bits: u64): u32 {
  return (entry >> 16) + (((<u32>bits) & ((1 << (entry & 31)) - 1)) >> ((entry >> 8) & 15));
}

/** A symbol's value, kind and number of extra bits (section 3.2.5). */
@inline
function meaningOf(symbol: i32, isDistance: bool): u32 {
  if (isDistance) {
    const extra = max((symbol >> 1) - 1, 0);
    const base = symbol < 2 ? symbol + 1 : ((2 + (symbol & 1)) << extra) + 1;
    return symbol < 30 ? (base << 16) | COPY | extra : 0;
  }
  if (symbol <= 256) return symbol < 256 ? (symbol << 16) | LITERAL : END;
  if (symbol >= 285) return symbol == 285 ? (258 << 16) | COPY : 0;
  const step = symbol - 257;
  const extra = max((step >> 2) - 1, 0);
  return ((step < 4 ? step + 3 : ((4 + (step & 3)) << extra) + 3) << 16) | COPY | extra;
}

/** Builds the table of a canonical code (section 3.2.2). False if the lengths make no code. */
function buildTable(
  state: usize,
  table: usize,
  lengths: usize,
  count: i32,
  isDistance: bool,
): bool {
  const next = state + NEXT_CODES;
  memory.fill(next, 0, 64);
  for (let symbol = 0; symbol < count; symbol++) {
    const length = get<u8>(lengths, symbol);
    set<i32>(next, length, get<i32>(next, length) + 1);
  }
  const used = count - get<i32>(next, 0);
  const lone = used == get<i32>(next, 1) && used <= 1;
  let code = 0;
  for (let length = 1; length <= 15; length++) {
    const codes = get<i32>(next, length);
    set<i32>(next, length, code);
    code = (code + codes) << 1;
  }
  if (lone) memory.fill(table, 0, 4 << SHORT_BITS);
  else if (code != 1 << 16) return false;

  for (let symbol = 0; symbol < count; symbol++) {
    const length = <i32>get<u8>(lengths, symbol);
    if (length == 0) continue;
    code = get<i32>(next, length);
    set<i32>(next, length, code + 1);
    let reversed = 0;
    for (let bit = 0; bit < length; bit++) reversed = (reversed << 1) | ((code >> bit) & 1);
    const entry = meaningOf(symbol, isDistance) + length * 257;
    const long = length > SHORT_BITS;
    if (long) set<u32>(table, reversed & ((1 << SHORT_BITS) - 1), LONG);
    const part = long ? table + (4 << SHORT_BITS) : table;
    for (let i = reversed; i < 1 << (long ? 15 : SHORT_BITS); i += 1 << length)
      set<u32>(part, i, entry);
  }
  return true;
}


@inline
function buildTables(state: usize, literals: i32, distances: i32): bool {
  const lengths = state + LENGTHS;
  return (
    buildTable(state, state + LITERALS, lengths, literals, false) &&
    buildTable(state, state + DISTANCES, lengths + literals, distances, true)
  );
}

/** Prepares for a block with the fixed codes. */
export function useFixedCodes(state: Ptr<i32>): void {
  for (let i = 0; i < 320; i++) {
    set<u8>(state + LENGTHS, i, i < 144 ? 8 : i < 256 ? 9 : i < 280 ? 7 : i < 288 ? 8 : 5);
  }
  buildTables(state, 288, 32);
}

/** Reads the codes at the start of a block (section 3.2.7). False if they are wrong. */
export function readDynamicCodes(state: Ptr<i32>, input: Ptr<u8>, inputLength: i32): bool {
  const lengths = state + LENGTHS;
  const end = (<u64>inputLength) << 3;
  let position = loadPosition(state);
  const counts = <i32>peekBits(input, position);
  const literals = 257 + (counts & 31);
  const total = literals + 1 + ((counts >> 5) & 31);
  position += 14;
  memory.fill(lengths, 0, 19);
  for (let i = 0; i < 4 + ((counts >> 10) & 15) && position <= end; i++, position += 3) {
    set<u8>(lengths, get<u8>(LENGTH_ORDER, i), <u8>(peekBits(input, position) & 7));
  }
  if (!buildTable(state, state + LITERALS, lengths, 19, false)) return false;

  for (let i = 0; i < total;) {
    if (position > end) return false;
    const entry = lookUp(state + LITERALS, peekBits(input, position));
    const symbol = <i32>(entry >> 16);
    position += entry & 255;
    const extra = symbol < 16 ? 0 : symbol == 18 ? 7 : symbol - 14;
    const least = symbol < 16 ? 1 : symbol == 18 ? 11 : 3;
    const repeats = least + ((<i32>peekBits(input, position)) & ((1 << extra) - 1));
    position += extra;
    if (entry == 0 || i + repeats > total || (symbol == 16 && i == 0)) return false;
    memory.fill(
      lengths + i,
      symbol < 16 ? <u8>symbol : symbol == 16 ? get<u8>(lengths, i - 1) : 0,
      repeats,
    );
    i += repeats;
  }
  storePosition(state, position);
  return buildTables(state, literals, total - literals);
}

/** Copies `length` bytes from `distance` back, and may write up to 31 more. */
@inline
function copyMatch(to: usize, distance: usize, length: usize): void {
  const end = to + length;
  if (distance >= 16) {
    do {
      v128.store(to, v128.load(to - distance));
      v128.store(to + 16, v128.load(to + 16 - distance));
      to += 32;
    } while (to < end);
  } else {
    // The bytes that are right double with each step.
    const from = to - distance;
    for (; to < end && to - from < 16; to += to - from) v128.store(to, v128.load(from));
    const pattern = v128.load(from);
    for (const step: usize = 16 - (16 % distance); to < end; to += step) v128.store(to, pattern);
  }
}

/** Unpacks a block's symbols. Returns 1 at its end, 0 once `limit` is reached, and -1 on a fault. */
export function inflateSymbols(
  state: Ptr<i32>,
  input: Ptr<u8>,
  inputLength: i32,
  out: Ptr<u8>,
  limit: i32,
): i32 {
  const end = (<u64>inputLength) << 3;
  const full = out + limit;
  let position = loadPosition(state);
  let to = out + get<i32>(state, WRITTEN);
  let result = 0;
  while (to < full && position <= end) {
    let bits = peekBits(input, position);
    const entry = lookUp(state + LITERALS, bits);
    position += entry & 255;
    if (entry & LITERAL) {
      store<u8>(to++, entry >> 16);
    } else if (entry & COPY) {
      const length = valueOf(entry, bits);
      bits >>= entry & 63;
      const far = lookUp(state + DISTANCES, bits);
      const distance = valueOf(far, bits);
      position += far & 255;
      if (!(far & COPY) || distance > <u32>(to - out)) return -1;
      copyMatch(to, distance, length);
      to += length;
    } else {
      result = entry & END ? 1 : -1;
      break;
    }
  }
  storePosition(state, position);
  set<i32>(state, WRITTEN, <i32>(to - out));
  return position > end ? -1 : result;
}
