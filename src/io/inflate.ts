// Unpacks deflate streams into exactly the room that they claim. The kernels are several times
// faster than fflate, which also checks neither that length nor the checksum.
import { checkLimit, LIMITS } from '../core/limits.js';
import { inflateSymbols, readDynamicCodes, updateAdler, useFixedCodes } from '../wasm/kernels.js';
import { withScope } from '../wasm/scope.js';
import { damaged, take, viewOf } from './bytes.js';

/** No deflate stream grows by more than this. */
export const GREATEST_RATIO = 1032;

/** A match reaches back this far at most. */
const HISTORY = 2 ** 15;

/** The output passes through a window of this size, which stays in the processor's cache. */
const WINDOW = 2 ** 18;

/** The layout of the kernels' state. */
const [BYTE, BIT, WRITTEN, STATE_WORDS] = [0, 1, 2, 70_000];
const [STORED, FIXED, DYNAMIC] = [0, 1, 2];

/** Fills `out`, and stops soon after that. `length` is more than that of `out` if the stream is. */
function inflateInto(
  name: string,
  packed: Uint8Array,
  out: Uint8Array,
): { length: number; adler: number } {
  return withScope((scope) => {
    const input = scope.allocate('u8', packed.length + 16).set(packed);
    const window = scope.allocate('u8', WINDOW + 2 ** 16);
    const handle = scope.allocate('i32', STATE_WORDS);
    const [state, recent] = [handle.view().fill(0, 0, 3), window.view()];
    let [length, adler, kept] = [0, 1, 0];

    const room = (): number => Math.min(WINDOW, kept + out.length - length + 1);
    const flush = (): void => {
      const written = state[WRITTEN];
      adler = updateAdler(window.subarray(kept, written), adler);
      out.set(recent.subarray(kept, Math.min(written, kept + out.length - length)), length);
      length += written - kept;
      state[WRITTEN] = kept = Math.min(written, HISTORY);
      recent.copyWithin(0, written - kept, written);
    };

    let [inBlock, last, codes] = [false, false, STORED];
    while ((inBlock || !last) && length <= out.length) {
      if (inBlock) {
        const result = inflateSymbols(handle, input, packed.length, window, room());
        if (result < 0) throw damaged(name, 'wrong compressed data');
        inBlock = result === 0;
      } else {
        if (state[BYTE] >= packed.length) throw damaged(name, 'its compressed data ends early');
        const header = (packed[state[BYTE]] | (packed[state[BYTE] + 1] << 8)) >> state[BIT];
        const type = (header >> 1) & 3;
        last = (header & 1) === 1;
        inBlock = type !== STORED;
        state[BIT] += 3;
        if (type === STORED) {
          const at = state[BYTE] + Math.ceil(state[BIT] / 8);
          const size = viewOf(take(name, packed, at, 4)).getUint16(0, true);
          recent.set(take(name, packed, at + 4, size), state[WRITTEN]);
          state.set([at + 4 + size, 0, state[WRITTEN] + size]);
        } else if (type === FIXED) {
          if (codes !== FIXED) useFixedCodes(handle);
        } else if (type !== DYNAMIC || !readDynamicCodes(handle, input, packed.length)) {
          throw damaged(name, 'wrong compressed data');
        }
        if (inBlock) codes = type;
      }
      if (state[WRITTEN] >= room() || (last && !inBlock)) flush();
    }
    return { length, adler: adler >>> 0 };
  });
}

/** The first `length` bytes of a deflate stream, or all of a shorter one. */
export function inflateStart(name: string, packed: Uint8Array, length: number): Uint8Array {
  const out = new Uint8Array(length);
  // No compressor needs more than this for so many bytes: a stored block is the longest unit.
  return out.subarray(0, inflateInto(name, packed.subarray(0, 2 * length + 2 ** 17), out).length);
}

/** Unpacks a deflate stream that claims to hold `length` bytes, and perhaps to have a checksum. */
export function inflate(
  name: string,
  packed: Uint8Array,
  length: number,
  adler?: number,
): Uint8Array {
  checkLimit(name, length, LIMITS.fileBytes, 'bytes unpacked');
  if (length <= packed.length * GREATEST_RATIO) {
    const out = new Uint8Array(length);
    const found = inflateInto(name, packed, out);
    if (found.length === length) {
      if (adler !== undefined && adler !== found.adler) throw damaged(name, 'wrong checksum');
      return out;
    }
  }
  throw damaged(name, `its compressed data does not unpack to the ${length} bytes that it claims`);
}

/** The deflate stream between the header and the checksum of a zlib stream. */
export function zlibBody(packed: Uint8Array): Uint8Array {
  return packed.subarray(2, -4);
}

/** Unpacks a zlib stream that claims to hold `length` bytes. */
export function unzlib(name: string, packed: Uint8Array, length: number): Uint8Array {
  const checksum = take(name, packed, Math.max(packed.length - 4, 2), 4);
  return inflate(name, zlibBody(packed), length, viewOf(checksum).getUint32(0));
}
