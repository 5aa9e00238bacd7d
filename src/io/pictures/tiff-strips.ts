// utif2 unpacks strips, but trusts them: it pads a short one with black, inflates without a bound,
// and loops for ever on an unknown LZW code. So each is checked first.
import { FormatError } from '../../core/errors.js';
import { damaged } from '../bytes.js';
import { inflate } from '../zlib/inflate.js';
import { TIFF } from './tiff-tags.js';

export const [UNCOMPRESSED, LZW, DEFLATE, PACKBITS, OLD_DEFLATE] = [1, 5, 8, 32773, 32946];

export function unsupported(expected: string, found: string): FormatError {
  return new FormatError(TIFF, expected, found, 'Save it as a plain TIFF, a PNG or an npy file.');
}

/** The bytes that an LZW strip (TIFF 6.0, section 13) stands for, or NaN if a code is unknown. */
function lzwLength(packed: Uint8Array): number {
  const [CLEAR, END] = [256, 257];
  const lengths = new Uint16Array(4096).fill(1);
  let [total, next, previous] = [0, END + 1, 0];
  for (let bit = 0, width = 9; bit + width <= 8 * packed.length;) {
    const window =
      (packed[bit >> 3] << 16) | (packed[(bit >> 3) + 1] << 8) | packed[(bit >> 3) + 2];
    const code = (window >> (24 - (bit & 7) - width)) & ((1 << width) - 1);
    if (code === END) break;
    if (previous === 0 && (code === CLEAR) !== (bit === 0)) return NaN;
    if (code === CLEAR) [next, previous] = [END + 1, 0];
    else {
      if (previous > 0 && next < lengths.length) lengths[next++] = previous + 1;
      if (code >= next) return NaN;
      total += previous = lengths[code];
    }
    bit += width;
    width = Math.min(32 - Math.clz32(next + 1), 12);
  }
  return total;
}

/** The bytes that a PackBits strip (section 9) stands for, or NaN if it ends inside a run. */
function packBitsLength(packed: Uint8Array): number {
  let [at, total] = [0, 0];
  while (at < packed.length) {
    const code = packed[at];
    total += code < 128 ? code + 1 : code > 128 ? 257 - code : 0;
    at += code < 128 ? code + 2 : code > 128 ? 2 : 1;
  }
  return at === packed.length ? total : NaN;
}

/** Checks that a strip unpacks to `length` bytes. A last strip may be filled up to `most`. */
export function checkStrip(
  compression: number,
  strip: Uint8Array,
  length: number,
  most: number,
): void {
  let found: number;
  if (compression === UNCOMPRESSED) found = Math.min(strip.length, length);
  else if (compression === LZW) found = lzwLength(strip);
  else if (compression === PACKBITS) found = packBitsLength(strip);
  else if (compression === DEFLATE || compression === OLD_DEFLATE) {
    found = inflate(TIFF, strip, 'zlib', length, most).length;
  } else {
    const name =
      compression <= 4 ? 'CCITT fax' : compression <= 7 ? 'JPEG' : `number ${compression}`;
    throw unsupported('PackBits, LZW, deflate or no compression', name);
  }
  if (!(found >= length && found <= most)) throw damaged(TIFF, 'a strip does not hold its rows');
}
